"""The jobs that measure: the models on the validation labels, and which labels look wrong."""

import numpy as np

from annotator.models import Project, TrainedModel
from annotator.services.corpus import sampling
from annotator.services.jobs.payloads import AssessResult, Dispute, DisputesResult, ModelFigures
from annotator.services.jobs.runner import Run
from annotator.services.learning import aims, assessment, current_model, model_store, schedule, starters
from annotator.services.learning.validation_set import ValidationSet
from annotator.services.results import blindness, consensus
from extractor import validation
from extractor.errors import InputError
from extractor.models.decision import decide
from extractor.progress import Progress, nth_portion, portion

MAX_DISPUTES = 200


def assess(run: Run[None, AssessResult]) -> None:
    project = run.project
    # Before the labels are read, so that one which arrives meanwhile makes the result out of date.
    inputs, labels_through = assessment.inputs_digest(project), schedule.newest_label(project)
    labels = consensus.split_labels(project)
    held_out = ValidationSet(project, labels.validation)
    in_use, aim = model_store.require_usable(project.model), aims.aim_of(project)
    scores = _score_models(project, held_out, portion(run.progress, 0, 0.5))
    curve = validation.learning_curve(
        list(labels.training.values()),
        list(labels.validation.values()),
        starter=starters.load(project),
        progress=portion(run.progress, 0.5, 1),
    )
    suited = {
        record: held_out.threshold_for(aim, found, record.threshold) for record, found in scores.items()
    }
    # A bare number holds for the model in use alone. The paired tests leave it aside, to be fair to that model.
    threshold = suited[in_use] if aim else project.threshold_for(in_use)
    said = {record: decide(found, suited[record]) for record, found in scores.items()}
    models = [
        ModelFigures(
            model=record.number,
            threshold=cut,
            figures=held_out.figures(scores[record], cut),
            against_model_in_use=validation.compare(held_out.truth, said[record], said[in_use]),
        )
        for record, cut in (suited | {in_use: threshold}).items()
    ]
    result = AssessResult(
        model=in_use.number,
        threshold=threshold,
        aim=project.aim,
        aim_value=project.aim_value,
        inputs=inputs,
        labels_through=labels_through,
        training_labels=len(labels.training),
        validation_labels=len(labels.validation),
        validation_factors=int(held_out.is_factor.sum()),
        filtered_factors=int((held_out.is_factor & ~held_out.passes).sum()),
        has_enough_labels=bool(held_out.is_enough),
        learning_curve=curve,
        precision_recall=held_out.curve(scores[in_use], in_use.threshold, threshold),
        models=models,
    )
    with run.writing():
        current_model.lock_choice(project)
        if aim and (project.model, aims.aim_of(project)) == (in_use, aim):
            current_model.set_threshold(
                project=project, model=in_use, threshold=threshold if held_out.is_enough else None
            )
        run.finish(result)


def _score_models(
    project: Project, held_out: ValidationSet, progress: Progress
) -> dict[TrainedModel, np.ndarray]:
    records, scores = assessment.compared_models(project), {}
    for done, record in enumerate(records):
        try:
            scores[record] = held_out.score(record, nth_portion(progress, done, len(records)))
        except InputError:  # Pruned meanwhile, or an encoder that this worker cannot open.
            if record == project.model:
                raise
    return scores


def find_disputes(run: Run[None, DisputesResult]) -> None:
    """Validation labels come first: a slip there distorts every figure, and every choice of a model."""
    closed = consensus.for_project(run.project).ruled | blindness.awaiting_ids(run.project)
    labels = consensus.split_labels(run.project)
    labelled = labels.training | labels.validation
    ids = list(labelled)
    disputed = validation.disputed(
        list(labelled.values()),
        starter=starters.load(run.project),
        seed=sampling.new_seed(),
        progress=run.progress,
    )
    disputes: list[Dispute] = [
        {
            "sentence": ids[row],
            "label": labelled[ids[row]].label,
            "suggestion": label,
            "confidence": confidence,
            "is_validation": ids[row] in labels.validation,
        }
        for row, label, confidence in disputed
        if ids[row] not in closed
    ]
    disputes.sort(key=lambda dispute: not dispute["is_validation"])
    run.finish(
        DisputesResult(
            checked=len(ids),
            validation_checked=len(labels.validation),
            disputes=disputes[:MAX_DISPUTES],
            unlisted=len(disputes[MAX_DISPUTES:]),
        )
    )
