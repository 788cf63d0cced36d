"""Captions such as 訪問先：, which describe a note. Text, Word, Excel and PDF all come here as lines."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from extractor.readers import columns, fields
from extractor.readers.caption_names import field_of, is_doubtful, is_of_another_firm
from extractor.readers.cover import date_or_none
from extractor.readers.documents import Cover
from extractor.text import headings
from extractor.text.dates import is_ambiguous
from extractor.text.wrapping import Line

OF_COVER = ("company", "code", "date")
"""The fields that say whose note it is, and when."""

_CAPTION = re.compile(
    r"""\**(?:
        [【\[［<＜〈《] (?P<enclosed> [^】\]］>＞〉》]{1,14} ) [】\]］>＞〉》] \s*[:：]?
      | (?P<plain> (?:[一-鿿]\s{1,3}){1,5}[一-鿿] | [A-Za-z]{1,10}\ [A-Za-z]{1,10}(?=[:：]) | [^\s:：*|。、]{1,14} )
        \** (?: \s*[:：] | (?=\s) | $ )
    )[\s*|]*""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[\s|｜]+|\s*[/／、]\s*")
_CELL_GAP = re.compile(r"\s*[\t\u3000|]\s*|\s{2,}")
_NOT_IN_NAME = re.compile("[^ぁ-ん][はがをで][^ぁ-ん]|、")
_HONORIFIC = re.compile(r"(?<=\S)(?:\s?(?:様|御中)|\s殿)\Z")
_END_OF_CAPTION = re.compile(r"[\s:：】\]］>＞〉》]")
_CAPTION_WITHIN = 24
_LONGEST_LINE = 200
_LONGEST_VALUE = 60


@dataclass(frozen=True, slots=True)
class Caption:
    name: str
    """As written, but without brackets or a colon."""
    field: str
    """It introduces a "company", a "code", a "date", a "detail" such as who went, or the note's "text"."""
    value: str
    is_doubtful: bool = False
    """Whether it may be a part of the text instead."""

    @property
    def is_visit_date(self) -> bool:
        return self.field == "date" and columns.date_kind(self.name) == columns.VISITED

    @property
    def is_entry_date(self) -> bool:
        return self.field == "date" and columns.date_kind(self.name) == columns.ENTERED

    @property
    def is_telling(self) -> bool:
        """Whether it is a known caption with a company, a code or a date, and so shows that a text is a note."""
        return self.field in OF_COVER and bool(field_of(self.name)) and not fields.is_blank(self.value)


Captioned = tuple[Line, list[Caption]]


def find(lines: Iterable[Line]) -> Iterator[Captioned]:
    """Each line with the captions that it consists of, if any. Two lines become one where values are under them."""
    waiting: Captioned | None = None
    for line in lines:
        found = parse(line.text)
        if waiting:
            above, bare = waiting
            waiting = None
            if not any(field_of(caption.name) for caption in found) and (filled := _fill(bare, line.text)):
                # After an empty line, 【取引先】 is more likely to head a part of the note than a new one.
                after_gap = above.after_gap and not filled[0].is_doubtful
                yield replace(above, text=f"{above.text}\n{line.text}", after_gap=after_gap), filled
                continue
            yield _unfilled(above, bare)
        is_bare = bool(found) and not any(caption.value for caption in found)
        if is_bare and found[0].field != "text" and not (line.heading and found[0].field == "detail"):
            waiting = line, found
        else:
            yield line, found
    if waiting:
        yield _unfilled(*waiting)


def _fill(bare: list[Caption], text: str) -> list[Caption]:
    """Captions with the values on the line under them, or nothing if those are not their values."""
    values = _CELL_GAP.split(text.strip("| ")) if len(bare) > 1 else [text]
    if len(values) != len(bare):
        values = text.split()
    if len(values) != len(bare) or headings.marker_kind(text) or headings.is_enclosed(text):
        return []
    filled = [_caption(caption.name, value) for caption, value in zip(bare, values, strict=True)]
    return [caption for caption in filled if caption] if all(filled) else []


def _unfilled(line: Line, bare: list[Caption]) -> Captioned:
    """訪問先： with nothing after it is a box that was left empty. Without the colon, it is a heading."""
    return line, bare if line.text.endswith((":", "：")) or len(bare) > 1 else []


def parse(text: str) -> list[Caption]:
    """The captions that a line consists of. An ordinary line has none."""
    if len(text) > _CAPTION_WITHIN and not _END_OF_CAPTION.search(text, 0, _CAPTION_WITHIN):
        return []
    text = text.strip("| ")
    if not text.startswith("**"):
        text = headings.without_marker(text)
    match = _CAPTION.match(text)
    if not match or not (field_of(_name(match)) or _is_marked(match)):
        return []
    found: list[Caption] = []
    while match:
        following = _next_caption(text, match)
        written = text[match.start() : following.start() if following else None].rstrip(" \t\u3000|｜/／")
        value, aside = written[len(match[0]) :].rstrip("、" if following else ""), ""
        if field_of(_name(match)) == "company":
            value, _, aside = value.partition("\t")  # A page's header may have 社外秘 at its other end.
        caption = _caption(_name(match), value.strip())
        if not caption and not found:
            return []
        found.append(caption or Caption("", "text", written))
        if caption and aside.strip():
            found.append(Caption("", "detail" if headings.is_caption(aside) else "text", aside.strip()))
        match = following
    return found


def _name(match: re.Match[str]) -> str:
    return match["enclosed"] or match["plain"]


def _is_marked(match: re.Match[str]) -> bool:
    """Whether brackets or a colon show a caption, and not just a space."""
    return bool(match["enclosed"]) or ":" in match[0] or "：" in match[0]


def _next_caption(text: str, last: re.Match[str]) -> re.Match[str] | None:
    """One line may hold several: 訪問先：甲社　訪問日：4/1. A caption of text takes the rest of its line."""
    start = last.end()
    if not _is_marked(last) and (match := _CAPTION.match(text, start)) and field_of(_name(match)):
        return match  # A row of captions, with their values under them.
    if field_of(_name(last)) == "text":
        return None
    for place in (start, *(gap.end() for gap in _SEPARATOR.finditer(text, start, _LONGEST_LINE))):
        if (match := _CAPTION.match(text, place)) and not any(map(str.isdigit, _name(match))):
            is_known, is_after_value = bool(field_of(_name(match))), place > start
            if _is_marked(match) and (is_known or is_after_value):
                return match
            if is_known and is_after_value and match.end() < len(text):
                return match
    return None


def is_value(name: str, value: str) -> bool:
    """Whether a text is of the kind that a caption introduces."""
    return not field_of(value) and _caption(name.rstrip(":："), value) is not None


def _caption(name: str, value: str) -> Caption | None:
    """None where the value is not of the caption's kind: 取引先：大手からの受注が増加"""
    field = field_of(name)
    if field == "text":
        return Caption(name, field, value)
    if len(value) > _LONGEST_VALUE or "。" in value:
        return None
    is_firm = columns.names_company(value)
    if not field:
        is_name = is_firm or (name.endswith("先") and bool(value) and _is_value_of("company", value, is_firm))
        return Caption(name, "company", value, True) if is_name and not is_of_another_firm(name) else None
    if name.endswith("先方") and not is_firm:
        field = "detail"
    if not (fields.is_blank(value) or value in fields.DITTO or _is_value_of(field, value, is_firm)):
        return None
    return Caption(name, field, value, is_doubtful(name))


def _is_value_of(field: str, value: str, is_firm: bool) -> bool:
    if field == "company":
        is_other = _NOT_IN_NAME.search(value) or headings.MOVEMENT.search(value) or date_or_none(value)
        return is_firm or not is_other
    if field == "code":
        return bool(fields.read_code(value))
    if field == "date":
        is_date = _date_of(value) or any(map(is_ambiguous, _beginnings(value)))
        return bool(is_date) and not headings.reports_something(value)
    return not headings.reports_something(value)


def cover_of(found: Iterable[Caption]) -> Cover:
    values = {caption.field: fields.read_name(caption.value) for caption in found}
    code, date = fields.read_code(values.get("code", "")), _date_of(values.get("date", ""))
    return Cover(_HONORIFIC.sub("", values.get("company", "")), code, date)


def _date_of(value: str) -> datetime.date | None:
    """A date may be followed by a time of day or a place."""
    return next(filter(None, map(date_or_none, _beginnings(value))), None)


def _beginnings(value: str) -> list[str]:
    ends = [match.start() for match in re.finditer(r"[\s(（～〜~]|(?<=日)", value)]
    return [value, *(value[:end] for end in reversed(ends) if end > 3 and value[end - 1] not in "年月")]
