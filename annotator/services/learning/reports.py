"""What training and measuring have found, as the pages and the API show it."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypedDict

from annotator.models import Import, Job, Label, Project, Strategy, TrainedModel, User
from annotator.services.jobs.payloads import Dispute, ModelFigures, RefillResult
from annotator.services.labelling.labels import count_by_value
from annotator.services.learning import aims, assessment, model_store
from annotator.services.results import blindness, search, sentence_details
from annotator.services.results.sentence_details import SentenceDetails


class ModelRow(NamedTuple):
    record: TrainedModel
    measured: ModelFigures | None
    is_better: bool  # Than the model in use.


class OpenDispute(TypedDict):
    sentence: SentenceDetails
    label: str | None
    suggestion: str
    confidence: float
    is_validation: bool


class WatchersPath(TypedDict):
    reference_sentences: int
    corpus_sentences: int
    similarity: dict[str, Any] | None  # The model's number and notes.
    ranking: RefillResult | None
    is_queued: bool
    labels: dict[str, int]
    final: dict[str, Any] | None  # The model's number, its test against the model then in use, and its notes.


def model_rows(project: Project, records: Iterable[TrainedModel], measured: Job | None) -> list[ModelRow]:
    figures = assessment.figures_by_number(measured)
    # A test against a model that is no longer in use says nothing of the one that is.
    is_same_rival = measured and project.model and measured.result["model"] == project.model.number
    rows = []
    for record in records:
        found = figures.get(record.number)
        is_better = is_same_rival and found and found["against_model_in_use"] == TrainedModel.Check.BETTER
        rows.append(ModelRow(record, found, bool(is_better)))
    return rows


def misses_aim(project: Project, measured: Job | None) -> bool:
    """Whether no threshold of the model in use reaches the owner's aim."""
    aim = aims.aim_of(project)
    if not (aim and measured and project.model and measured.result["model"] == project.model.number):
        return False
    result = measured.result
    if not result.get("has_enough_labels"):
        return False
    return aims.is_out_of_reach(aim, result["precision_recall"], result["validation_factors"])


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
            is_validation = dispute.get("is_validation", False)  # The first release checked none of those.
            still_open.append({**dispute, "sentence": sentence, "is_validation": is_validation})
    return still_open


def _still_stands(dispute: Dispute, sentence: SentenceDetails) -> bool:
    return not sentence["rulings"] and {label["value"] for label in sentence["labels"]} == {dispute["label"]}


def final_extractor(project: Project) -> TrainedModel | None:
    return (
        project.trainedmodel_set.filter(source=TrainedModel.Source.MIXED, is_erased=False)
        .order_by("number")
        .last()
    )


def _describe_final(project: Project, final: TrainedModel) -> dict[str, Any]:
    fields = ("figures", "compared_with", "rival_figures", "check_result", "outcome")
    test = {name: getattr(final, name) for name in fields}
    return {"model": final.number, "is_in_use": final.pk == project.model_id, **test, **final.notes}


def watchers_path(project: Project, viewer: User) -> WatchersPath:
    """The steps of Kondo et al.'s section 2.2.3, with the count that survives each."""
    imports = Import.objects.filter(project=project)
    similarity, final = model_store.similarity_model(project), final_extractor(project)
    labels = Label.objects.counted(project).filter(strategy=Strategy.WATCHERS)
    ranked = Job.objects.filter(project=project, kind=Job.Kind.REFILL, result__strategy=Strategy.WATCHERS)
    return {
        "reference_sentences": imports.reference().sentence_total(),
        "corpus_sentences": imports.corpus().sentence_total(),
        "similarity": {"model": similarity.number, **similarity.notes} if similarity else None,
        "ranking": ranked.order_by("id").values_list("result", flat=True).last(),
        "is_queued": project.strategy == Strategy.WATCHERS,
        "labels": count_by_value(blindness.visible_to(labels, project, viewer)),
        "final": _describe_final(project, final) if final else None,
    }
