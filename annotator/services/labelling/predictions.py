"""What the queue and its cards take from other models' predictions."""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotator.models import Prediction, Project
from annotator.services.labelling import queue


class Predicted(NamedTuple):
    label: str
    score: float | None


def by_sentence(project: Project, source: str, ids: Collection[int]) -> dict[int, Predicted]:
    found = Prediction.objects.by(project, source).filter(sentence__among=ids)
    return {
        pk: Predicted(label, score) for pk, label, score in found.values_list("sentence", "label", "score")
    }


def with_suggestions(project: Project, picks: Sequence[queue.Pick]) -> list[queue.Pick]:
    """Where the chosen source has a prediction, that is the suggestion. Never give it the random share."""
    if not project.suggestion_source:
        return list(picks)
    found = by_sentence(project, project.suggestion_source, [pick.sentence_id for pick in picks])
    return [
        pick._replace(suggestion=found[pick.sentence_id].label) if pick.sentence_id in found else pick
        for pick in picks
    ]


def reasons(project: Project, ids: Collection[int]) -> dict[int, str]:
    """Only for the queued sentences that have this very suggestion, so that a blind card stays blind."""
    if not project.suggestion_source:
        return {}
    suggested = queue.items(project).filter(sentence=OuterRef("sentence"), suggestion=OuterRef("label"))
    found = Prediction.objects.by(project, project.suggestion_source).filter(sentence__among=ids)
    return dict(found.filter(Exists(suggested)).exclude(reason="").values_list("sentence", "reason"))


def sample_ids(project: Project, count: int, rng: random.Random) -> list[int]:
    """Unanswered sentences that the compared source has predicted. A run of digests is as good as random."""
    unanswered = Prediction.objects.by(project, project.compared_source).filter(~queue.is_answered(project))
    ids = unanswered.order_by("digest").values_list("sentence", flat=True)
    start = rng.getrandbits(64) - 2**63
    found = list(ids.filter(digest__gte=start)[:count])
    return found + list(ids.filter(digest__lt=start)[: count - len(found)])
