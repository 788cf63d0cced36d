"""A TDnet package: the narrative is qualitative.htm, and the inline XBRL beside it names the company."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import html, packages
from extractor.readers.cover import date_or_none, read_cover
from extractor.readers.documents import Document, Skipped, Source, build_document
from extractor.readers.edinet import Fact, cover_of
from extractor.text.decoding import TextFile
from extractor.text.wrapping import Line

_FACT = re.compile(r'<ix:nonNumeric\b[^<>]*?\bname="[^":<>]*:(\w+)"[^<>]*(?<!/)>', re.IGNORECASE)
_FACT_END = re.compile("</ix:nonNumeric", re.IGNORECASE)
_FILED_IN_NAME = re.compile(r"-(\d{4}-\d\d-\d\d)-ixbrl\.htm$")


def read(source: Source) -> Iterator[Document | Skipped]:
    """A package that has been unpacked."""
    return read_package(packages.unpacked_tdnet(source.path, source.name), source.name)


def read_package(files: Mapping[str, Path], name: str) -> Iterator[Document | Skipped]:
    """`files` are the package's HTML files, by their own names."""
    statements = sorted((file for file in files if file.endswith("ixbrl.htm")), key=packages.summary_first)
    facts: list[Fact] = []
    for file in statements:
        facts += _facts(_text(files[file]))
        cover = cover_of(_plain(facts))
        if cover.company and cover.details["period"]:
            break
    narrative = next(
        (path for file, path in files.items() if file.lower().endswith(packages.NARRATIVE)), None
    )
    lines = html.lines(_text(narrative)) if narrative else _reasons(facts)
    if not (sentences := html.sentences(lines)):
        raise InputError(
            "The TDnet package has figures but no narrative text. Import the PDF of the filing instead."
        )
    cover = cover_of(_plain(facts)) if facts else read_cover([line.text for line in lines])
    dates_in_names = [match[1] for match in map(_FILED_IN_NAME.search, statements) if match]
    if not cover.date and dates_in_names:
        cover.date = date_or_none(dates_in_names[0])
    return build_document(name, sentences, cover)


def _text(path: Path) -> str:
    limits.check_size(path.stat().st_size, limits.MAX_MARKUP_BYTES)
    return TextFile(path).read()


def _facts(markup: str) -> Iterator[Fact]:
    """Each fact that has no other inside it, as markup."""
    parts = _FACT.split(markup)
    for element, rest in zip(parts[1::2], parts[2::2], strict=True):
        if end := _FACT_END.search(rest):
            yield element, rest[: end.start()]


def _plain(facts: list[Fact]) -> list[Fact]:
    return [
        (name, "".join(line.text for line in html.lines(value))) for name, value in facts if len(value) < 2000
    ]


def _reasons(facts: list[Fact]) -> list[Line]:
    """A revised forecast has no qualitative.htm, but may give its reasons among the facts."""
    return [line for element, value in facts if element.startswith("ReasonFor") for line in html.lines(value)]
