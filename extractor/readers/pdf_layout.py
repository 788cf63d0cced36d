"""From the strips of a PDF's pages to lines in reading order, each knowing whether it can have been wrapped."""

import re
from collections import Counter
from collections.abc import Iterator

from extractor.readers.pdf_glyphs import Strip
from extractor.text.headings import is_figures, mark
from extractor.text.normalise import clean
from extractor.text.wrapping import Line

_MARGIN = 0.1
_PAGE_NUMBER = re.compile(
    r"[-－―—‐(（\s]*(?:[Pp]\.?|Page)?\s*\d{1,4}(?:\s*[/／]\s*\d{1,4})?[-－―—‐)）\s]*(?:ページ|頁)?"
)
_RUNNING_HEADER = re.compile(r"[^。]*[(（][^()（）]{4,6}[)）][^。]*決算短信[^。]*")
_UNBREAKABLE = re.compile(r"[!-~０-９Ａ-Ｚａ-ｚ，．]*.?[、。，）)」』％ーっゃゅょァィゥェォッャュョ]*")
_PROSE = re.compile("[ぁ-ん][、，。]|[^ぁ-ん][はをが]")
_MOST_TO_SORT = 1_000


def lines(pages: list[list[Strip]]) -> Iterator[Line]:
    furniture = _furniture(pages)
    last: tuple[Strip, Line] | None = None
    for number, page in enumerate(pages, 1):
        body = _reading_order([strip for strip in page if not _is_furniture(strip, furniture)])
        margins = _right_margins(body)
        for index, strip in enumerate(body):
            if not (text := clean(strip.text).strip()):
                continue
            line = Line(text, apart=True, page=number)
            if last:
                before, previous = last
                line.apart = not (
                    _is_below(before, strip) if previous.page == number else _turns_page(before, strip)
                )
                unbroken = _UNBREAKABLE.match(text)
                room = sum(0.55 if c.isascii() else 1 for c in unbroken[0]) if unbroken else 1
                previous.full = len(previous.text) >= 6 and margin - before.right < (room + 0.8) * before.em
                line.apart = line.apart and not (previous.full and _turns_column(before, strip))
                yield previous
            margin = margins[index]
            last = strip, line
    if last:
        yield last[1]


def _signature(strip: Strip) -> tuple[str, bool]:
    return re.sub(r"[\d\s]+", "", strip.text), strip.height_on_page < 0.5


def _in_margin(strip: Strip) -> bool:
    return not _MARGIN < strip.height_on_page < 1 - _MARGIN


def _furniture(pages: list[list[Strip]]) -> set[tuple[str, bool]]:
    """What stands in the top or bottom margin of many pages, but for its numbers."""
    counts = Counter(
        signature
        for page in pages
        for signature in {
            _signature(strip) for strip in page if _in_margin(strip) and not _PROSE.search(strip.text)
        }
    )
    enough = max(2, min(len(pages) // 4, 5))
    return {signature for signature, count in counts.items() if count >= enough and "。" not in signature[0]}


def _is_furniture(strip: Strip, furniture: set[tuple[str, bool]]) -> bool:
    if not _in_margin(strip):
        return (
            strip.height_on_page > 0.8
            and strip.text[0] in "-－―"
            and bool(_PAGE_NUMBER.fullmatch(strip.text))
        )
    return _signature(strip) in furniture or (
        len(strip.text) < 100
        and bool(_PAGE_NUMBER.fullmatch(strip.text) or _RUNNING_HEADER.fullmatch(strip.text))
    )


def _overlap(a: Strip, b: Strip) -> bool:
    return a.left < b.right and b.left < a.right


def _reading_order(page: list[Strip]) -> list[Strip]:
    """The order of drawing, which keeps cells and columns whole, except that nothing follows what is under it."""
    if len(page) > _MOST_TO_SORT:
        return page
    ordered: list[Strip] = []
    lowest = float("-inf")
    for strip in page:
        place = len(ordered)
        if strip.top < lowest + 1:
            place = next(
                (i for i, o in enumerate(ordered) if o.top > strip.top - 1 and _overlap(o, strip)), place
            )
        if place == len(ordered) or not _is_copy(ordered[place], strip):
            ordered.insert(place, strip)
        lowest = max(lowest, strip.top)
    return ordered


def _is_copy(a: Strip, b: Strip) -> bool:
    return b.text in a.text and abs(a.top - b.top) < 1


def _is_below(upper: Strip, lower: Strip) -> bool:
    """Whether one strip is where the next line of the other would be."""
    em = max(upper.em, lower.em)
    near = 0.5 * em < lower.top - upper.top < 2.7 * em
    indent = lower.left - upper.left
    hangs = indent < 0.6 * em or (
        indent < 12 * em and bool(mark(upper.text) or re.search(r"[\s:：]", upper.text[:12]))
    )
    return (
        near
        and lower.left < upper.right
        and (
            hangs
            or (
                indent < 2.2 * em
                and len(lower.text) < len(upper.text)
                and upper.text[-1] != "。"
                and bool(_PROSE.search(upper.text))
            )
        )
    )


def _turns_page(last: Strip, first: Strip) -> bool:
    return first.height_on_page < 0.3 and bool(_PROSE.search(last.text) or len(last.text) > 25)


def _turns_column(last: Strip, first: Strip) -> bool:
    return first.left > last.right and last.top - first.top > 10 * last.em and bool(_PROSE.search(last.text))


def _right_margins(page: list[Strip]) -> list[float]:
    """For each strip, how far right its line could have gone.

    In a run of lines, such as a cell, that is where two of them end. Otherwise it is where the page's prose ends.
    """
    prose = sorted(strip.right for strip in page if len(strip.text) > 15 and _PROSE.search(strip.text))
    widest = prose[-1] if prose else float("inf")
    margins = []
    for run in _runs(page):
        reach = max(strip.right for strip in run)
        at_reach = [strip for strip in run if reach - strip.right < 1.5 * strip.em]
        wrapped = any(_PROSE.search(strip.text) for strip in at_reach) and not any(
            is_figures(s.text) for s in at_reach
        )
        margins += [reach if wrapped else widest] * len(run)
    return margins


def _runs(page: list[Strip]) -> Iterator[list[Strip]]:
    run: list[Strip] = []
    for strip in page:
        if run and not (_overlap(run[-1], strip) and 0 < strip.top - run[-1].top < 2.7 * strip.em):
            yield run
            run = []
        run.append(strip)
    if run:
        yield run
