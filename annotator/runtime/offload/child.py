"""The child's side: take one call at a time from the pipe, and send back what it gives."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from extractor.errors import InputError

IDLE_SECONDS = 600  # Then it gives its memory back.
NICENESS = 10
PROGRESS_SECONDS = 0.2
MESSAGES_AHEAD = 16
ITEM, PROGRESS, END, RAISED, FAILED = range(5)

is_child = False


class Call(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    is_stream: bool
    reports_progress: bool
    language: str | None


class Sender:
    """A pipe holds little, so a thread sends. The child then reads on while its parent writes what it has been given."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._thread = ThreadPoolExecutor(1)
        self._unsent: deque[Future[None]] = deque()

    def send(self, message: tuple[int, Any]) -> None:
        self._unsent.append(self._thread.submit(self._pipe.send_bytes, pickle.dumps(message)))
        if len(self._unsent) > MESSAGES_AHEAD:
            self._unsent.popleft().result()


def serve(pipe: Connection, uses_django: bool) -> None:
    global is_child
    is_child = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's.
    threading.Thread(target=stop_with_parent, daemon=True).start()
    os.environ["OMP_NUM_THREADS"] = "1"
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    if uses_django:
        import django

        django.setup()
    else:
        logging.captureWarnings(True)
        logging.disable()  # Youin's handler is not here to keep text out of the log.
    gc.set_threshold(50_000)  # Reading and exporting make millions of short-lived objects.
    sender = Sender(pipe)
    with suppress(EOFError, ConnectionError):
        while pipe.poll(IDLE_SECONDS):
            _answer(sender, pipe.recv(), uses_django)


def stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _answer(sender: Sender, call: Call, uses_django: bool) -> None:
    expected: tuple[type[Exception], ...] = (InputError, OSError)
    if uses_django:
        from django.db import InterfaceError, OperationalError, close_old_connections
        from django.utils import translation

        from annotator.errors import NotFound

        expected += (NotFound, InterfaceError, OperationalError)
        close_old_connections()
        translation.activate(call.language or "en")
    if call.reports_progress:
        call.options["progress"] = _progress_through(sender)
    try:
        result = call.function(*call.arguments, **call.options)
        for item in result if call.is_stream else [result]:
            sender.send((ITEM, item))
    except expected as error:
        sender.send((RAISED, error))
    except BaseException as error:  # A panic in a Rust library is no Exception.
        sender.send(
            (FAILED, (type(error).__name__, str(error), "".join(traceback.format_tb(error.__traceback__))))
        )
    else:
        sender.send((END, None))


def _progress_through(sender: Sender) -> Callable[[float], None]:
    reported_at = 0.0

    def report(share: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= PROGRESS_SECONDS:
            reported_at = time.monotonic()
            sender.send((PROGRESS, share))

    return report
