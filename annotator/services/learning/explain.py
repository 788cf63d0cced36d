"""Why a sentence scored as it did."""

from collections.abc import Sequence
from typing import TypedDict

from annotator.models import Project, TrainedModel
from annotator.runtime.offload import pools
from annotator.services.corpus import rows
from annotator.services.learning import model_store
from annotator.services.results import scores
from extractor.explaining import Explanation, explain


class ContextScore(TypedDict):
    id: int
    alone: float
    in_context: float


def _shown_model(project: Project) -> TrainedModel:
    """The one behind the results on the pages."""
    extraction = scores.finished_extractions(project).first()
    return model_store.require_usable(
        extraction.model if extraction and extraction.model.can_extract else project.model
    )


@pools.explanations.runs
def explain_score(project: Project, text: str) -> tuple[Explanation, TrainedModel]:
    """With the model that it explains."""
    record = _shown_model(project)
    return explain(model_store.load(record), text), record


@pools.explanations.runs
def context_scores(project: Project, ids: Sequence[int]) -> list[ContextScore]:
    """Each sentence's p_factor read alone, and with its neighbours (Kato and Sakai's figures 3 and 4)."""
    found = rows.by_id(ids)
    model = model_store.load(_shown_model(project))
    alone = model.predict([row.text for row in found.values()])[:, 0].tolist()
    in_context = model_store.score(model, list(found))[:, 0].tolist()
    return [{"id": pk, "alone": alone[row], "in_context": in_context[row]} for row, pk in enumerate(found)]
