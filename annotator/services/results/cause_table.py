"""Every cause that counts in a project's results, as one NumPy table. Whatever counts causes reads it, so counts agree.

It is cached with the ids of the newest answers that it holds. Answers are append-only, so only a sentence with a newer row
has to be read again.
"""

import datetime
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.db.models import Max, QuerySet

from annotator.models import (
    Confirmation,
    Document,
    Extraction,
    FoundCause,
    Import,
    Label,
    Project,
    Ruling,
    Sentence,
    User,
)
from annotator.runtime import array_cache
from annotator.runtime.array_cache import Cached
from annotator.services.results import blindness, causes, outcomes, scores
from extractor.base.splits import chunks
from extractor.sentences import DIRECTIONS, DRIVERS

ROW = np.dtype(
    [
        ("sentence", "i8"),
        ("company", "i4"),  # 0 where its document has none.
        ("day", "i4"),  # Its document's date as an ordinal, or 0.
        ("start", "i4"),
        ("end", "i4"),
        ("confidence", "f4"),  # CONFIRMED for a person's.
        ("driver", "u1"),  # Its place in DRIVERS.
        ("direction", "u1"),  # Its place in DIRECTIONS.
    ],
    align=True,
)
CONFIRMED = 2  # Above any model's confidence.
MAX_CHANGED = 500  # Sentences that each request reads again, before the cache takes them in.
LATE_IDS = (
    100  # Rows do not commit in the order of their ids, so the last ones in the cache are read again too.
)
BATCH_SENTENCES = 20_000

_FOUND_FIELDS = [
    ("document", "i8"),
    *((name, ROW[name]) for name in ("sentence", "start", "end", "confidence")),
]


@dataclass(frozen=True)
class CauseTable:
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[column]

    def select(self, wanted: np.ndarray) -> Self:
        return type(self)(self.rows.compress(wanted))

    def where(
        self,
        *,
        driver: str | None = None,
        direction: str | None = None,
        companies: Iterable[int] | None = None,
        sentences: Iterable[int] | None = None,
        first_day: datetime.date | None = None,
        last_day: datetime.date | None = None,
    ) -> Self:
        wanted = np.ones(len(self), bool)
        if driver:
            wanted &= self["driver"] == DRIVERS.index(driver)
        if direction:
            wanted &= self["direction"] == DIRECTIONS.index(direction)
        if companies is not None:
            wanted &= np.isin(self["company"], np.fromiter(companies, np.int64))
        if sentences is not None:
            wanted &= np.isin(self["sentence"], np.fromiter(sentences, np.int64))
        if first_day or last_day:
            wanted &= self["day"] >= (first_day or datetime.date.min).toordinal()
            wanted &= self["day"] <= (last_day or datetime.date.max).toordinal()
        return self if wanted.all() else self.select(wanted)

    def sentence_ids(self) -> list[int]:
        """In order."""
        return np.unique(self["sentence"]).tolist()

    def totals_by_company(self) -> dict[int, tuple[int, int]]:
        """How many causes helped each company, and how many hurt it."""
        totals = np.bincount(self["company"])
        down = np.bincount(self["company"], self["direction"]).astype(int)
        ids = np.flatnonzero(totals[1:]) + 1
        return dict(
            zip(
                ids.tolist(), zip((totals - down)[ids].tolist(), down[ids].tolist(), strict=True), strict=True
            )
        )


def visible_to(project: Project, viewer: User | None, extraction: Extraction | None) -> CauseTable:
    """An import's causes come in once the model has found them all."""
    erasing = dict(project.erasure_set.order_by("id").values_list("id", "company"))
    imports = Import.objects.filter(project=project).corpus().order_by("id").values_list("id", flat=True)
    found = extraction and (extraction.pk, extraction.cause_import_ids)
    state = (project.documents_version, found, list(imports), erasing)
    sources = _sources(project)

    cached = array_cache.load(project.pk, state)
    changed = _changed_since(cached, sources) if cached else set()
    if cached is None or len(changed) > MAX_CHANGED:
        # Taken first: an answer that arrives meanwhile is read again, and never missed.
        newest = [source.aggregate(newest=Max("id", default=0))["newest"] for source in sources]
        rows = cached.array if cached else _found_in(extraction)
        cached = Cached(_read_again(rows, _changed_since(cached, sources), project, None, extraction), newest)
        if extraction == scores.finished_extractions(project).first():  # An older one is seldom asked for.
            array_cache.save(project.pk, state, cached)
        changed = set()
    if project.second_percent:
        changed |= blindness.awaiting_ids(project)
    table = CauseTable(_read_again(cached.array, changed, project, viewer, extraction))
    if hidden := [pk for pk in erasing.values() if pk]:
        return table.select(~np.isin(table["company"], hidden))
    return table


def _sources(project: Project) -> list[QuerySet[Any]]:
    """The tables in which a new row can change what a sentence's causes are."""
    answers = [table.objects.filter(project=project) for table in (Label, Ruling, Confirmation)]
    return [*answers, FoundCause.objects.filter(extraction=None, document__imported_in__project=project)]


def _changed_since(cached: Cached | None, sources: list[QuerySet[Any]]) -> set[int]:
    through = cached.through if cached else [0] * len(sources)
    newer = (source.filter(id__gt=last - LATE_IDS) for source, last in zip(sources, through, strict=True))
    return {pk for rows in newer for pk in rows.values_list("sentence", flat=True)}


def _found_in(extraction: Extraction | None) -> np.ndarray:
    if extraction is None:
        return np.empty(0, ROW)
    done = Import.objects.corpus().filter(pk__in=extraction.cause_import_ids)
    documents = _places(Document.objects.filter(imported_in__in=list(done)))
    parts = []
    for driver, direction in np.ndindex(len(DRIVERS), len(DIRECTIONS)):
        stored = FoundCause.objects.filter(
            extraction=extraction, driver=DRIVERS[driver], direction=DIRECTIONS[direction]
        )
        values = stored.values_list(*(name for name, _ in _FOUND_FIELDS))
        found = np.fromiter(values.iterator(BATCH_SENTENCES), _FOUND_FIELDS)
        found = found[np.isin(found["document"], documents["id"])]
        place = documents[documents["id"].searchsorted(found["document"])]
        rows = np.zeros(len(found), ROW)
        for name in ("sentence", "start", "end", "confidence"):
            rows[name] = found[name]
        rows["company"], rows["day"], rows["driver"], rows["direction"] = (
            place["company"],
            place["day"],
            driver,
            direction,
        )
        parts.append(rows)
    return np.concatenate(parts)


def _places(documents: QuerySet[Document]) -> np.ndarray:
    values = documents.order_by("id").values_list("id", "company", "date").iterator(BATCH_SENTENCES)
    rows = ((pk, company or 0, _day(date)) for pk, company, date in values)
    return np.fromiter(rows, [("id", "i8"), ("company", "i4"), ("day", "i4")])


def _day(date: datetime.date | None) -> int:
    return date.toordinal() if date else 0


def _read_again(
    rows: np.ndarray,
    ids: Collection[int],
    project: Project,
    viewer: User | None,
    extraction: Extraction | None,
) -> np.ndarray:
    """The rows, with these sentences' causes as a page would show them now."""
    if not ids:
        return rows
    current = np.fromiter(_current_rows(ids, project, viewer, extraction), ROW)
    is_stale = np.isin(rows["sentence"], np.fromiter(ids, np.int64))
    if sorted(rows[is_stale].tolist()) == sorted(current.tolist()):
        return rows  # As it mostly is, and a large table is slow to copy.
    return np.concatenate([rows.compress(~is_stale), current])


def _current_rows(
    ids: Collection[int], project: Project, viewer: User | None, extraction: Extraction | None
) -> Iterator[tuple[Any, ...]]:
    for batch in chunks(sorted(ids), BATCH_SENTENCES):
        decided = outcomes.for_sentences(project, viewer, extraction, batch)
        known = causes.for_sentences(project, viewer, extraction, decided)
        sentences = Sentence.objects.corpus(project).filter(id__among=known)
        for pk, company, date in sentences.values_list("id", "document__company", "document__date"):
            for cause in known[pk]["causes"]:
                kind = DRIVERS.index(cause["driver"]), DIRECTIONS.index(cause["direction"])
                yield (
                    pk,
                    company or 0,
                    _day(date),
                    cause["start"],
                    cause["end"],
                    cause.get("confidence", CONFIRMED),
                    *kind,
                )
