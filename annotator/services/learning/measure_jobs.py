"""The jobs that measure: progress on the validation labels, and which labels look wrong."""

from annotator.services.corpus import sampling, token_cache
from annotator.services.jobs.payloads import AssessResult, Dispute, DisputesResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store
from annotator.services.results import blindness, consensus
from extractor import validation
from extractor.progress import portion
from extractor.starter import load_starter

MAX_DISPUTES = 200


def assess(run: Run[None, AssessResult]) -> None:
    labels = consensus.split_labels(run.project)
    held_out = list(labels.validation.values())
    record = model_store.require_usable(run.project.model)
    scores = model_store.score(
        model_store.load(record), list(labels.validation), portion(run.progress, 0, 0.2)
    )
    with token_cache.using(load_starter().analyser, labels.training | labels.validation):
        curve = validation.learning_curve(
            list(labels.training.values()), held_out, progress=portion(run.progress, 0.2, 1)
        )
    result = AssessResult(
        model=record.number,
        training_labels=len(labels.training),
        validation_labels=len(held_out),
        learning_curve=curve,
        precision_recall=validation.precision_recall([str(row.label) for row in held_out], scores[:, 0]),
    )
    run.finish(result)


def find_disputes(run: Run[None, DisputesResult]) -> None:
    """Validation labels are left alone: correcting only those that a model disputes would flatter the models."""
    closed = consensus.for_project(run.project).ruled | blindness.awaiting_ids(run.project)
    labelled = consensus.split_labels(run.project).training
    ids = list(labelled)
    with token_cache.using(load_starter().analyser, labelled):
        disputed = validation.disputed(
            list(labelled.values()), seed=sampling.new_seed(), progress=run.progress
        )
    disputes: list[Dispute] = [
        {
            "sentence": ids[row],
            "label": labelled[ids[row]].label,
            "suggestion": label,
            "confidence": confidence,
        }
        for row, label, confidence in disputed
        if ids[row] not in closed
    ]
    run.finish({"checked": len(ids), "disputes": disputes[:MAX_DISPUTES]})
