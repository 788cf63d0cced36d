"""What training and measuring have found, as the pages and the API show it."""

from collections.abc import Collection
from typing import Any, TypedDict

from django.db.models import Count

from annotator.models import Import, Job, Label, Project, Strategy, TrainedModel, User
from annotator.services.jobs.payloads import Dispute, RefillResult
from annotator.services.labelling.labels import count_by_value
from annotator.services.results import blindness, search, sentence_details
from annotator.services.results.sentence_details import SentenceDetails


class OpenDispute(TypedDict):
    sentence: SentenceDetails
    label: str | None
    suggestion: str
    confidence: float


class WatchersPath(TypedDict):
    reference_sentences: int
    corpus_sentences: int
    similarity: dict[str, Any] | None  # The model's number and notes.
    ranking: RefillResult | None
    is_queued: bool
    labels: dict[str, int]
    final: dict[str, Any] | None  # The model's number, figures and notes.


def comparable_models(project: Project) -> list[TrainedModel]:
    """The newest models that were trained, and measured, on the very same labels."""
    models = TrainedModel.objects.filter(project=project, labels_through__gt=0, figures__isnull=False)
    rounds = models.values("labels_through").annotate(size=Count("*")).filter(size__gt=1)
    newest = rounds.order_by("-labels_through").values("labels_through")[:1]
    return list(models.filter(labels_through__in=newest).order_by("number"))


def open_disputes(project: Project, viewer: User, only: Collection[int] = ()) -> list[OpenDispute]:
    """The labels that the last check doubted, less those that have been ruled on or changed since.

    `only` gives these sentences instead, whatever has become of them.
    """
    check = project.job_set.done().newest(Job.Kind.DISPUTES)
    disputes: list[Dispute] = check.result["disputes"] if check else []
    present = search.sentences(project, {}).filter(id__among=[dispute["sentence"] for dispute in disputes])
    details = sentence_details.with_answers(project, viewer, None, list(present.values_list("id", flat=True)))
    sentences = {sentence["id"]: sentence for sentence in details}
    still_open: list[OpenDispute] = []
    for dispute in disputes:
        sentence = sentences.get(dispute["sentence"])
        if sentence and (sentence["id"] in only if only else _still_stands(dispute, sentence)):
            still_open.append({**dispute, "sentence": sentence})
    return still_open


def _still_stands(dispute: Dispute, sentence: SentenceDetails) -> bool:
    return not sentence["rulings"] and {label["value"] for label in sentence["labels"]} == {dispute["label"]}


def watchers_path(project: Project, viewer: User) -> WatchersPath:
    """The steps of Kondo et al.'s section 2.2.3, with the count that survives each."""
    imports = Import.objects.filter(project=project)
    models = TrainedModel.objects.filter(project=project, is_erased=False).order_by("number")
    similarity = models.filter(source=TrainedModel.Source.SIMILARITY).last()
    final = models.filter(source=TrainedModel.Source.MIXED).last()
    labels = Label.objects.counted(project).filter(strategy=Strategy.WATCHERS)
    ranked = Job.objects.filter(project=project, kind=Job.Kind.REFILL, result__strategy=Strategy.WATCHERS)
    return {
        "reference_sentences": imports.reference().sentence_total(),
        "corpus_sentences": imports.corpus().sentence_total(),
        "similarity": {"model": similarity.number, **similarity.notes} if similarity else None,
        "ranking": ranked.order_by("id").values_list("result", flat=True).last(),
        "is_queued": project.strategy == Strategy.WATCHERS,
        "labels": count_by_value(blindness.visible_to(labels, project, viewer)),
        "final": {"model": final.number, "figures": final.figures, **final.notes} if final else None,
    }
