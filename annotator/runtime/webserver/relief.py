"""The first web process's end of the second. That starts only under a lasting crowd, since it doubles the memory."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

PATIENCE = 100  # Requests that have met a crowd. A page and its files are not enough.


class Relief:
    """Windows cannot pass a socket this way, so there the first process serves everyone."""

    def __init__(self) -> None:
        self._is_possible = hasattr(socket, "send_fds") and (os.cpu_count() or 1) > 1
        self._process: subprocess.Popen[bytes] | None = None
        self._crowded = 0

    def takes(self, connection: socket.socket) -> bool:
        if self._process is None:
            self._crowded += 1
            if self._is_possible and self._crowded % PATIENCE == 0:
                with suppress(OSError):  # Such as for want of memory.
                    self._start()
        elif self._process.poll() is not None:
            self._line.close()
            self._process = None
        else:
            with suppress(OSError):  # It is not ready yet, or is behind, or has just died.
                if self._line.recv(1, socket.MSG_PEEK):
                    return bool(socket.send_fds(self._line, [b"."], [connection.fileno()]))
        return False

    def _start(self) -> None:
        self._line, far_end = socket.socketpair()
        self._line.setblocking(False)
        with far_end:  # A group of its own keeps the terminal's Ctrl-C for the first process alone.
            self._process = subprocess.Popen(
                [sys.executable, "-m", "annotator.runtime.webserver"], stdin=far_end.fileno(), process_group=0
            )
