"""Run Granian. This process only watches over those that answer, and replaces one that dies."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces, SSLProtocols
from granian.http import HTTP1Settings
from granian.log import LogLevels

from annotator.runtime.webserver import bodies, process
from annotator.runtime.webserver.certificates import Certificate
from annotator.runtime.webserver.ports import Port

# Python runs one thread at a time, so a crowd needs a second process. Granian has none on Windows.
PROCESSES = 1 if sys.platform == "win32" else min(2, os.cpu_count() or 1)
STOP_SECONDS = 5  # For the requests under way.


def run(
    port: Port, certificate: Certificate | None, *, with_workers: bool, when_ready: Callable[[], None]
) -> None:
    """Until Ctrl-C or SIGTERM."""
    server = Granian(
        "youin",
        workers=PROCESSES,
        address=str(port.ip),
        port=port.number,
        interface=Interfaces.ASGINL,
        websockets=False,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=1000 * bodies.SILENT_SECONDS),
        ssl_cert=certificate.path if certificate else None,
        ssl_key=certificate.key_path if certificate else None,
        ssl_protocol_min=SSLProtocols.tls12,  # Windows 10 gives its programs no TLS 1.3.
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.warning,
        # With no handlers of its own, its lines go to Youin's, which lets no text through.
        log_dictconfig={"handlers": {}, "loggers": {}},
    )
    _stop_on_signals(server)

    def announce() -> None:
        port.wait_until_open()
        when_ready()

    threading.Thread(target=announce, daemon=True).start()
    server.serve(target_loader=partial(process.load, with_workers=with_workers), wrap_loader=False)


def _stop_on_signals(server: Any) -> None:
    """Granian's main thread sleeps through a signal that lands on another thread, as Ctrl-C always does on Windows."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def watch() -> None:
        reader.recv(1)
        server.signal_handler_interrupt()

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform != "win32":
        # Granian would take a closed terminal for a request to reload, and run on unseen.
        server.on_startup(partial(signal.signal, signal.SIGHUP, signal.getsignal(signal.SIGHUP)))
