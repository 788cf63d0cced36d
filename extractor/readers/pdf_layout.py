"""From the strips of a PDF's pages to lines in reading order, each knowing whether it was wrapped."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from extractor.readers.pdf_strips import Strip
from extractor.text.headings import is_enclosed, is_figures, is_filing_heading, marker_kind, names_topic
from extractor.text.split import is_finished
from extractor.text.wrapping import INSIDE_SENTENCE, Line

_MARGIN = 0.1
_LINE_PITCH = 2.7
"""In ems. Lines further apart than this are not one paragraph."""
_RAGGED = 6
"""In ems. How far short of the margin a line may stop when its typist broke it by hand."""
_MAX_TO_SORT = 1_000

_DASH = r"[-－―—‐(（)）\s]*"
_PAGE_NUMBER = re.compile(
    rf"{_DASH}(?:[Pp]\.?|Page)?\s?\d{{1,4}}(?:\s?[/／]\s?\d{{1,4}})?{_DASH}(?:ページ|頁)?"
)
_RUNNING_HEADER = re.compile(r"[^。]*[(（][^()（）]{4,6}[)）][^。]*決算短信[^。]*")
# What must move to the next line in one piece: a word or a figure, with the marks that cling to it.
_UNBREAKABLE = re.compile(
    r"[(（「『“]*[!-~０-９Ａ-Ｚａ-ｚ，．△▲]*.?[、。，）)」』％ーっゃゅょァィゥェォッャュョ]*"
)
_FOOTNOTE_MARK = re.compile(r"[*†\[(（]?[0-9０-９¹²³]|[*†注]")
_PROSE = re.compile("[ぁ-ん][、，。]|[^ぁ-ん又][はをが]")


class Placed(NamedTuple):
    line: Line
    strip: Strip
    margin: float
    """How far right the strip could have gone."""


def lines(pages: list[list[Strip]]) -> list[Line]:
    return [each.line for each in place(pages)]


def place(pages: list[list[Strip]], keep: Callable[[str], bool] = lambda text: False) -> list[Placed]:
    """`keep` says which texts are no running headers, however often they stand in a margin."""
    running_headers = _running_headers(pages, keep)
    placed: list[Placed] = []
    footnotes: list[Placed] = []
    for number, page in enumerate(pages, 1):
        body = _reading_order([strip for strip in page if not _is_header_or_footer(strip, running_headers)])
        margins = _right_margins(body)
        on_page = [
            Placed(Line(s.text, page=number), s, margin) for s, margin in zip(body, margins, strict=True)
        ]
        start = _start_of_footnotes(body) if number < len(pages) else len(body)
        # The last page's footnotes wait until the paragraph that they interrupted has ended.
        end = next((index + 1 for index in range(start) if is_finished(body[index].text)), start)
        placed += on_page[:end] + footnotes + on_page[end:start]
        footnotes = on_page[start:]
        if footnotes:
            on_page[start - 1].line.reaches_margin = True
    for above, below in pairwise(placed):
        _link(above, below)
    return placed


def _link(above: Placed, below: Placed) -> None:
    """Say whether one line may go on in the next."""
    (line, strip, margin), (following, next_strip, _) = above, below
    is_interrupted = line.reaches_margin and next_strip.em > 0.9 * strip.em  # By footnotes.
    line.reaches_margin |= _reaches_margin(strip, margin, next_strip)
    if line.page != following.page:
        following.starts_block = not (is_interrupted or _turns_page(strip, next_strip))
    elif is_below(strip, next_strip):
        following.starts_block = _is_indented(strip, next_strip) and not (
            line.reaches_margin and _PROSE.search(line.text)
        )
    else:
        following.starts_block = not (line.reaches_margin and _turns_column(strip, next_strip))


def _start_of_footnotes(page: list[Strip]) -> int:
    """Where notes begin that stand under an unfinished sentence at the foot of a page. Else the page's end."""
    for index in range(len(page) - 1, 0, -1):
        last, note = page[index - 1], page[index]
        if note.height_on_page < 0.5:
            break
        is_smaller = all(strip.em < 0.95 * last.em for strip in page[index : index + 3])
        is_marked = marker_kind(note.text) == "note" or (is_smaller and _FOOTNOTE_MARK.match(note.text))
        is_apart = note.top > last.bottom and (is_smaller or not is_below(last, note))
        if is_marked and is_apart and _is_unfinished(page[max(index - 2, 0) : index]):
            return index
    return len(page)


def _is_unfinished(strips: list[Strip]) -> bool:
    """Whether the last one or two lines are of prose that has not reached its full stop."""
    last = strips[-1]
    if is_finished(last.text) or is_figures(last.text) or marker_kind(last.text) or is_enclosed(last.text):
        return False
    before = strips[0]
    is_wrapped = before is not last and is_below(before, last) and not is_finished(before.text)
    return any(
        len(strip.text) > 15 and _PROSE.search(strip.text) for strip in (strips if is_wrapped else [last])
    )


def _signature(strip: Strip) -> tuple[str, bool]:
    return re.sub(r"[\d\s]+", "", strip.text), strip.height_on_page < 0.5


def _in_margin(strip: Strip) -> bool:
    return not _MARGIN < strip.height_on_page < 1 - _MARGIN


def _running_headers(pages: list[list[Strip]], keep: Callable[[str], bool]) -> set[tuple[str, bool]]:
    """What stands in the top or bottom margin of many pages, the same but for its numbers."""
    counts: Counter[tuple[str, bool]] = Counter()
    for page in pages:
        in_margin = [strip for strip in page if _in_margin(strip) and not re.search("[、，。]", strip.text)]
        counts.update({_signature(strip) for strip in in_margin if not keep(strip.text)})
    enough = max(2, min(len(pages) // 4, 5))
    return {signature for signature, count in counts.items() if count >= enough}


def _is_header_or_footer(strip: Strip, running_headers: set[tuple[str, bool]]) -> bool:
    text = strip.text
    if len(text) > 120:
        return False
    if not _in_margin(strip):
        return strip.height_on_page > 0.8 and text[0] in "-－―" and bool(_PAGE_NUMBER.fullmatch(text))
    return _signature(strip) in running_headers or bool(
        _PAGE_NUMBER.fullmatch(text) or _RUNNING_HEADER.fullmatch(text)
    )


def _reading_order(page: list[Strip]) -> list[Strip]:
    """The order of drawing, which keeps cells and columns whole, but with nothing after what is under it."""
    if len(page) > _MAX_TO_SORT:
        return page
    ordered: list[Strip] = []
    drawn: set[tuple[str, int, int]] = set()
    place = 0
    for strip in page:
        if _is_copy(strip, drawn):
            continue
        if ordered and is_below(ordered[place], strip):
            place += 1
        else:
            under = (
                index
                for index, other in enumerate(ordered)
                if other.top > strip.top and _overlap(other, strip)
            )
            place = next(under, len(ordered))
        ordered.insert(place, strip)
    return ordered


def _is_copy(strip: Strip, drawn: set[tuple[str, int, int]]) -> bool:
    """Whether the same text is in the same place already, as a shadow or fake bold. Records it if not."""
    left, top = round(strip.left), round(strip.top)
    if any((strip.text, left + x, top + y) in drawn for x in (-1, 0, 1) for y in (-1, 0, 1)):
        return True
    drawn.add((strip.text, left, top))
    return False


def _overlap(a: Strip, b: Strip) -> bool:
    return a.left < b.right and b.left < a.right


def is_below(upper: Strip, lower: Strip) -> bool:
    """Whether one strip is where the next line of the other would be."""
    em = max(upper.em, lower.em)
    beside = lower.left < upper.right and upper.left - 2 * em < lower.right
    return beside and 0.5 * em < lower.top - upper.top < _LINE_PITCH * em


def _is_indented(upper: Strip, lower: Strip) -> bool:
    """Indented as a new paragraph is, and not hanging under a number or a caption."""
    hangs = marker_kind(upper.text) or re.search(r"[\s:：]", upper.text[:12])
    return lower.left - upper.left > 0.6 * lower.em and not hangs


def _reaches_margin(strip: Strip, margin: float, following: Strip) -> bool:
    unbroken = _UNBREAKABLE.match(following.text)
    needed = sum(0.55 if character.isascii() else 1 for character in unbroken[0]) if unbroken else 1
    if len(strip.text) > 25 and INSIDE_SENTENCE.search(strip.text):
        needed = max(needed, _RAGGED)
    return len(strip.text) >= 6 and margin - strip.right < (needed + 0.8) * strip.em


def _turns_page(last: Strip, first: Strip) -> bool:
    return first.height_on_page < 0.3 and (len(last.text) > 25 or bool(_PROSE.search(last.text)))


def _turns_column(last: Strip, first: Strip) -> bool:
    return first.left > last.right and last.top - first.top > 10 * last.em


def _right_margins(page: list[Strip]) -> Iterator[float]:
    """How far right each strip could have gone: to the edge of its cell, or of the page's prose."""
    prose = (strip.right for strip in page if len(strip.text) > 15 and _PROSE.search(strip.text))
    widest = max(prose, default=float("inf"))
    for run in _runs(page):
        reach = max(strip.right for strip in run)
        longest = [strip.text for strip in run if reach - strip.right < 1.5 * strip.em]
        yield from [reach if any(map(_can_wrap, longest)) else widest] * len(run)


def _can_wrap(text: str) -> bool:
    """Whether the longest line of a run is prose, and not a heading over a shorter sentence."""
    if INSIDE_SENTENCE.search(text):
        return not is_figures(text)
    if is_filing_heading(text) or names_topic(text) or is_figures(text):
        return False
    return bool(_PROSE.search(text)) or (marker_kind(text) == "bullet" and len(text) > 12)


def _runs(page: list[Strip]) -> Iterator[list[Strip]]:
    run: list[Strip] = []
    for strip in page:
        if run and not is_below(run[-1], strip):
            yield run
            run = []
        run.append(strip)
    if run:
        yield run
