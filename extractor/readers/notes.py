"""Plain text, and whatever else is a run of typed lines: where each note begins, and whose it is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from extractor.errors import InputError
from extractor.readers import attribute_columns, captions, columns, fields
from extractor.readers.caption_names import field_of
from extractor.readers.captions import Caption, Captioned
from extractor.readers.cover import COVER_LINES, is_cover, read_cover
from extractor.readers.documents import Cover, Document, Skipped, Source, build_document
from extractor.text import garbled, headings
from extractor.text.attributes import NUMBER
from extractor.text.company import company_key
from extractor.text.decoding import TextFile
from extractor.text.normalise import clean
from extractor.text.prose import plain_text_sentences, text_lines
from extractor.text.split import is_finished
from extractor.text.wrapping import Line

_Items = Iterator[Document | Skipped]

_PART_LINES = 20_000
"""A longer text is a corpus and not a note. It becomes several documents, so that memory stays bounded."""
_BLOCK_LINES = 50
_STRUCK_OUT = re.compile("~~[^~]+~~")
_TITLE = re.compile(r"[^。はがをで、]{0,30}(?:記録|メモ|報告書?|日報|議事録|シート|[票簿])[^。ぁ-ん]{0,8}")


def read(source: Source) -> _Items:
    file = TextFile(source.path)
    if (top := file.head.split()) and all(map(garbled.is_garbled, top)):
        raise InputError("The file's text is garbled (mojibake). Export it again from its source.")
    raw_lines: Iterable[str] = map(clean, file.lines(source.progress))
    if source.name.lower().endswith(".md"):
        raw_lines = (_STRUCK_OUT.sub("", line) for line in raw_lines)
    return documents(source.name, text_lines(raw_lines))


def documents(name: str, lines: Iterable[Line]) -> _Items:
    notes = Notes(name)
    yield from notes.read(lines)
    yield from notes.end_note()


@dataclass
class _Note:
    standing: dict[str, Caption]
    """By field, the latest caption that stood above some text. One customer's diary names the company
    once, and one day's report the date."""
    own: dict[str, Caption] = field(default_factory=dict)
    lines: list[Captioned] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    """From the captions above its text. One below it may already be the next note's."""
    has_text: bool = False
    awaits_text: bool = False
    """Whether no text has come since its last caption, which may then be a signature at its foot."""

    def rival(self, caption: Caption) -> Caption | None:
        """The earlier caption that has described this note by the same field."""
        return self.own.get(caption.field) or (self.standing.get(caption.field) if self.has_text else None)


class Notes:
    """Takes lines, and gives each note once the next has begun."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.count = 0
        self.note = _Note({})
        self._numbered: tuple[Caption | None, str] = (None, "")  # A company's caption, and its number.

    @property
    def cover(self) -> Cover:
        """What the captions so far say of the present note."""
        return captions.cover_of((self.note.standing | self.note.own).values())

    def read(self, lines: Iterable[Line]) -> _Items:
        unread = iter(lines)
        top = list(islice(unread, COVER_LINES))
        if is_cover([line.text for line in top]):
            found: Iterable[Captioned] = ((line, []) for line in chain(top, unread))
        else:
            found = captions.find(chain(top, unread))
        block: list[Captioned] = []
        for line, in_line in found:
            describes = bool(in_line) and any(caption.field != "text" for caption in in_line)
            if block and (not describes or line.after_gap or len(block) == _BLOCK_LINES):
                yield from self._read_captions(block)
                block = []
            if describes:
                block.append((line, in_line))
                continue
            held = self.note.lines
            if len(held) >= _PART_LINES and (len(held) >= 2 * _PART_LINES or is_finished(held[-1][0].text)):
                yield from self.end_note()
            self._add(line, in_line)
        if block:
            yield from self._read_captions(block)

    def start_page(self, header: Iterable[Caption]) -> _Items:
        """The captions in a page's header hold for each note under it that has none of its own."""
        given = {caption.field: caption for caption in header if caption.field in captions.OF_COVER}
        if any(self.note.standing.get(name) != caption for name, caption in given.items()):
            yield from self.end_note()
            self.note.standing |= given

    def end_note(self) -> _Items:
        note, cover = self.note, self.cover
        self.note = _Note(note.standing)
        if not note.lines:
            return
        self.count += 1
        name = self.name if self.count == 1 else f"{self.name} ({self.count})"
        if note.standing or note.own:
            lines = _one_by_one(_without_captions(note.lines, cover.details))
        else:
            lines = _one_by_one(line for line, _ in note.lines)
        if cover.company:
            cover.attributes = self._attributes_of(note)
        if not cover.company and (filing := read_cover([line.text for line in lines])).company:
            cover = filing
        if not cover.date and "date" in note.own and not fields.is_blank(note.own["date"].value):
            yield Skipped(name, fields.left_undated(note.own["date"].value), is_notice=True)
        yield from build_document(name, plain_text_sentences(lines), cover)

    def _attributes_of(self, note: _Note) -> dict[str, str]:
        """A diary that names its company once also gives its customer number once."""
        company = note.own.get("company") or note.standing.get("company")
        if NUMBER in note.attributes:
            self._numbered = (company, note.attributes[NUMBER])
        numbered, number = self._numbered
        return {NUMBER: number} | note.attributes if numbered is company else note.attributes

    def take_title(self) -> list[Captioned]:
        """The title over what comes next is not the last line of the note before."""
        lines = self.note.lines
        return [lines.pop()] if lines and _is_title(lines[-1][0]) and not lines[-1][1] else []

    def _add(self, line: Line, in_line: list[Caption]) -> None:
        note = self.note
        note.lines.append((line, in_line))
        if in_line and not note.has_text:
            details = ((each.name, each.value) for each in in_line if each.field == "detail")
            note.attributes |= attribute_columns.from_captions(details)
        if (note.awaits_text or not note.has_text) and _is_text(line, in_line):
            note.standing |= note.own
            note.has_text, note.awaits_text = True, False

    def _read_captions(self, block: list[Captioned]) -> _Items:
        """Take some lines of captions that stand together."""
        kinds = {caption.field for _, in_line in block for caption in in_line}
        is_set_off = block[0][0].after_gap or self._ends_in_rule()
        if not self.note.has_text:
            for above, in_line in self.note.lines[-_BLOCK_LINES:]:
                above.heading |= not in_line and _is_title(above)
        elif {"company", "date"} <= kinds and kinds & self.note.standing.keys():
            yield from self._begin_note()
        for line, in_line in block:
            rest = []
            for caption in in_line:
                if self._belongs_to_text(caption, kinds):
                    rest.append(_as_text(caption, line, in_line))
                elif caption.field not in captions.OF_COVER:
                    rest.append(caption)
                else:
                    if self._begins_note(caption, is_set_off):
                        yield from self._begin_note()
                    rest += self._take(caption, line, in_line)
            if rest:
                self._add(line, rest)

    def _belongs_to_text(self, caption: Caption, kinds: set[str]) -> bool:
        """`kinds` are the fields of the captions that it stands with."""
        if caption.field == "detail":
            return caption.is_doubtful and self.note.has_text and not fields.is_blank(caption.value)
        return caption.field == "company" and "date" not in kinds and not field_of(caption.name)

    def _ends_in_rule(self) -> bool:
        return bool(self.note.lines) and len(set(self.note.lines[-1][0].text)) == 1

    def _begins_note(self, caption: Caption, is_set_off: bool) -> bool:
        """A caption that comes again begins the next note. So may one that is only spelt differently."""
        earlier = self.note.rival(caption)
        if earlier is None or earlier.name == caption.name:
            return earlier is not None
        if not self.note.has_text or (caption.is_doubtful and fields.is_blank(caption.value)):
            return False
        if caption.field != "date":
            return is_set_off or not caption.is_doubtful
        return not caption.is_entry_date and (is_set_off or caption.is_visit_date)

    def _begin_note(self) -> _Items:
        title = self.take_title()
        yield from self.end_note()
        self.note.lines += title

    def _take(self, caption: Caption, line: Line, in_line: list[Caption]) -> list[Caption]:
        """Let a caption describe the note. Gives back one that does not, as a detail or as text."""
        note = self.note
        if caption.value in fields.DITTO:
            caption = note.standing.get(caption.field, replace(caption, value=""))
        earlier = note.rival(caption)
        if earlier and not _is_better(caption, earlier):
            is_same = company_key(caption.value) == company_key(earlier.value)
            is_text = caption.field == "company" or (note.has_text and not caption.is_entry_date)
            if is_text and not is_same and not fields.is_blank(caption.value):
                return [_as_text(caption, line, in_line)]  # 取引先 under 訪問先 is the customer's customer.
            return [replace(caption, field="detail")]
        if caption.field == "company" and "code" not in note.own:
            note.standing.pop("code", None)
        note.own[caption.field] = caption
        note.awaits_text = True
        if not note.has_text:
            note.standing[caption.field] = caption
        return []


def _is_better(caption: Caption, earlier: Caption) -> bool:
    if fields.is_blank(caption.value) or fields.is_blank(earlier.value):
        return not fields.is_blank(caption.value)
    if caption.field == "date":
        return columns.date_kind(caption.name) > columns.date_kind(earlier.name)
    return not field_of(earlier.name)


def _is_text(line: Line, in_line: list[Caption]) -> bool:
    if in_line:
        return any(caption.field == "text" and caption.value for caption in in_line)
    return not (_is_title(line) or headings.is_figures(line.text))


def _is_title(line: Line) -> bool:
    return line.heading or (
        headings.marker_kind(line.text) not in ("bullet", "number") and bool(_TITLE.fullmatch(line.text))
    )


def _as_text(caption: Caption, line: Line, in_line: list[Caption]) -> Caption:
    return Caption("", "text", line.text if len(in_line) == 1 else f"{caption.name}：{caption.value}")


def _one_by_one(lines: Iterable[Line]) -> list[Line]:
    """Part again the two lines of a caption and its value that turned out to be text."""
    found = []
    for line in lines:
        if "\n" in line.text:
            found += [
                replace(line, text=text, starts_block=True, heading=False) for text in line.text.split("\n")
            ]
        else:
            found.append(line)
    return found


def _without_captions(lines: list[Captioned], details: dict[str, str]) -> Iterator[Line]:
    """A caption of text becomes its heading, and who went, or where, goes into `details`."""
    for line, in_line in lines:
        if not in_line:
            yield line
        for caption in in_line:
            if caption.field == "detail":
                name, value = caption.name or "remark", fields.read_name(caption.value)
                details[name] = fields.short(f"{details.get(name, '')} {value}")
                continue
            if caption.name:
                yield Line(caption.name if caption.value else line.text, True, heading=True, page=line.page)
            if caption.value:
                yield replace(line, text=caption.value, starts_block=True, heading=False)
