"""Causes in their sentences' own words."""

import datetime
from collections import defaultdict
from typing import TypedDict

import numpy as np

from annotator.models import Sentence
from annotator.services.results import sentence_details
from annotator.services.results.cause_table import CONFIRMED, CauseTable
from annotator.services.results.causes import CauseRow
from extractor.sentences import DIRECTIONS, DOUBTFUL_BELOW, DRIVERS
from extractor.text.identity import fold

PHRASE_SAMPLE = 1000
MIN_PHRASE_COMPANIES = 2


class Quotation(TypedDict):
    sentence: int
    text: str
    cause: CauseRow
    section: str
    page: int | None
    document: int
    title: str
    date: datetime.date | None
    company: int | None


def best_first(table: CauseTable) -> CauseTable:
    """Those that are not doubtful, then the newest, then the surest."""
    is_doubtful = table["confidence"] < DOUBTFUL_BELOW
    return CauseTable(
        table.rows[np.lexsort((table["sentence"], -table["confidence"], -table["day"], is_doubtful))]
    )


def best_of_each(table: CauseTable, *columns: str) -> CauseTable:
    """One cause for each distinct value of these columns."""
    ranked = best_first(table).rows
    _, first = np.unique(ranked[list(columns)], return_index=True)
    return CauseTable(ranked[np.sort(first)])


def quote(table: CauseTable) -> list[Quotation]:
    """In the table's order, without any that was erased a moment ago."""
    sources = sentence_details.sources(table.sentence_ids())
    return [
        {
            "sentence": source["id"],
            "text": source["text"],
            "cause": _cause(row),
            "section": source["section"],
            "page": source["page"],
            "document": source["document_id"],
            "title": source["title"],
            "date": source["date"],
            "company": source["company_id"],
        }
        for row in table.rows
        if (source := sources.get(int(row["sentence"])))
    ]


def _cause(row: np.void) -> CauseRow:
    cause = CauseRow(
        start=int(row["start"]),
        end=int(row["end"]),
        direction=DIRECTIONS[row["direction"]],
        driver=DRIVERS[row["driver"]],
    )
    if row["confidence"] != CONFIRMED:
        cause["confidence"] = round(float(row["confidence"]), 3)
    return cause


def commonest_phrases(table: CauseTable, count: int) -> list[str]:
    """Those that the most companies use, among the newest causes."""
    newest = table.rows[np.argsort(-table["day"], kind="stable")[:PHRASE_SAMPLE]]
    texts = dict(Sentence.objects.filter(id__among=newest["sentence"].tolist()).values_list("id", "text"))
    companies, spellings = defaultdict[str, set[int]](set), dict[str, str]()
    for pk, company, start, end in newest[["sentence", "company", "start", "end"]].tolist():
        if phrase := texts.get(pk, "")[start:end]:
            companies[fold(phrase)].add(company)
            spellings.setdefault(fold(phrase), phrase)
    ranked = sorted(companies, key=lambda phrase: (-len(companies[phrase]), phrase))
    return [spellings[phrase] for phrase in ranked[:count] if len(companies[phrase]) >= MIN_PHRASE_COMPANIES]
