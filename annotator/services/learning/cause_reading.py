"""A cause model at work on stored sentences. Only workers import this."""

import functools
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from annotator.db import bulk
from annotator.db.queries import compiled, deleting
from annotator.models import FoundCause, Sentence, TrainedModel
from extractor.causes.model import CauseModel, load_cause_model
from extractor.causes.tags import InContext
from extractor.sentences import Cause

_FIELDS = ("extraction", "model", "sentence", "document", "start", "end", "direction", "driver", "confidence")
_NO_CAUSE = Cause(0, 0, "", "", 1.0)


class Reading(NamedTuple):
    sentence_id: int
    document_id: int
    causes: Sequence[Cause]


_in_context = compiled(
    lambda ids: (
        Sentence.objects.filter(id__among=ids)
        .order_by("id")
        .values_list(
            "id",
            "document",
            "text",
            Subquery(
                Sentence.objects.filter(
                    document=OuterRef("document"), position=OuterRef("position") - 1
                ).values("text")
            ),
        )
    )
)


def load(record: TrainedModel | None) -> CauseModel:
    return _load(record.weights_folder) if record else load_cause_model()


@functools.lru_cache(maxsize=2)
def _load(folder: Path) -> CauseModel:
    return load_cause_model(folder)


def read(model: CauseModel, ids: Collection[int]) -> list[Reading]:
    """In order of id, each with the sentence before it."""
    found = _in_context(list(ids))
    causes = model.predict([InContext(text, before or "") for _, _, text, before in found])
    return [Reading(pk, document, own) for (pk, document, _, _), own in zip(found, causes, strict=True)]


def store(readings: Sequence[Reading], *, extraction_id: int | None, model_id: int | None) -> None:
    """Inside a transaction. They take the place of what was stored for the same sentences."""
    ids = [reading.sentence_id for reading in readings]
    if earlier := [pk for pk, source in _stored(ids) if source == extraction_id]:
        _delete(earlier)
    rows = (
        (extraction_id, model_id, pk, document, c.start, c.end, c.direction, c.driver, c.confidence)
        for pk, document, causes in readings
        for c in causes or [_NO_CAUSE]
    )
    bulk.insert(FoundCause, _FIELDS, rows)


# Asked by sentence alone: given the extraction too, a database may choose to read all of that one's rows.
_stored = compiled(lambda ids: FoundCause.objects.filter(sentence__among=ids).values_list("id", "extraction"))
_delete = compiled(lambda ids: deleting(FoundCause.objects.filter(id__among=ids)))
