"""The Cabinet Office's Economy Watchers Survey: watcher4.csv (conditions now) and watcher5.csv (outlook)."""

import datetime
import re
from collections.abc import Iterator

from extractor.errors import InputError
from extractor.readers.documents import Cover, Document, Skipped, Source, build_document
from extractor.readers.table import Table
from extractor.text.normalise import clean, normalise
from extractor.text.prose import text_sentences

_JUDGEMENTS = {"景気の現状判断": "current", "景気の先行き判断": "outlook"}
_FIELD_AND_REGION = re.compile(r"(.{2,6}関連)\((.{1,6})\)")
# The files do not say which month they are. Their names do, once a user has more than one.
_MONTH = re.compile(r"(?<!\d)(20\d\d)[-_./年]?(0[1-9]|1[0-2]|(?<=\D)[1-9])(?!\d)")
_PLACE, _AREA, _JUDGEMENT, _TRADE, _REASON, _EXPLANATION = range(6)


def recognises(table: Table) -> bool:
    return any(_question(row) for row in table.top)


def read(table: Table, source: Source) -> Iterator[Document | Skipped]:
    months = _MONTH.findall(normalise(source.name))
    date = None
    if months:
        year, month = months[-1]
        date = datetime.date(int(year), int(month), 1)
    details = {"month": f"{date:%Y-%m}" if date else "", "question": "", "field": "", "region": ""}
    has_reasons = False
    for number, row in enumerate(table.records(source.progress), 1):
        if isinstance(row, InputError):
            yield Skipped(source.name, row, number)
            continue
        row = [cell.strip() for cell in row] + [""] * 6
        if question := _question(row):
            details["question"], has_reasons = question, row[_REASON] == "判断の理由"
            continue
        if place := _FIELD_AND_REGION.fullmatch(normalise(row[_PLACE]).replace(" ", "")):
            details["field"], details["region"] = place.groups()
        if details["question"] and row[_JUDGEMENT]:
            cover = Cover(date=date, details=details | _respondent(row, has_reasons))
            yield from _comment(f"{source.name}:{number}", _comment_cell(row, has_reasons), cover)


def _question(row: list[str]) -> str:
    """Which of the two questions a header row is for, or "" for any other row."""
    is_header = len(row) > _REASON and row[_PLACE].strip() == "分野" and row[_TRADE].strip() == "業種・職種"
    return _JUDGEMENTS.get(row[_JUDGEMENT].strip(), "") if is_header else ""


def _respondent(row: list[str], has_reasons: bool) -> dict[str, str]:
    reason = row[_REASON] if has_reasons else ""
    return {"area": row[_AREA], "judgement": row[_JUDGEMENT], "trade": row[_TRADE], "reason": reason}


def _comment_cell(row: list[str], has_reasons: bool) -> str:
    """Early files put the comment under either half of a merged header. Cells further right are drafts."""
    return row[_EXPLANATION] if has_reasons else row[_REASON] or row[_EXPLANATION]


def _comment(name: str, cell: str, cover: Cover) -> Iterator[Document | Skipped]:
    # A line break in a comment is layout, unless a bullet follows it.
    text = re.sub(r"\n(?![・･])", "", clean(cell))
    sentences = text_sentences(re.sub(r"(?m)^[・･]", "", text))
    for item in build_document(name, sentences, cover):
        if isinstance(item, Document):
            item.survey = True
        yield item
