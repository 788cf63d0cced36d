"""An extraction's scores, out of its shards."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotator.models import Extraction, Project, ScoreShard
from extractor.audits import Scored


class Score(NamedTuple):
    p_factor: float
    p_related: float
    is_extracted: bool


def finished(project: Project) -> QuerySet[Extraction]:
    """Newest first. The first is the project's results."""
    return Extraction.objects.filter(project=project, is_finished=True).order_by("-id")


def _shards(extraction: Extraction) -> QuerySet[ScoreShard]:
    return extraction.scoreshard_set.filter(import_id__in=extraction.import_ids)


def _unpack(shards: QuerySet[ScoreShard]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    packed = list(shards.values_list("sentence_ids", "scores", "flags"))
    ids, pairs, flags = (
        np.frombuffer(b"".join(shard[place] for shard in packed), kind)
        for place, kind in enumerate(["<i8", "<f2", "u1"])
    )
    return ids, pairs.reshape(-1, 2), flags


def everything(extraction: Extraction) -> Scored:
    """In order of id."""
    ids, pairs, flags = _unpack(_shards(extraction))
    order = np.argsort(ids, kind="stable")
    passed, extracted = (flags[order] & bit > 0 for bit in (ScoreShard.PASSED, ScoreShard.EXTRACTED))
    return Scored(ids[order], pairs[order, 0].astype(np.float32), passed, extracted)


def of(extraction: Extraction | None, ids: Collection[int]) -> dict[int, Score]:
    """For those of these sentences that the extraction has scored."""
    if extraction is None or not ids:
        return {}
    wanted = np.sort(np.fromiter(ids, np.int64))
    ranges = _shards(extraction).filter(first_id__lte=int(wanted[-1]), last_id__gte=int(wanted[0]))
    holding = [
        pk
        for pk, first, last in ranges.values_list("id", "first_id", "last_id")
        if wanted.searchsorted(first) < wanted.searchsorted(last, "right")
    ]
    found, pairs, flags = _unpack(ScoreShard.objects.filter(id__among=holding))
    rows = np.isin(found, wanted)
    shares, is_extracted = pairs[rows].astype(float).round(3).tolist(), flags[rows] & ScoreShard.EXTRACTED > 0
    return {
        pk: Score(factor, related, taken)
        for pk, (factor, related), taken in zip(
            found[rows].tolist(), shares, is_extracted.tolist(), strict=True
        )
    }


def between(extraction: Extraction | None, low: float, high: float) -> list[int]:
    """The ids of the sentences whose p_factor lies in this range."""
    if extraction is None:
        return []
    ids, pairs, _ = _unpack(_shards(extraction))
    p_factor = pairs[:, 0].astype(np.float32)
    return ids[(p_factor >= low) & (p_factor <= high)].tolist()
