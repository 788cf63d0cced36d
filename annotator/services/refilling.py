"""The refill job: score a bounded, fresh pool of sentences, and queue the best of it."""

import itertools
import random

from annotator.models import Project, Strategy, TrainedModel
from annotator.selectors import language, rows
from annotator.services import model_store, queue
from annotator.services.jobs import Run
from extractor import selection
from extractor.progress import portion
from extractor.rules import filters

QUEUE_LENGTH = 400
POOL = {Strategy.UNCERTAIN: 4000, Strategy.WATCHERS: 20_000, Strategy.RANDOM: QUEUE_LENGTH}


def refill(run: Run) -> None:
    project, rng = run.project, random.Random()
    record = _ranking_model(project)
    strategy = Strategy(project.strategy) if record else Strategy.RANDOM

    # The best of the last pool compete again. The random share is drawn from both alike, before any filter.
    waiting = (
        queue.items(project).filter(queue.is_free(), is_deferred=False).values_list("sentence", "digest")
    )
    pool = queue.draw(project, POOL[strategy], rng, with_waiting=True)
    share = min(QUEUE_LENGTH, len(pool)) * project.random_percent // 100
    at_random, pool = pool[:share], pool[share:]
    if strategy != Strategy.RANDOM:
        drawn = {pick.digest for pick in (*at_random, *pool)}
        pool += [queue.Pick(*row) for row in waiting if row[1] not in drawn]

    passed = _filter(run, pool)
    chosen = (_rank(run, record, strategy, passed) if record and passed else passed)[: QUEUE_LENGTH - share]
    with run.writing():
        queue.lock(project)
        queue.clear(project, mark_held=not run.job.params.get("top_up"))
        queue.add(project, queue.mix(chosen, at_random, project.random_percent, rng), record)
        queue.withdraw_settled(project)  # Labelled while the pool was being scored.
        run.finish(strategy=strategy, pool=len(pool), passed=len(passed), queued=len(chosen))


def _ranking_model(project: Project) -> TrainedModel | None:
    if project.strategy == Strategy.WATCHERS:
        return (
            project.trainedmodel_set.filter(source=TrainedModel.Source.SIMILARITY).order_by("number").last()
        )
    return project.model


def _filter(run: Run, pool: list[queue.Pick]) -> list[queue.Pick]:
    project = run.project
    found = rows.by_id([pick.sentence_id for pick in pool])
    kept = filters.passes(
        list(found.values()),
        language.analyser(project),
        clues=language.filter_clues(project),
        drop_short=project.short_filter,
    )
    passing = set(itertools.compress(found, kept))
    return [pick for pick in pool if pick.sentence_id in passing]


def _rank(run: Run, record: TrainedModel, strategy: Strategy, pool: list[queue.Pick]) -> list[queue.Pick]:
    model = model_store.load(record)
    scores = model_store.score(model, [pick.sentence_id for pick in pool], portion(run.progress, 0, 0.95))
    if strategy == Strategy.WATCHERS:  # Resembling the survey is no suggestion of a label.
        return [pool[row]._replace(strategy=strategy) for row in selection.most_likely(scores)]
    suggestions = model.decide(scores)
    order = selection.most_uncertain(scores) if strategy == Strategy.UNCERTAIN else range(len(pool))
    return [pool[row]._replace(strategy=strategy, suggestion=suggestions[row]) for row in order]
