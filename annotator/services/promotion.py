"""Whether a new model takes over from the one in use."""

from annotator.models import Project, Strategy, TrainedModel
from annotator.selectors import rows
from annotator.services import learning, model_store, queue
from extractor import metrics, validation
from extractor.model import Model

Source, Check = TrainedModel.Source, TrainedModel.Check


def check(record: TrainedModel, model: Model, held_out: rows.Rows) -> None:
    """Give the record its figures, and the result of a paired test against the model in use."""
    record.check_result = Check.UNCHECKED
    current = Project.objects.get(pk=record.project_id).model
    if held_out and current:
        truth = [str(row.label) for row in held_out.values()]
        new, old = (
            m.decide(model_store.score(m, list(held_out))) for m in (model, model_store.load(current))
        )
        record.figures = metrics.score(truth, new)
        record.check_result = validation.compare(truth, new, old)


def adopt(record: TrainedModel) -> None:
    project = Project.objects.get(pk=record.project_id)
    if record.source == Source.SIMILARITY:
        Project.objects.filter(pk=project.pk).update(strategy=Strategy.WATCHERS)
        queue.clear(project)
        queue.refresh(project=project)
    elif record.source == Source.MIXED and record.check_result != Check.WORSE:
        learning.pin(
            project=project, model=record
        )  # The end of a guided path, which a retrain must not undo.
    elif not project.model_pinned and _takes_over(record, project.model):
        learning.use(project=project, model=record)


def _takes_over(new: TrainedModel, current: TrainedModel | None) -> bool:
    """A retrain that has seen more labels need only be no worse. A rival, or an experiment, has to be better."""
    is_retrain = new.source == Source.ADAPTED and (
        current is None or new.labels_through > current.labels_through
    )
    return new.check_result != Check.WORSE if is_retrain else new.check_result == Check.BETTER
