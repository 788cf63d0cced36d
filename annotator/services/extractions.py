"""Start an extraction, and read a finished one."""

from collections.abc import Iterator

import orjson
from django.db import transaction
from django.db.models import QuerySet

from annotator.models import ExtractedSentence, Extraction, Import, Job, Project, TrainedModel, User
from annotator.selectors import language, rows
from annotator.services import jobs, learning
from extractor.errors import InputError
from extractor.sentences import FACTOR

PAGE = 5000


@transaction.atomic
def start(*, project: Project, user: User, model: TrainedModel | None = None) -> Job:
    """Freeze the model, threshold, filters and imports now; the job scores them."""
    learning.require_corpus(project)
    model = model or project.model
    if model is None or not model.can_extract:
        raise InputError(
            "There is no model to extract with. Label some sentences, or train on automatic labels."
        )
    extraction = Extraction.objects.create(
        project=project,
        user=user,
        model=model,
        threshold=model.threshold,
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
