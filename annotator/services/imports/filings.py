"""Recognise a filing that the project has in another form: as PDF and as XBRL, or before and after a correction.

Such copies differ in a few sentences, but so do a company's filings of two years, most of which is boilerplate.
Only the sentences that hold a figure tell them apart. Notes are never matched: one often repeats the last on purpose.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple, TypedDict

import orjson
from django.db.models import Count

from annotator.models import Document, Import, Sentence
from annotator.services.imports.documents import DIGEST, TEXT, PreparedDocument, is_filing
from extractor.text.identity import fold

MIN_FIGURES = 5
MIN_SHARE = 0.7  # Real copies shared 0.74 and more, and a company's filings of other years 0.34 at most.
MAX_REPORTED_COPIES = 1000

_FIGURE = re.compile(r"\d")
_YEAR_AND_MONTH = re.compile(r"(\d{4}) ?[-年] ?(\d{1,2})")


class Copy(TypedDict):
    name: str
    kept: str  # The name of the document that stays.
    kept_id: int | None  # None for one of the same batch.
    differing: int  # Its sentences that the other lacks.


class _Filing(NamedTuple):
    id: int | None
    name: str
    date: str | None
    details: dict[str, Any]
    digests: set[int]
    figures: set[int]  # The digests of the sentences that hold one.


class FilingMatcher:
    """For one batch, whose earlier filings it remembers."""

    def __init__(self, incoming: Import) -> None:
        self.incoming = incoming
        self._unstored: defaultdict[int, list[_Filing]] = defaultdict(list)

    def match(self, document: PreparedDocument, company: int | None) -> Copy | None:
        if not (company and document.details) or document.labels or len(document.sentences) < MIN_FIGURES:
            return None
        details = orjson.loads(document.details)
        figures = {values[DIGEST] for values in document.sentences if _FIGURE.search(values[TEXT])}
        if not is_filing(details) or len(figures) < MIN_FIGURES:
            return None
        new = _Filing(None, document.name, document.date, details, set(document.digests), figures)
        for old in [*self._stored(company, figures), *self._unstored[company]]:
            if _is_copy(new, old):
                return Copy(
                    name=new.name, kept=old.name, kept_id=old.id, differing=len(new.digests - old.digests)
                )
        self._unstored[company].append(new)
        return None

    def _stored(self, company: int, figures: set[int]) -> list[_Filing]:
        """The company's documents that have enough of these."""
        theirs = Document.objects.filter(company=company, imported_in__purpose=self.incoming.purpose)
        sharing = Sentence.objects.filter(
            document__among=list(theirs.values_list("id", flat=True)), digest__among=figures
        )
        counted = sharing.values("document").annotate(shared=Count("digest", distinct=True))
        found = []
        for document in theirs.filter(
            pk__in=counted.filter(shared__gte=int(MIN_SHARE * len(figures))).values("document")
        ).order_by("id"):
            texts = dict(document.sentence_set.values_list("digest", "text"))
            with_figures = {digest for digest, text in texts.items() if _FIGURE.search(text)}
            date = document.date.isoformat() if document.date else None
            found.append(
                _Filing(
                    document.pk,
                    document.name,
                    date,
                    document.details or {},
                    set(texts),
                    with_figures,
                )
            )
        return found


def _is_copy(new: _Filing, old: _Filing) -> bool:
    periods = {_period_end(new), _period_end(old)}
    is_same_period = len(periods) == 1 and None not in periods
    if not (is_same_period or new.date == old.date or old.date is None):
        return False
    is_correction = "訂正" in new.details.get("title", "")  # It may repeat only the part that it corrects.
    size = len(new.figures) if is_correction else max(len(new.figures), len(old.figures))
    return len(new.figures & old.figures) >= MIN_SHARE * size


def _period_end(filing: _Filing) -> tuple[int, int] | None:
    """Each format spells a period its own way, and all end with its last year and month."""
    found = _YEAR_AND_MONTH.findall(fold(filing.details.get("period", "")))
    return (int(found[-1][0]), int(found[-1][1])) if found else None
