"""The refill job: refit the quick learner, rank the pool, and make the queue match."""

import random
from collections.abc import Sequence
from operator import attrgetter

import numpy as np
from django.db.models import F, Q

from annotator.db.locks import lock_project
from annotator.db.queries import compiled, updating
from annotator.models import Project, QueueItem, Strategy, TrainedModel
from annotator.services.jobs.payloads import RefillResult
from annotator.services.jobs.runner import Run
from annotator.services.labelling import picking, predictions, queue
from annotator.services.learning import model_store, schedule
from annotator.services.learning.pool import Pool, pool_for
from annotator.services.results import consensus
from extractor import quick, selection
from extractor.progress import portion
from extractor.sentences import FACTOR, LABELS

QUICK_LABELS = 2000
RANK_SLACK = 10  # A held pick turns stale once it ranks this far behind all that are held.
_CHOSEN_BY = ("strategy", "scope", "suggestion_source", "compared_source")
_chosen_by = attrgetter(*_CHOSEN_BY)

_rerank = compiled(lambda pk, rank: updating(QueueItem.objects.filter(pk=pk), rank=rank, is_stale=False))


def refill(run: Run[None, RefillResult]) -> None:
    project = run.project
    rng = random.Random()
    is_watchers = project.strategy == Strategy.WATCHERS
    pool = pool_for(project, _ranking_model(project))
    pool.drop_answered()
    length = queue.spare_picks(project) + queue.items(project).filter(~queue.is_free()).count()
    must_grow_first = len(pool.passed()) < length or is_watchers
    if must_grow_first:
        wanted = pool.size.per_refit if pool.candidates else pool.size.at_first
        pool.grow(wanted, portion(run.progress, 0, 0.9))

    percent = picking.random_percent(project)
    at_random = _random_share(project, min(length, len(pool.candidates)) * percent // 100, rng)
    irreplaceable = queue.items(project).exclude(queue.REPLACEABLE).values_list("digest", flat=True)
    taken = {pick.digest for pick in at_random} | set(irreplaceable)
    passed = pool.passed()
    ids = [pk for pk, candidate in passed.items() if candidate.digest not in taken]
    chosen = predictions.with_suggestions(project, _choose(pool, ids, length - len(at_random), rng))

    with run.writing():
        lock_project(project)
        if Project.objects.filter(pk=project.pk).values_list(*_CHOSEN_BY).get() == _chosen_by(project):
            _replace(project, picking.mix(chosen, at_random, percent, rng))
        run.finish(
            RefillResult(
                strategy=project.strategy, pool=len(pool.candidates), passed=len(passed), queued=len(chosen)
            )
        )
    if not must_grow_first:  # After the queue is written, so that nobody waits for it.
        pool.grow(pool.size.per_refit)


def _ranking_model(project: Project) -> TrainedModel:
    if project.strategy == Strategy.WATCHERS and (similarity := model_store.similarity_model(project)):
        return similarity
    return model_store.require_usable(project.model)


def _random_share(project: Project, count: int, rng: random.Random) -> list[queue.Pick]:
    """Drawn from the whole corpus, before any filter. Those that people hold already keep their places."""
    held = queue.items(project).filter(~queue.is_free())
    kept = held.filter(queue.REPLACEABLE, strategy=Strategy.VALIDATION, is_stale=False).order_by("rank")
    picks = [queue.Pick(*pair) for pair in kept.values_list("sentence", "digest")[:count]]
    staying = queue.items(project).filter(~queue.is_free() | ~queue.REPLACEABLE)
    return picks + picking.draw(project, count - len(picks), rng, unless=queue.is_queued(staying))


def _choose(pool: Pool, ids: list[int], count: int, rng: random.Random) -> list[queue.Pick]:
    project, record = pool.project, pool.record
    candidates = [pool.candidates[pk] for pk in ids]
    sentences = [candidate.row for candidate in candidates]
    scores = pool.scores(ids)
    if record.source == TrainedModel.Source.SIMILARITY:  # Resembling the survey is no suggestion of a label.
        suggestions = [""] * len(ids)
    else:
        recent = consensus.recent_training_rows(project, after=record.labels_through, limit=QUICK_LABELS)
        scores = quick.correct(list(recent.values()), pool.scores(list(recent)), sentences, scores)
        suggestions = model_store.load(record).decide(scores)

    strategies = [project.strategy] * len(ids)
    if project.strategy == Strategy.DISAGREE:
        disputed = _disagreements(project, ids, suggestions, scores)
        # Once those run out, the model's own doubts are the next best.
        rest: list[int] = []
        if len(disputed) < count:
            rest = selection.teach(sentences, scores, count, rng.getrandbits(31)).tolist()
        order = np.array(list(dict.fromkeys([*disputed, *rest])), int)
        for row in set(rest) - set(disputed):
            strategies[row] = Strategy.TEACH
    elif project.strategy == Strategy.TEACH:
        order = selection.teach(sentences, scores, count, rng.getrandbits(31))
    elif project.strategy in (Strategy.LIKELY, Strategy.WATCHERS):
        order = selection.most_likely(scores)
    elif project.strategy == Strategy.DOCUMENT:
        order = np.argsort(ids)
    else:  # The pool was drawn at random.
        order = np.arange(len(ids))
    return [
        queue.Pick(ids[row], candidates[row].digest, strategies[row], suggestions[row], record.pk)
        for row in order[:count]
    ]


def _disagreements(project: Project, ids: list[int], ours: Sequence[str], scores: np.ndarray) -> list[int]:
    """The rows where the compared source differs. Those about a factor come first, and then where both are surest."""
    theirs = predictions.by_sentence(project, project.compared_source, ids)
    priorities = {}
    for row, pk in enumerate(ids):
        if pk in theirs and (other := theirs[pk]).label != ours[row]:
            our_doubt = 1 - scores[row, LABELS.index(other.label)]
            their_confidence = 1 if other.score is None else other.score
            priorities[row] = (FACTOR in (other.label, ours[row]), our_doubt * their_confidence)
    return sorted(priorities, key=priorities.__getitem__, reverse=True)


def _replace(project: Project, picks: list[queue.Pick]) -> None:
    """What people hold is never taken from them: it gets its new rank, or is marked for them to trade in."""
    waiting = queue.items(project)
    waiting.filter(queue.REPLACEABLE, queue.is_free()).delete()
    # Checks, and those put off, move up, so that their turn comes.
    waiting.filter(Q(is_deferred=True) | queue.IS_CHECK).update(rank=F("rank") - schedule.REFIT_LABELS)
    ranked = {pick.sentence_id: (rank, pick) for rank, pick in enumerate(picks)}
    fields = ("id", "sentence", "strategy", "model", "rank", "is_stale")
    held = list(waiting.filter(queue.REPLACEABLE, ~Q(holder=None)).values_list(*fields))
    stale = []
    for pk, sentence, strategy, model, old_rank, was_stale in held:
        rank, pick = ranked.pop(sentence, (len(picks), None))
        is_alike = pick is not None and (pick.strategy, pick.model_id) == (strategy, model)
        if not is_alike or rank > len(held) + RANK_SLACK:
            stale.append(pk)
        elif was_stale or rank != old_rank:
            _rerank(pk, rank)
    QueueItem.objects.filter(id__among=stale, is_stale=False).update(is_stale=True)
    queue.add(project, ranked.values())
    queue.remove_answered(project)  # Labelled while the pool was being ranked.
