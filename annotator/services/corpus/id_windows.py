"""Walk a corpus in runs of sentence ids, so that no query and no list grows with its size."""

from collections.abc import Iterable, Iterator

from annotator.models import Import

FIRST_WINDOW = 2**17
LONGEST_WINDOW = 2**20
EVERYTHING = range(2**63 - 1)


def covering(imports: Iterable[Import]) -> Iterator[range]:
    """In rising order. The first are short, since a page of results is usually found there."""
    size, reached = FIRST_WINDOW, 0
    for source in sorted(imports, key=lambda each: each.first_sentence_id):
        reached = max(reached, source.first_sentence_id)
        while source.sentence_count and reached <= source.last_sentence_id:
            yield range(reached, reached + size)
            reached, size = reached + size, min(8 * size, LONGEST_WINDOW)


def starting_at(start: int, windows: list[range]) -> list[range]:
    """The same ids, from `start` to the end and then round from the beginning."""
    onwards = [range(max(window.start, start), window.stop) for window in windows if window.stop > start]
    before = [range(window.start, min(window.stop, start)) for window in windows if window.start < start]
    return onwards + before
