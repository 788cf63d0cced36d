"""Keep the worker processes of each lane running, and take them all down on the way out."""

import os
import signal
import subprocess
import sys
import threading
from typing import Self

LANES = ("files", "queue", "scoring", "training", "shards")
MAX_SHARD_WORKERS = 7  # By default. Each takes about half a gigabyte while it scores.
RESTART_SECONDS = 2


class Supervisor:
    def __init__(self) -> None:
        # A job's own worker takes one core, and workers of the shards lane take the others.
        spare_cores = min(max(1, (os.cpu_count() or 1) - 1), MAX_SHARD_WORKERS)
        self._lanes = list(LANES) + ["shards"] * (spare_cores - 1)
        self._stopping = threading.Event()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._watcher = threading.Thread(target=self._restart_dead_workers, daemon=True)

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        self._workers = [_start(lane) for lane in self._lanes]
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Workers are killed, not asked: training may have minutes to go, and an interrupted job is run again."""
        self._stopping.set()
        self._watcher.join()
        for worker in self._workers:
            worker.kill()
            worker.wait()

    def wait(self) -> None:
        while not self._stopping.wait(1):  # With no timeout, Windows would not see Ctrl-C.
            pass

    def _restart_dead_workers(self) -> None:
        while not self._stopping.wait(RESTART_SECONDS):
            for place, worker in enumerate(self._workers):
                if worker.poll() is not None:
                    self._workers[place] = _start(self._lanes[place])


def _start(lane: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "annotator", "worker", "--lane", lane, "--supervised"]
    # A group of its own keeps the terminal's Ctrl-C for the supervisor alone. A session of its own would too,
    # but Linux shares the cores equally among sessions, whatever their priority.
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, creationflags=group)


def stop_with_parent() -> None:
    """In a worker: exit when the supervisor's pipe closes, which it does even if the supervisor is killed."""
    pipe = os.dup(0)
    with open(os.devnull) as nothing:  # noqa: PTH123
        # On Windows, a pending read on standard input blocks the loading of DLLs.
        os.dup2(nothing.fileno(), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
