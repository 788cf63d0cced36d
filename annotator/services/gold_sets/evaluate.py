"""Score a model against a gold set."""

from typing import Any

from annotator.models import Evaluation, GoldSet, Job, TrainedModel, User
from annotator.services.corpus import rows
from annotator.services.gold_sets.files import read_gold_rows, require_not_withdrawn
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import EvaluateParams, EvaluateResult, GoldFigures
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store
from extractor import metrics
from extractor.gold import SPLITS
from extractor.progress import Progress


def start_evaluation(*, gold_set: GoldSet, model: TrainedModel, user: User) -> Job:
    require_not_withdrawn(gold_set)
    params = EvaluateParams(gold_set_id=gold_set.pk, model_id=model_store.require_usable(model).pk)
    return runner.submit(gold_set.project, Job.Kind.EVALUATE, params, user=user)


def evaluate(run: Run[EvaluateParams, EvaluateResult]) -> None:
    """Each new model may shrink the rows that no model was trained on, so all the figures are worked out again."""
    gold_set = run.project.goldset_set.get(pk=run.params["gold_set_id"])
    gold_rows = read_gold_rows(gold_set)
    record = model_store.require_usable(run.project.trainedmodel_set.get(pk=run.params["model_id"]))
    asked = gold_set.evaluation_set.filter(model=record).first() or Evaluation(
        gold_set=gold_set, model=record
    )
    others = list(gold_set.evaluation_set.exclude(model=record).select_related("model"))
    for evaluation in [asked, *(old for old in others if not old.predictions and old.model.can_extract)]:
        _predict(evaluation, [row["id"] for row in gold_rows], run.progress)
    comparable = [evaluation for evaluation in [asked, *others] if evaluation.predictions]
    seen = {
        place
        for each in comparable
        for place, (_, was_trained_on) in enumerate(each.predictions)
        if was_trained_on
    }
    for evaluation in comparable:
        evaluation.figures = _figures(gold_rows, evaluation.predictions, seen)
    with run.writing():
        for evaluation in comparable:
            evaluation.save()
        run.finish(EvaluateResult(figures=asked.figures, threshold=asked.threshold))


def _predict(evaluation: Evaluation, ids: list[int], progress: Progress) -> None:
    model = model_store.load(evaluation.model)
    digests = rows.digests(ids)
    trained_on = set(model_store.training_digests(evaluation.model).values())
    predicted = model.decide(model_store.score(model, ids, progress))
    evaluation.threshold = model.threshold
    evaluation.predictions = [
        (label, digests[pk] in trained_on) for pk, label in zip(ids, predicted, strict=True)
    ]


def _figures(
    gold_rows: list[dict[str, Any]], predictions: list[tuple[str, bool]], seen: set[int]
) -> dict[str, GoldFigures]:
    def score(places: list[int]) -> metrics.Metrics:
        return metrics.score(
            [gold_rows[place]["label"] for place in places], [predictions[place][0] for place in places]
        )

    figures: dict[str, GoldFigures] = {}
    for split in ("all", *SPLITS):
        places = [place for place, row in enumerate(gold_rows) if split in ("all", row["split"])]
        figures[split] = {
            **score(places),
            "trained_on": sum(predictions[place][1] for place in places),
            "unseen": score([place for place in places if place not in seen]),
        }
    return figures
