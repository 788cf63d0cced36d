"""Start an extraction, and read a finished one."""

from collections.abc import Iterator

import numpy as np
import orjson
from django.db import transaction
from django.db.models import QuerySet

from annotator.models import (
    ExtractedSentence,
    Extraction,
    Import,
    Job,
    Project,
    ScoreShard,
    TrainedModel,
    User,
)
from annotator.selectors import language, rows
from annotator.services import jobs, learning, model_store
from extractor.audits import Scored
from extractor.sentences import FACTOR

PAGE = 5000


@transaction.atomic
def start(*, project: Project, user: User, model: TrainedModel | None = None) -> Job:
    """Freeze the model, threshold, filters and imports now; the job scores them."""
    learning.require_corpus(project)
    model = model_store.usable(model or project.model)
    extraction = Extraction.objects.create(
        project=project,
        user=user,
        model=model,
        threshold=project.threshold_for(model),
        clues=language.filter_clues(project),
        short_filter=project.short_filter,
        import_ids=list(Import.objects.filter(project=project).corpus().values_list("id", flat=True)),
    )
    return jobs.submit(project=project, kind=Job.Kind.EXTRACT, user=user, extraction_id=extraction.pk)


def finished(project: Project) -> QuerySet[Extraction]:
    return Extraction.objects.filter(project=project, is_finished=True).order_by("-id")


def extracted(extraction: Extraction) -> QuerySet[ExtractedSentence]:
    return ExtractedSentence.objects.filter(
        extraction=extraction, sentence__imported_in__status=Import.Status.READY
    )


def scores(extraction: Extraction) -> Scored:
    """Every sentence's score, from the shards, in order of id."""
    shards = list(extraction.scoreshard_set.values_list("sentence_ids", "scores", "flags"))
    ids, pairs, flags = (
        np.frombuffer(b"".join(shard[place] for shard in shards), kind)
        for place, kind in enumerate(["<i8", "<f2", "u1"])
    )
    order = np.argsort(ids, kind="stable")
    passed, extracted = (flags[order] & bit > 0 for bit in (ScoreShard.PASSED, ScoreShard.EXTRACTED))
    return Scored(ids[order], pairs[::2][order].astype(np.float32), passed, extracted)


def export(extraction: Extraction) -> Iterator[bytes]:
    """JSONL, a page at a time."""
    names = rows.DocumentNames()
    in_order = extracted(extraction).order_by("sentence").values_list("sentence", "p_factor", "p_related")
    last = 0
    while page := list(in_order.filter(sentence__gt=last)[:PAGE]):
        found = names.apply(rows.by_id([pk for pk, *_ in page]))
        yield b"".join(
            orjson.dumps(found[pk].as_row() | {"label": FACTOR, "p_factor": factor, "p_related": related})
            + b"\n"
            for pk, factor, related in page
        )
        last = page[-1][0]
