"""Whether a new model takes over from the one in use, and at what threshold."""

from typing import NamedTuple

from annotator.models import Import, Project, Strategy, TrainedModel
from annotator.services.corpus import rows
from annotator.services.labelling import queue
from annotator.services.learning import aims, current_model, model_store, schedule
from annotator.services.learning.validation_set import ValidationSet
from extractor import validation
from extractor.models.decision import decide
from extractor.models.model import Model

Source, Check, Outcome = TrainedModel.Source, TrainedModel.Check, TrainedModel.Outcome

STRICTNESS_SENTENCES = 500


class Handover(NamedTuple):
    """What the project gets if the new model takes over."""

    tested_on: Project  # As it was then.
    aim: aims.Aim | None
    threshold: float | None


def check(record: TrainedModel, model: Model, held_out: rows.Rows) -> Handover:
    """Give the record both models' figures and the result of a paired test, each at the threshold that suits it."""
    project = Project.objects.get(pk=record.project_id)
    rival, labels = model_store.require_usable(project.model), ValidationSet(project, held_out)
    new, old = labels.score_unsaved(model), labels.score(rival)
    aim = aims.aim_of(project)
    if not aim and project.threshold and labels.is_enough:
        aim = aims.implied_by(project.threshold, rival.threshold, old[:, 0], labels.is_factor)
    new_threshold = labels.threshold_for(aim, new, record.threshold)
    old_threshold = labels.threshold_for(aim, old, rival.threshold)

    record.compared_with = rival.number
    record.figures, record.rival_figures = (
        labels.figures(new, new_threshold),
        labels.figures(old, old_threshold),
    )
    record.check_result = validation.compare(
        labels.truth, decide(new, new_threshold), decide(old, old_threshold)
    )
    if aim:
        return Handover(project, aim, new_threshold if labels.is_enough else None)
    return Handover(project, None, _equally_strict(project, rival, record, model))


def _equally_strict(
    project: Project, rival: TrainedModel, record: TrainedModel, model: Model
) -> float | None:
    """For a bare number, while the labels are too few to say what it achieves."""
    if not project.threshold:
        return None
    ids = list(
        rows.sample(Import.objects.filter(project=project).corpus(), STRICTNESS_SENTENCES, record.seed)
    )
    if not ids:
        return project.threshold
    old, new = (model_store.score(each, ids)[:, 0] for each in (model_store.load(rival), model))
    return aims.equally_strict(project.threshold, old, rival.threshold, new, record.threshold)


def settle(record: TrainedModel, handover: Handover) -> None:
    """Inside the transaction that registers the model, which holds the project's lock."""
    project = Project.objects.get(pk=record.project_id)
    record.outcome = _outcome(record, project, handover.tested_on)
    record.save(update_fields=["outcome"])
    if record.outcome != Outcome.TOOK_OVER:
        schedule.start_assessment(project=project, user=None)
        return
    threshold = handover.threshold
    if _wish(project) != _wish(handover.tested_on):  # The owner has chosen again meanwhile.
        threshold = None if project.aim else project.threshold
    elif handover.aim:
        project.aim, project.aim_value = handover.aim
        project.save(update_fields=["aim", "aim_value"])
    current_model.use(project=project, model=record, threshold=threshold)


def _wish(project: Project) -> aims.Aim | float | None:
    return aims.aim_of(project) or project.threshold


def obstacle(new: TrainedModel, *, is_pinned: bool, has_same_rival: bool) -> TrainedModel.Outcome | None:
    """What keeps any model from taking over, a cause model too."""
    if new.check_result == Check.WORSE:
        return Outcome.WORSE
    if is_pinned:
        return Outcome.PINNED
    return None if has_same_rival else Outcome.RIVAL_CHANGED


def _outcome(new: TrainedModel, project: Project, tested_on: Project) -> TrainedModel.Outcome:
    """Models and jobs states this rule, and so does docs/app.md."""
    has_same_rival = project.model_id == tested_on.model_id
    if passed_over := obstacle(new, is_pinned=project.model_pinned, has_same_rival=has_same_rival):
        return passed_over
    if new.check_result == Check.BETTER or (project.model and _succeeds(new, project.model)):
        return Outcome.TOOK_OVER
    if _is_main_retrain(new):
        return Outcome.LOWER_F1 if _has_lower_f1(new) else Outcome.TOOK_OVER
    return Outcome.NOT_BETTER


def _is_main_retrain(record: TrainedModel) -> bool:
    return record.source == Source.ADAPTED and record.method == schedule.RETRAINED_METHODS[0]


def _succeeds(new: TrainedModel, current: TrainedModel) -> bool:
    """Whether it is the next version of the same thing, which need only be no worse."""
    if current.source == Source.STARTER:
        return new.source == Source.STARTER or _is_main_retrain(new)
    return new.source == current.source == Source.ADAPTED and new.method == current.method


def _has_lower_f1(new: TrainedModel) -> bool:
    own, rival = new.figures, new.rival_figures
    return bool(own and rival and own["strict"]["f1"] < rival["strict"]["f1"])


def serve_lookalikes(record: TrainedModel) -> None:
    """A model of survey against corpus extracts nothing. It takes over the queue."""
    Project.objects.filter(pk=record.project_id).update(strategy=Strategy.WATCHERS)
    project = Project.objects.get(pk=record.project_id)
    queue.clear(project)
    queue.request_refill(project=project)
