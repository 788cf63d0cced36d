"""Every cause that counts in a project's results, as one NumPy table. Whatever counts causes reads it, so counts agree.

It is made in three layers: the model's causes, which are cached; people's answers up to a recent one, cached too; and the
answers since. Answers are append-only, so a sentence with no newer row is as the cache has it.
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
from annotator.services.results import blindness, causes, outcomes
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
CHECKPOINT_IDS = 500  # People's answers are cached again each time that their ids pass a multiple of this.
LATE_IDS = 100  # Rows do not commit in the order of their ids, so the last ones before it are read again too.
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
    sources = _sources(project)
    newest = [source.aggregate(newest=Max("id", default=0))["newest"] for source in sources]
    checkpoints = [pk - pk % CHECKPOINT_IDS for pk in newest]
    erasing = dict(project.erasure_set.order_by("id").values_list("id", "company"))
    imports = list(
        Import.objects.filter(project=project).corpus().order_by("id").values_list("id", flat=True)
    )
    model_state = (project.documents_version, extraction and (extraction.pk, extraction.cause_import_ids))

    def with_answers() -> np.ndarray:
        by_model = array_cache.get_or_make(project.pk, "found", model_state, lambda: _found_in(extraction))
        return _read_again(by_model, _sentences_in(sources), project, None, extraction)

    cached = array_cache.get_or_make(
        project.pk, "causes", (model_state, imports, erasing, checkpoints), with_answers
    )
    changed = _sentences_in(
        source.filter(id__gt=checkpoint - LATE_IDS)
        for source, checkpoint in zip(sources, checkpoints, strict=True)
    )
    if project.second_percent:
        changed |= blindness.awaiting_ids(project)
    table = CauseTable(_read_again(cached, changed, project, viewer, extraction))
    if hidden := [pk for pk in erasing.values() if pk]:
        return table.select(~np.isin(table["company"], hidden))
    return table


def _sources(project: Project) -> list[QuerySet[Any]]:
    """The tables in which a new row can change what a sentence's causes are."""
    answers = [table.objects.filter(project=project) for table in (Label, Ruling, Confirmation)]
    return [*answers, FoundCause.objects.filter(extraction=None, document__imported_in__project=project)]


def _sentences_in(sources: Iterable[QuerySet[Any]]) -> set[int]:
    return {pk for source in sources for pk in source.values_list("sentence", flat=True)}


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
    others = rows.compress(~np.isin(rows["sentence"], np.fromiter(ids, np.int64)))
    return np.concatenate([others, np.fromiter(_current_rows(ids, project, viewer, extraction), ROW)])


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
