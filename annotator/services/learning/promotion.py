"""Whether a new model takes over from the one in use."""

import copy

from annotator.models import Project, Strategy, TrainedModel
from annotator.services.corpus import rows
from annotator.services.labelling import queue
from annotator.services.learning import current_model, model_store, schedule
from extractor import metrics, validation
from extractor.models.model import Model
from extractor.sentences import FACTOR

Source, Check = TrainedModel.Source, TrainedModel.Check


def check(record: TrainedModel, model: Model, held_out: rows.Rows) -> None:
    """Give the record its figures, and the result of a paired test against the model in use."""
    record.check_result = Check.UNCHECKED
    project = Project.objects.get(pk=record.project_id)
    if held_out and project.model:
        ids = list(held_out)
        truth = [str(row.label) for row in held_out.values()]
        rival = model_store.load(project.model)
        # The owner's threshold passes to a model that takes over, so that is where it is tested.
        candidate = copy.copy(model)
        candidate.threshold = project.threshold or model.threshold
        new = candidate.decide(model_store.score(candidate, ids))
        old = rival.decide(model_store.score(rival, ids))
        record.figures = metrics.score(truth, new) if FACTOR in truth else None
        record.check_result = validation.compare(truth, new, old)


def adopt(record: TrainedModel) -> None:
    project = Project.objects.get(pk=record.project_id)
    if record.source == Source.SIMILARITY:
        Project.objects.filter(pk=project.pk).update(strategy=Strategy.WATCHERS)
        queue.clear(project)
        queue.request_refill(project=project)
    elif record.source == Source.MIXED and record.check_result != Check.WORSE:
        # The end of a guided path, which a retrain must not undo.
        current_model.pin(project=project, model=record)
    elif not project.model_pinned and _takes_over(record, project.model):
        current_model.use(project=project, model=record)


def _takes_over(new: TrainedModel, current: TrainedModel | None) -> bool:
    """A retrain need only be no worse. An experiment, or a rival on the same labels, has to be better."""
    is_rival = current and current.labels_through == new.labels_through and current.method != new.method
    if new.source == Source.ADAPTED and (new.method == schedule.MAIN_METHOD or not is_rival):
        return new.check_result != Check.WORSE
    return new.check_result == Check.BETTER
