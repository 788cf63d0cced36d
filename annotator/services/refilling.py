"""The refill job: refit the quick learner, rank the pool, and make the queue match."""

import random

import numpy as np
from django.db.models import F, Q

from annotator.models import Project, QueueItem, Strategy, TrainedModel
from annotator.models.queries import compiled, updating
from annotator.selectors import consensus
from annotator.services import learning, model_store, pool, queue
from annotator.services.jobs import Run
from extractor import quick, selection
from extractor.progress import portion

SPARE_PICKS = 150
QUICK_LABELS = 2000
SLACK = 10

_rerank = compiled(lambda pk, rank: updating(QueueItem.objects.filter(pk=pk), rank=rank, is_stale=False))


def refill(run: Run) -> None:
    project, rng = run.project, random.Random()
    is_watchers = project.strategy == Strategy.WATCHERS
    record = (is_watchers and model_store.similarity(project)) or model_store.usable(project.model)
    candidates = pool.of(project, record)
    candidates.drop_settled()
    length = SPARE_PICKS + queue.items(project).filter(~queue.is_free()).count()
    is_short = sum(entry.passes for entry in candidates.entries.values()) < length
    if is_short or is_watchers:
        wanted = candidates.size.per_refit if candidates.entries else candidates.size.at_first
        candidates.grow(wanted, portion(run.progress, 0, 0.9))

    at_random = _random_share(project, min(length, len(candidates.entries)), rng)
    taken = {pick.digest for pick in at_random} | set(
        queue.items(project).exclude(queue.REPLACEABLE).values_list("digest", flat=True)
    )
    ids = [pk for pk, entry in candidates.entries.items() if entry.passes and entry.digest not in taken]
    chosen = _choose(candidates, ids, length - len(at_random), rng)
    with run.writing():
        queue.lock(project)
        wanted_now = Project.objects.filter(pk=project.pk).values_list("strategy", "scope").get()
        if wanted_now == (project.strategy, project.scope):
            _replace(project, queue.mix(project, chosen, at_random, rng))
        passed = sum(entry.passes for entry in candidates.entries.values())
        run.finish(strategy=project.strategy, pool=len(candidates.entries), passed=passed, queued=len(chosen))
    if not is_short and not is_watchers:  # After the queue is written, so that nobody waits for it.
        candidates.grow(candidates.size.per_refit)


def _random_share(project: Project, length: int, rng: random.Random) -> list[queue.Pick]:
    """Drawn from the whole corpus, before any filter. Those that people hold already keep their places."""
    count = queue.random_share(project, length)
    held = queue.items(project).filter(~queue.is_free())
    kept = held.filter(queue.REPLACEABLE, strategy=Strategy.VALIDATION, is_stale=False).order_by("rank")
    picks = [queue.Pick(*pair) for pair in kept.values_list("sentence", "digest")[:count]]
    staying = queue.items(project).filter(~queue.is_free() | ~queue.REPLACEABLE)
    return picks + queue.draw(project, count - len(picks), rng, unless=queue.is_queued(staying))


def _choose(candidates: pool.Pool, ids: list[int], count: int, rng: random.Random) -> list[queue.Pick]:
    project, record = candidates.project, candidates.record
    sentences, scores = [candidates.entries[pk].row for pk in ids], candidates.scores(ids)
    if record.source == TrainedModel.Source.SIMILARITY:  # Resembling the survey is no suggestion of a label.
        suggestions = [""] * len(ids)
    else:
        recent = consensus.recent(project, after=record.labels_through, limit=QUICK_LABELS)
        scores = quick.correct(list(recent.values()), candidates.scores(list(recent)), sentences, scores)
        suggestions = model_store.load(record).decide(scores)

    if project.strategy == Strategy.TEACH:
        order = selection.teach(sentences, scores, count, rng.getrandbits(31))
    elif project.strategy in (Strategy.LIKELY, Strategy.WATCHERS):
        order = selection.most_likely(scores)
    else:  # The pool was drawn at random, or in the documents' order.
        order = np.argsort(ids) if project.strategy == Strategy.DOCUMENT else np.arange(len(ids))
    return [
        queue.Pick(
            ids[row], candidates.entries[ids[row]].digest, project.strategy, suggestions[row], record.pk
        )
        for row in order[:count]
    ]


def _replace(project: Project, picks: list[queue.Pick]) -> None:
    """What people hold is never taken from them: it gets its new rank, or is marked for them to trade in."""
    waiting = queue.items(project)
    waiting.filter(queue.REPLACEABLE, queue.is_free()).delete()
    # Those put off move up, so that their turn comes.
    waiting.filter(is_deferred=True).update(rank=F("rank") - learning.REFIT_LABELS)
    ranked = {pick.sentence_id: (rank, pick) for rank, pick in enumerate(picks)}
    fields = ("id", "sentence", "strategy", "model", "rank", "is_stale")
    held = list(waiting.filter(queue.REPLACEABLE, ~Q(holder=None)).values_list(*fields))
    stale = []
    for pk, sentence, strategy, model, old_rank, was_stale in held:
        rank, pick = ranked.pop(sentence, (len(picks), None))
        is_alike = pick is not None and (pick.strategy, pick.model_id) == (strategy, model)
        if not is_alike or rank > len(held) + SLACK:
            stale.append(pk)
        elif was_stale or rank != old_rank:
            _rerank(pk, rank)
    QueueItem.objects.filter(id__among=stale, is_stale=False).update(is_stale=True)
    queue.add(project, ranked.values())
    queue.withdraw_settled(project)  # Labelled while the pool was being ranked.
