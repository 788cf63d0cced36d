"""Guessing which lines were broken at a margin, in formats that do not say where their margin is."""

from collections import Counter
from itertools import zip_longest

from extractor.text.headings import names_topic
from extractor.text.split import is_finished
from extractor.text.wrapping import INSIDE_SENTENCE, PREDICATE, Line, display_width


def mark_wrapped_in_filing(lines: list[Line]) -> None:
    """Mark the long lines of unfinished prose, and the lines that end where most of those do."""
    margin = _usual_margin(lines)
    after_wrapped = False
    for line, following in zip_longest(lines, lines[1:]):
        text = line.text
        if not 20 <= len(text) <= 80 or is_finished(text) or PREDICATE.search(text[-5:]):
            line.reaches_margin = False
        elif len(text) >= 30 and ((after_wrapped and not line.starts_block) or INSIDE_SENTENCE.search(text)):
            line.reaches_margin = True
        else:
            is_on_its_way = following and ("。" in following.text or _is_at(margin, following))
            line.reaches_margin = bool(is_on_its_way) and _is_at(margin, line) and not names_topic(text)
        after_wrapped = line.reaches_margin


def _is_at(margin: int, line: Line) -> bool:
    return margin > 0 and not line.in_table and abs(display_width(line.text) - margin) <= 2


def _usual_margin(lines: list[Line]) -> int:
    """The width at which most unfinished lines of prose end, or 0 if they do not agree."""
    prose = {line.text for line in lines if 20 <= len(line.text) <= 80 and not line.in_table}
    widths = Counter(
        display_width(text) for text in prose if not is_finished(text) and INSIDE_SENTENCE.search(text)
    )
    near = {width: sum(widths[width + step] for step in range(-2, 3)) for width in widths}
    margin = max(near, key=lambda width: (near[width], widths[width]), default=0)
    return margin if near.get(margin, 0) >= max(5, widths.total() / 2) else 0


def mark_wrapped_in_note(lines: list[Line]) -> None:
    """Mark the lines of a hard-wrapped note: several as wide as the widest, on the way to a full stop."""
    widths = [display_width(line.text) for line in lines]
    margin = max(widths) - 3
    unfinished = [width for line, width in zip(lines, widths, strict=True) if not is_finished(line.text)]
    at_margin = sum(width >= margin for width in unfinished)
    # Long lines that stop short show a typist who just leaves out full stops.
    stop_short = sum(margin / 2 < width < margin for width in unfinished)
    if margin < 36 or at_margin < 2 + 3 * stop_short:
        return
    reaches_stop = False
    for line, width in zip(lines[::-1], widths[::-1], strict=True):
        line.reaches_margin |= reaches_stop and width >= margin and not is_finished(line.text)
        reaches_stop = line.reaches_margin or "。" in line.text or is_finished(line.text)
