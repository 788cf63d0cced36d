"""EDINET filings: an XBRL instance, or the CSV that EDINET makes of one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import html
from extractor.readers.cover import date_or_none
from extractor.readers.documents import Cover, Document, Skipped, Source, build_document
from extractor.readers.table import Table
from extractor.readers.xml import parse_xml
from extractor.text.company import securities_code
from extractor.text.normalise import clean
from extractor.text.run_on import restore_lines
from extractor.text.wrapping import Line

Fact = tuple[str, str]
"""An element's name without its prefix, and its value."""

_LONGEST_IN_CSV = 30_000
_AUDIT = re.compile("IndependentAuditorsReport|KeyAuditMatters|AuditFirm[0-9]")
_DATE_IN_NAME = re.compile(r"_(\d{4}-\d\d-\d\d)\.\w+$")


def read(source: Source) -> Iterator[Document | Skipped]:
    return read_instances([source.path], source.name)


def read_instances(paths: Iterable[Path], name: str) -> Iterator[Document | Skipped]:
    """One filing. An IFRS filer's notes were a second instance until 2019."""
    facts = [fact for path in paths for fact in _instance_facts(path)]
    return _filing(name, facts, [html.lines(value) for value in _text_blocks(facts)])


def recognises(table: Table) -> bool:
    return bool(table.top) and table.top[0][0] == "要素ID" and "値" in table.top[0]


def read_table(table: Table, source: Source) -> Iterator[Document | Skipped]:
    limits.check_size(source.path.stat().st_size, limits.MAX_MARKUP_BYTES)
    column = table.top[0].index("値")
    facts = []
    cut = 0
    for row in table.records(source.progress):
        if isinstance(row, InputError):
            raise row
        if len(row) > column and row[column] != "－":
            facts.append((row[0].rpartition(":")[2], clean(row[column])))
            cut += len(row[column]) == _LONGEST_IN_CSV
    filing = _filing(source.name, facts, [restore_lines(value) for value in _text_blocks(facts)])
    if cut:
        error = InputError(
            "EDINET's CSV cuts a text off at %(limit)s characters, so the ends of some are missing "
            "(texts: %(count)s). Import the filing's XBRL zip to get them whole.",
            limit=_LONGEST_IN_CSV,
            count=cut,
        )
        yield Skipped(source.name, error, is_notice=True)
    yield from filing


def cover_of(facts: Iterable[Fact], name: str = "") -> Cover:
    """The filer and period, under EDINET's element names or TDnet's."""
    values: dict[str, str] = {}
    for element, value in facts:
        if value.strip():
            values.setdefault(element, value.strip())

    def first(*elements: str) -> str:
        return next((values[element] for element in elements if element in values), "")

    revised = [element for element in values if element.startswith("ReportingDateOf")]
    filed = first("FilingDateCoverPage", "FilingDate", "ReportingDateOfFinancialForecastCorrection", *revised)
    named = _DATE_IN_NAME.search(name)
    return Cover(
        first("CompanyName", "IssuerNameREIT", "FundNameInJapaneseDEI", "FilerNameInJapaneseDEI"),
        securities_code(first("SecuritiesCode")) or securities_code(first("SecurityCodeDEI")),
        date_or_none(filed or (named[1] if named else "")),
        {
            "title": first("DocumentTitleCoverPage", "DocumentName"),
            "period": first("CurrentPeriodEndDateDEI", "FiscalYearEnd"),
            "edinet_code": first("FundCodeDEI", "EDINETCodeDEI"),
        },
    )


def _instance_facts(path: Path) -> list[Fact]:
    limits.check_size(path.stat().st_size, limits.MAX_MARKUP_BYTES)
    root = parse_xml(path.read_bytes())
    return [(etree.QName(fact).localname, fact.text) for fact in root.iterchildren("{*}*") if fact.text]


def _text_blocks(facts: list[Fact]) -> list[str]:
    if any(_AUDIT.match(element) for element, _ in facts):
        raise InputError(
            "This is an auditor's report, which says nothing of results. Import the filing itself."
        )
    return [value for element, value in facts if element.endswith("TextBlock") and "CoverPage" not in element]


def _filing(name: str, facts: list[Fact], blocks: list[list[Line]]) -> Iterator[Document | Skipped]:
    distinct: list[Line] = []
    outer = ""
    for lines in blocks:
        # A block that is tagged inside another follows it, and repeats a part of its text.
        text = "".join("".join(line.text.split()) for line in lines)
        if text not in outer:
            outer = text
            distinct += lines
    if not (sentences := html.sentences(distinct)):
        raise InputError("The filing has figures but no narrative text. Import its PDF instead.")
    return build_document(name, sentences, cover_of(facts, name))
