"""The last measurement of a project's models: what it found, and whether that still holds."""

import hashlib

from django.db.models import Max

from annotator.models import Import, Job, Label, Project, Ruling, TrainedModel
from annotator.services.corpus import analysis
from annotator.services.jobs.payloads import ModelFigures
from annotator.services.learning import aims, model_store, schedule

NEWEST_COMPARED = 6
ADVICE_LASTS = 0.25  # Until the labels have grown by this share.


def latest(project: Project) -> Job | None:
    return project.job_set.done().newest(Job.Kind.ASSESS)


def compared_models(project: Project) -> list[TrainedModel]:
    """The model in use, then the newest others, then the starter."""
    others = [record for record in model_store.all_usable(project) if record.pk != project.model_id]
    starters = [record for record in others if record.source == TrainedModel.Source.STARTER]
    trained = [record for record in others if record not in starters]
    return [*filter(None, [project.model]), *trained[:NEWEST_COMPARED], *starters[:1]]


def figures_by_number(measured: Job | None) -> dict[int, ModelFigures]:
    # The first release measured only the model in use.
    return {each["model"]: each for each in measured.result.get("models", [])} if measured else {}


def inputs_digest(project: Project) -> str:
    """Of all that a measurement depends on, apart from the threshold that it may itself set."""
    inputs = (
        schedule.newest_label(project),
        Ruling.objects.filter(project=project).aggregate(newest=Max("id"))["newest"],
        Import.objects.filter(project=project).corpus().sentence_total(),  # An erasure takes labels too.
        list(project.exclusion_set.order_by("id").values_list("person", "since")),
        [record.pk for record in compared_models(project)],
        (project.aim, project.aim_value),
        (project.short_filter, analysis.filter_clues(project)),
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def is_current(project: Project, measured: Job | None) -> bool:
    if measured is None or project.model is None or measured.result.get("inputs") != inputs_digest(project):
        return False
    return measured.result["threshold"] == project.threshold_for(project.model)


def refresh(project: Project) -> None:
    """Measure again if anything has changed, unless that is under way."""
    is_under_way = project.job_set.active().filter(kind=Job.Kind.ASSESS).exists()
    if not is_under_way and not is_current(project, latest(project)):
        schedule.start_assessment(project=project, user=None)


def verdict(project: Project, measured: Job | None) -> str | None:
    """Whether more labels help. None when so many have come since that the answer may be another."""
    if measured is None:
        return None
    lasts_for = int(
        ADVICE_LASTS * (measured.result["training_labels"] + measured.result["validation_labels"])
    )
    since = Label.objects.filter(project=project, id__gt=measured.result.get("labels_through", 0))
    return None if since[lasts_for:].exists() else measured.result["learning_curve"]["verdict"]


def threshold_for_aim(project: Project, record: TrainedModel) -> float | None:
    """As far as the last measurement knows. None leaves the model its own, until the next."""
    aim, measured = aims.aim_of(project), latest(project)
    if aim is None or measured is None or not measured.result.get("has_enough_labels"):
        return None
    result = measured.result
    if result["model"] == record.number:
        return aims.threshold_meeting(
            aim, result["precision_recall"], result["validation_factors"], record.threshold
        )
    known = figures_by_number(measured).get(record.number)
    return known["threshold"] if known and aims.Aim(result["aim"], result["aim_value"]) == aim else None
