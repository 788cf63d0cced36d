"""The companies behind a count of the dashboard, each with its best quotation."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from annotator.models import Company
from annotator.services.corpus import attributes
from annotator.services.results import quotations
from annotator.services.results.cause_table import CauseTable
from annotator.services.results.quotations import Quotation
from extractor.sentences import DOUBTFUL_BELOW


class AffectedCompany(TypedDict):
    id: int
    name: str
    code: str
    number: str  # Its customer number, which tells apart two clients of one name.
    industry: str
    sentences: int
    quotation: Quotation


class AffectedCompanies(Sequence):
    """Ready to be paged. Those with the most causes that are not doubtful come first, and then the newest."""

    def __init__(self, table: CauseTable) -> None:
        self._table = table = table.select(table["company"] > 0)
        ids = np.flatnonzero(np.bincount(table["company"]))
        sure = np.bincount(table["company"], table["confidence"] >= DOUBTFUL_BELOW)
        newest = np.zeros(len(sure), np.int32)
        np.maximum.at(newest, table["company"], table["day"])
        self._ids = ids[np.lexsort((-newest[ids], -sure[ids]))]

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, page: Any) -> Any:
        ids = self._ids[page].tolist()
        own = self._table.where(companies=ids)
        quoted = {each["company"]: each for each in quotations.quote(quotations.best_of_each(own, "company"))}
        companies = Company.objects.only("name", "code").in_bulk(ids)
        known = attributes.of_companies(ids)
        return [
            AffectedCompany(
                id=pk,
                name=companies[pk].name,
                code=companies[pk].code,
                number=known.get(pk, {}).get(attributes.NUMBER, ""),
                industry=known.get(pk, {}).get(attributes.INDUSTRY, ""),
                sentences=len(own.where(companies=[pk]).sentence_ids()),
                quotation=quoted[pk],
            )
            for pk in ids
            if pk in quoted and pk in companies  # Unless it was merged or erased a moment ago.
        ]
