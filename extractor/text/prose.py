"""From lines of text to sentences under their headings.

A filing ends each sentence with a full stop, and the rest of it is headings and tables. In a note
every line counts, with a full stop or without.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from extractor.sentences import Sentence
from extractor.text import headings, margins, wrapping
from extractor.text.split import split
from extractor.text.statements import is_statement
from extractor.text.wrapping import Line

LONGEST_SECTION = 200

_FILING_WORDS = re.compile("当(?:連結会計年度|事業年度|第.四半期|四半期|中間|期純)|決算短信")


def text_sentences(text: str) -> list[Sentence]:
    """The sentences of a cell, a JSON string or a text file."""
    if "\n" not in text:
        pieces = split(text)
        if len(pieces) == 1 and pieces[0][-1] != "。" and headings.is_figures(pieces[0]):
            return []
        return [Sentence(piece) for piece in pieces]
    return plain_text_sentences(list(text_lines(text.split("\n"))))


def text_lines(raw_lines: Iterable[str]) -> Iterator[Line]:
    after_blank = False
    for raw in raw_lines:
        if stripped := raw.strip():
            if "\n" in stripped:  # A form feed or a line separator was here before cleaning.
                yield from text_lines(stripped.split("\n"))
            else:
                yield Line(stripped, after_blank, is_indented(raw), after_gap=after_blank)
        after_blank = not stripped


def is_indented(raw: str) -> bool:
    """A paragraph is indented by one character. More than that only lines up a continuation."""
    return raw.startswith("\u3000") and not raw[1:2].isspace()


def plain_text_sentences(lines: list[Line]) -> list[Sentence]:
    """The sentences of text that is a note, unless it reads like a filing."""
    if len(lines) >= 10:
        whole = "".join(line.text for line in lines)
        if whole.count("ました。") + whole.count("ます。") >= 5 and len(_FILING_WORDS.findall(whole)) >= 3:
            margins.mark_wrapped_in_filing(lines)
            return filing_sentences(lines)
    return _note_sentences(lines) if lines else []


def _note_sentences(lines: list[Line]) -> list[Sentence]:
    if any(line.text[-1] != "。" for line in lines):
        margins.mark_wrapped_in_note(lines)
    paragraphs = list(wrapping.paragraphs(lines, wrapping.continues_in_note))
    texts = [wrapping.join(paragraph) for paragraph in paragraphs]
    found = []
    section = ""
    for index, text in enumerate(texts):
        if text[-1] != "。":
            if text == "以上" or headings.is_figures(text):
                continue
            if paragraphs[index][0].heading or _heads_note(texts, index):
                section = text.lstrip("# ")[:LONGEST_SECTION]
                continue
        if paragraphs[index][0].page is None:
            found += [Sentence(piece, section=section) for piece in split(text)]
        else:
            found += [
                Sentence(piece, section=section, page=page) for piece, page in _pieces(paragraphs[index])
            ]
    return found


def _heads_note(texts: list[str], index: int) -> bool:
    """A heading has something under it. A numbered line between its like is an item of a list."""
    text = texts[index]
    if index + 1 == len(texts) or "。" in text or not headings.is_note_heading(text):
        return False
    if text[0] == "#" or not headings.marker_kind(text) or headings.is_enclosed(text):
        return True
    above = texts[index - 1] if index else ""
    return _style(text) not in (_style(above), _style(texts[index + 1]))


def _style(text: str) -> str:
    """A line's numbering with the count left out, so that (1) and (2) are alike."""
    opening = text[: len(text) - len(headings.without_marker(text))].strip()
    return re.sub("[①-⑳]", "①", re.sub(r"[0-9０-９A-Za-zア-ン]+", "1", opening))


def filing_sentences(lines: list[Line]) -> list[Sentence]:
    found = []
    section = caption = ""
    is_filing = any(_FILING_WORDS.search(line.text) for line in lines)
    for paragraph in wrapping.paragraphs(lines, wrapping.continues_in_filing):
        first = paragraph[0]
        for piece, page in _pieces(paragraph):
            if is_statement(piece, first, is_filing):
                section, caption = caption or section, ""
                found.append(Sentence(piece, section=section, page=page))
            elif first.in_table or headings.is_figures(piece):
                caption = ""
            elif first.heading or headings.is_filing_heading(piece):
                section, caption = piece[:LONGEST_SECTION], ""
            else:  # A bare 食品事業 is a heading only if prose follows it. Otherwise it is a table's.
                caption = piece if headings.names_topic(piece) and headings.is_caption(piece) else ""
    return found


def _pieces(paragraph: list[Line]) -> list[tuple[str, int | None]]:
    """Each piece of a paragraph, with the page that it starts on."""
    text = wrapping.join(paragraph)
    line_ends = list(accumulate(len("".join(line.text.split())) for line in paragraph))
    pieces = []
    start = 0
    for piece in split(text):
        pieces.append((piece, paragraph[bisect_right(line_ends, start)].page))
        start += len("".join(piece.split()))
    return pieces
