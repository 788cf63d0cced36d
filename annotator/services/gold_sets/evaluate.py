"""Score a model against a gold set."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.models import Evaluation, GoldSet, Job, TrainedModel, User
from annotator.services.corpus import rows
from annotator.services.gold_sets.files import read_gold_rows, require_not_withdrawn
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import EvaluateParams, EvaluateResult, GoldFigures
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store
from extractor import metrics
from extractor.gold import SPLITS


def start_evaluation(*, gold_set: GoldSet, model: TrainedModel, user: User) -> Job:
    require_not_withdrawn(gold_set)
    params = EvaluateParams(gold_set_id=gold_set.pk, model_id=model_store.require_usable(model).pk)
    return runner.submit(gold_set.project, Job.Kind.EVALUATE, params, user=user)


class _Prediction(NamedTuple):
    split: str
    label: str
    predicted: str
    was_trained_on: bool


def evaluate(run: Run[EvaluateParams, EvaluateResult]) -> None:
    gold_set = run.project.goldset_set.get(pk=run.params["gold_set_id"])
    record = model_store.require_usable(run.project.trainedmodel_set.get(pk=run.params["model_id"]))
    model = model_store.load(record)
    gold_rows = read_gold_rows(gold_set)
    ids = [row["id"] for row in gold_rows]
    digests = rows.digests(ids)
    trained_on = set(model_store.training_digests(record).values())
    predicted = model.decide(model_store.score(model, ids, run.progress))
    predictions = [
        _Prediction(row["split"], row["label"], label, digests[row["id"]] in trained_on)
        for row, label in zip(gold_rows, predicted, strict=True)
    ]

    figures = {"all": _figures(predictions)}
    for split in SPLITS:
        figures[split] = _figures([each for each in predictions if each.split == split])
    result = EvaluateResult(figures=figures, threshold=model.threshold)
    with run.writing():
        Evaluation.objects.update_or_create(gold_set=gold_set, model=record, defaults=result)
        run.finish(result)


def _figures(predictions: Sequence[_Prediction]) -> GoldFigures:
    unseen = [each for each in predictions if not each.was_trained_on]
    return {**_score(predictions), "trained_on": len(predictions) - len(unseen), "unseen": _score(unseen)}


def _score(predictions: Sequence[_Prediction]) -> metrics.Metrics:
    return metrics.score([each.label for each in predictions], [each.predicted for each in predictions])
