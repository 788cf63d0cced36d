"""An extraction's scores, out of its shards."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotator.models import Extraction, Import, Job, Project, ScoreShard
from annotator.services.corpus import id_windows
from extractor.audits import Scored


class Score(NamedTuple):
    p_factor: float
    p_related: float
    is_extracted: bool


def finished_extractions(project: Project | int) -> QuerySet[Extraction]:
    """Newest first. The first is the project's results."""
    return Extraction.objects.filter(project=project, is_finished=True).order_by("-id")


def reading_job(project: Project) -> Job | None:
    """One that is adding to the project's results."""
    return project.job_set.active().filter(kind__in=[Job.Kind.EXTRACT, Job.Kind.CAUSES]).first()


def _shards(extraction: Extraction, window: range) -> QuerySet[ScoreShard]:
    return extraction.scoreshard_set.filter(
        import_id__in=extraction.import_ids, first_id__lt=window.stop, last_id__gte=window.start
    )


def _unpack(shards: QuerySet[ScoreShard]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sentence ids, their (p_factor, p_related) pairs, and their flags."""
    packed = list(shards.values_list("sentence_ids", "scores", "flags"))
    ids = np.frombuffer(b"".join(ids for ids, _, _ in packed), "<i8")
    pairs = np.frombuffer(b"".join(pairs for _, pairs, _ in packed), "<f2")
    flags = np.frombuffer(b"".join(flags for _, _, flags in packed), "u1")
    return ids, pairs.reshape(-1, 2), flags


def in_window(extraction: Extraction, window: range) -> Scored:
    """In order of id."""
    ids, pairs, flags = _unpack(_shards(extraction, window).order_by("first_id"))
    inside = np.flatnonzero((ids >= window.start) & (ids < window.stop))
    order = inside[np.argsort(ids[inside], kind="stable")]
    passed = (flags[order] & ScoreShard.PASSED) > 0
    extracted = (flags[order] & ScoreShard.EXTRACTED) > 0
    return Scored(ids[order], pairs[order, 0].astype(np.float32), passed, extracted)


def blocks(extractions: Sequence[Extraction]) -> Iterator[list[Scored]]:
    """All of their scores, side by side."""
    imports = Import.objects.filter(pk__in={pk for each in extractions for pk in each.import_ids})
    for window in id_windows.covering(imports):
        yield [in_window(extraction, window) for extraction in extractions]


def for_sentences(extraction: Extraction | None, ids: Collection[int]) -> dict[int, Score]:
    """For those of these sentences that the extraction has scored."""
    if extraction is None or not ids:
        return {}
    wanted = np.sort(np.fromiter(ids, np.int64))
    ranges = _shards(extraction, range(int(wanted[0]), int(wanted[-1]) + 1))
    holding = [
        pk
        for pk, first, last in ranges.values_list("id", "first_id", "last_id")
        if wanted.searchsorted(first) < wanted.searchsorted(last, "right")
    ]
    found, pairs, flags = _unpack(ScoreShard.objects.filter(id__among=holding))
    is_wanted = np.isin(found, wanted)
    ids_found = found[is_wanted].tolist()
    rounded = pairs[is_wanted].astype(float).round(3).tolist()
    extracted = ((flags[is_wanted] & ScoreShard.EXTRACTED) > 0).tolist()
    return {
        pk: Score(p_factor, p_related, is_extracted)
        for pk, (p_factor, p_related), is_extracted in zip(ids_found, rounded, extracted, strict=True)
    }


def ids_between(extraction: Extraction | None, window: range, low: float, high: float) -> list[int]:
    """The ids of the window's sentences whose p_factor lies in this range."""
    if extraction is None:
        return []
    found = in_window(extraction, window)
    return found.ids[(found.p_factor >= low) & (found.p_factor <= high)].tolist()
