"""The jobs that measure: progress on the validation labels, doubtful labels, and a model against a gold set."""

from collections.abc import Sequence
from typing import Any

from annotator.models import Evaluation
from annotator.selectors import blindness, consensus, rows
from annotator.services import gold_files, learning, model_store, tokens
from annotator.services.jobs import Run
from extractor import metrics, validation
from extractor.gold import SPLITS
from extractor.progress import portion
from extractor.starter import load_starter

MAX_DISPUTES = 200


def assess(run: Run) -> None:
    labels = consensus.split(run.project)
    held_out = list(labels.validation.values())
    record = model_store.usable(run.project.model)
    scores = model_store.score(
        model_store.load(record), list(labels.validation), portion(run.progress, 0, 0.2)
    )
    with tokens.kept(load_starter().analyser, labels.training | labels.validation):
        curve = validation.learning_curve(
            list(labels.training.values()), held_out, progress=portion(run.progress, 0.2, 1)
        )
    run.finish(
        model=record.number,
        training_labels=len(labels.training),
        validation_labels=len(held_out),
        learning_curve=curve,
        precision_recall=validation.precision_recall([str(row.label) for row in held_out], scores[:, 0]),
    )


def find_disputes(run: Run) -> None:
    """Validation labels are left alone: correcting only those that a model disputes would flatter the models."""
    closed = consensus.of(run.project).ruled | blindness.awaited(run.project)
    labelled = consensus.split(run.project).training
    ids = list(labelled)
    with tokens.kept(load_starter().analyser, labelled):
        disputed = validation.disputed(
            list(labelled.values()), seed=learning.new_seed(), progress=run.progress
        )
    disputes = [
        {
            "sentence": ids[row],
            "label": labelled[ids[row]].label,
            "suggestion": label,
            "confidence": confidence,
        }
        for row, label, confidence in disputed
        if ids[row] not in closed
    ]
    run.finish(checked=len(ids), disputes=disputes[:MAX_DISPUTES])


def evaluate(run: Run) -> None:
    gold = run.project.goldset_set.get(pk=run.job.params["gold_set_id"])
    record = model_store.usable(run.project.trainedmodel_set.get(pk=run.job.params["model_id"]))
    model, frozen = model_store.load(record), list(gold_files.read_rows(gold))
    ids = [row["id"] for row in frozen]
    digests, seen = rows.digests(ids), set(model_store.inputs(record).values())
    for row, label in zip(frozen, model.decide(model_store.score(model, ids, run.progress)), strict=True):
        row |= {"predicted": label, "was_trained_on": digests[row["id"]] in seen}

    parts = {"all": frozen} | {split: [row for row in frozen if row["split"] == split] for split in SPLITS}
    figures = {}
    for name, part in parts.items():
        unseen = [row for row in part if not row["was_trained_on"]]
        figures[name] = _score(part) | {"trained_on": len(part) - len(unseen), "unseen": _score(unseen)}
    with run.writing():
        found = {"figures": figures, "threshold": model.threshold}
        Evaluation.objects.update_or_create(gold_set=gold, model=record, defaults=found)
        run.finish(**found)


def _score(part: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return metrics.score([row["label"] for row in part], [row["predicted"] for row in part])
