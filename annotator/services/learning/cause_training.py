"""The job that adapts the cause model to confirmed causes, and tests it against the one in use."""

import time

from annotator.models import AuditItem, Confirmation, Project, TrainedModel
from annotator.services.corpus import rows, sampling
from annotator.services.jobs.payloads import TrainParams, TrainResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import cause_models, cause_reading, model_store, promotion
from annotator.services.results import causes, consensus
from extractor.causes.adapting import adapt_causes
from extractor.causes.comparing import compare
from extractor.causes.metrics import score_causes
from extractor.causes.model import CauseModel
from extractor.progress import portion
from extractor.sentences import FACTOR, Cause

METHOD = "causes"
HELD_OUT_ONE_IN = 5
TRAINED = 0.9  # Where the progress bar then stands.


def train(run: Run[TrainParams, TrainResult]) -> None:
    started, project, seed = time.monotonic(), run.project, sampling.new_seed()
    training, held_out = _split(project, run.params["through"])
    nearby = rows.with_neighbours(list(training), 1)
    for pk, known in training.items():
        nearby[pk].causes = known
    model = adapt_causes(nearby.values(), seed=seed, progress=portion(run.progress, 0, TRAINED))
    record = TrainedModel(
        project=project,
        user=run.job.user,
        method=METHOD,
        source=TrainedModel.Source.CAUSES,
        seed=seed,
        threshold=0,
        trained_on=len(training),
        seconds=time.monotonic() - started,
    )
    rival = Project.objects.get(pk=project.pk).cause_model
    _check(record, model, rival, held_out)
    with model_store.saving(record, model, list(training), list(nearby), run.job), run.writing():
        model_store.register(record)
        _settle(record, rival)
        run.finish({"model": record.pk})
    model_store.prune(project)


def _split(
    project: Project, through: int
) -> tuple[dict[int, tuple[Cause, ...]], dict[int, tuple[Cause, ...]]]:
    """The causes to learn from, and those to test on. Its digest puts a text on the same side every time."""
    confirmed = causes.confirmed(Confirmation.objects.counted(project).filter(id__lte=through))
    labels = consensus.for_project(project)
    audited = set(AuditItem.objects.reserved(project).values_list("digest", flat=True))
    training, held_out = {}, {}
    for pk, digest in sorted(rows.digests(list(confirmed)).items()):
        if labels.agreed.get(pk) != FACTOR:
            continue
        if digest // 100 % HELD_OUT_ONE_IN == 0:  # The last two digits choose who gets a second label.
            held_out[pk] = causes.from_rows(confirmed[pk])
        elif digest not in audited:
            training[pk] = causes.from_rows(confirmed[pk])
    return training, held_out


def _check(
    record: TrainedModel,
    model: CauseModel,
    rival: TrainedModel | None,
    held_out: dict[int, tuple[Cause, ...]],
) -> None:
    known = list(held_out.values())
    new, old = (
        [reading.causes for reading in cause_reading.read(each, held_out)]
        for each in (model, cause_reading.load(rival))
    )
    record.compared_with = rival.number if rival else None
    record.figures, record.rival_figures = score_causes(known, new), score_causes(known, old)
    record.check_result = TrainedModel.Check(compare(known, new, old))


def _settle(record: TrainedModel, rival: TrainedModel | None) -> None:
    """Under the project's lock. It is always the next version of the one in use, so it need only be no worse."""
    project = Project.objects.get(pk=record.project_id)
    obstacle = promotion.obstacle(
        record, is_pinned=project.cause_model_pinned, has_same_rival=project.cause_model == rival
    )
    record.outcome = obstacle or TrainedModel.Outcome.TOOK_OVER
    record.save(update_fields=["outcome"])
    if not obstacle:
        cause_models.use(project=project, model=record)
