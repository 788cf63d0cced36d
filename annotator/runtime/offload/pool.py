"""The caller's side: borrow a child, hand it a call, and keep it for the next."""

import functools
import inspect
import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar, cast

from annotator.runtime.offload import child

MAX_CALLERS = 16  # In one process. Each holds a sleeping thread.
KEPT_IDLE = 2

Function = TypeVar("Function", bound=Callable[..., Any])

logger = logging.getLogger(__name__)

is_enabled = True  # A test's uncommitted rows are invisible to a child.
_callers = threading.BoundedSemaphore(MAX_CALLERS)


class Busy(Exception):
    """Too many callers are waiting already."""


class Failed(Exception):
    """The work raised an error that nobody expects. Its traceback has been logged."""


class Died(Failed):
    """Its process is gone, most likely for want of memory."""


class _Child:
    def __init__(self, uses_django: bool) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy locks that other threads hold.
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=child.serve, args=(theirs, uses_django), daemon=True)
        self.process.start()
        theirs.close()
        self.idle_since: float | None = None

    @property
    def is_ready(self) -> bool:
        """And not about to leave by itself."""
        is_fresh = (
            self.idle_since is not None and time.monotonic() - self.idle_since < 0.9 * child.IDLE_SECONDS
        )
        return is_fresh and self.process.is_alive()

    def answers(self, call: child.Call, progress: Callable[[float], None] | None) -> Iterator[Any]:
        self.idle_since = None
        kind, value = self._exchange(call)
        while kind in (child.ITEM, child.PROGRESS):
            if kind == child.ITEM:
                yield value
            elif progress:
                progress(value)
            kind, value = self._exchange()
        if kind == child.FAILED:
            name, message, frames = value
            logger.error("%s in a child process:\n%s", name, frames)
            raise Failed(f"{name}: {message}")
        self.idle_since = time.monotonic()
        if kind == child.RAISED:
            raise value

    def _exchange(self, call: child.Call | None = None) -> tuple[int, Any]:
        try:
            if call:
                self.pipe.send(call)
            return self.pipe.recv()
        except (EOFError, OSError) as error:
            raise Died from error

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    """Up to `size` children for one kind of work, started when first needed. They keep what they have loaded."""

    def __init__(self, size: int, *, uses_django: bool = True) -> None:
        self._uses_django = uses_django
        self._places = threading.BoundedSemaphore(size)
        self._idle: list[_Child] = []
        self._lock = threading.Lock()

    def runs(self, function: Function) -> Function:
        """A decorator, for a module's function or generator. Its `progress`, if given by name, is called here.

        The child has a database connection of its own, so the function must not rely on its caller's transaction.
        """
        is_stream = inspect.isgeneratorfunction(function)

        @functools.wraps(function)
        def offloaded(*arguments: Any, **options: Any) -> Any:
            if child.is_child or not is_enabled:
                return function(*arguments, **options)
            progress = options.pop("progress", None)
            call = child.Call(offloaded, arguments, options, is_stream, bool(progress), self._language())
            if is_stream:
                return self._answers(call, progress)
            with closing(self._answers(call, progress)) as answers:
                (result,) = answers
            return result

        return cast(Function, offloaded)

    def _language(self) -> str | None:
        if not self._uses_django:
            return None
        from django.utils import translation

        return translation.get_language()

    def _answers(self, call: child.Call, progress: Callable[[float], None] | None) -> Generator[Any]:
        if not _callers.acquire(blocking=False):
            raise Busy
        try:
            with self._places, self._borrowed() as borrowed:
                yield from borrowed.answers(call, progress)
        finally:
            _callers.release()

    @contextmanager
    def _borrowed(self) -> Iterator[_Child]:
        """One that is given back in the middle of its work, as when a download is cancelled, is stopped."""
        borrowed = self._take_idle() or _Child(self._uses_django)
        try:
            yield borrowed
        finally:
            with self._lock:
                is_kept = borrowed.is_ready and len(self._idle) < KEPT_IDLE
                if is_kept:
                    self._idle.append(borrowed)
            if not is_kept:
                borrowed.stop()

    def _take_idle(self) -> _Child | None:
        with self._lock:
            while self._idle:
                if (candidate := self._idle.pop()).is_ready:
                    return candidate
                candidate.stop()
        return None
