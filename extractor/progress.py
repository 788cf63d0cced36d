"""How long work tells its caller how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It may raise, which abandons the work."""


def silent(share: float) -> None:
    """Report to nobody."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Let one step report 0 to 1 while it fills only `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)


def nth_portion(progress: Progress, index: int, count: int) -> Progress:
    """The portion of step `index`, from 0, among `count` equal steps."""
    return portion(progress, index / count, (index + 1) / count)
