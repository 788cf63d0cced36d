"""Pick sentences for the queue with no model, so that it never runs dry for want of a worker."""

import random
import time
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from annotator.db.locks import lock_project
from annotator.models import Import, Project, Strategy
from annotator.services.corpus import id_windows, sampling
from annotator.services.labelling import predictions, queue
from annotator.services.labelling.queue import Pick
from annotator.services.results import search

FALLBACK_PICKS = 100
MAX_SCANNED = 5000
RECENT_LABELS = 400
EXCESS_BY_CHANCE = 2  # Labels. The random share's places are random, so its count is never exact.
FROM_QUEUE = {Strategy.VALIDATION, *dict(Project.STRATEGIES)}
LARGE_CORPUS = 100_000
BACKOFF_SECONDS = 1  # For each LARGE_CORPUS of sentences.
# By project id: what was last searched in vain, and until when it is not searched again.
_empty_searches: dict[int, tuple[Any, float]] = {}


def draw(project: Project, count: int, rng: random.Random, *, unless: Q) -> list[Pick]:
    """Up to `count` unanswered sentences within the queue's scope, no two alike: at random, or else in order."""
    imports = Import.objects.filter(project=project).corpus()
    windows = list(id_windows.covering(imports))
    if project.strategy == Strategy.DOCUMENT:
        return _distinct(_first(2 * count, (_wanted(project, window, unless) for window in windows)), count)
    sampled = sampling.sample_ids(imports, 2 * count, rng)
    found = _wanted_among(project, sampled, windows, unless)
    if len(found) < count and len(sampled) < imports.sentence_total():  # They are rare, so scan for them.
        rotated = id_windows.starting_at(rng.choice(sampled or [0]), windows)
        rest = (_wanted(project, window, unless).exclude(id__among=sampled) for window in rotated)
        found += _first(MAX_SCANNED, rest)
    rng.shuffle(found)
    return _distinct(found, count)


def draw_predicted(project: Project, count: int, rng: random.Random, *, unless: Q) -> list[Pick]:
    """As `draw`, among the sentences that the compared source has predicted."""
    windows = list(id_windows.covering(Import.objects.filter(project=project).corpus()))
    sampled = predictions.sample_ids(project, LARGE_CORPUS if project.scope else MAX_SCANNED, rng)
    found = _wanted_among(project, sampled, windows, unless)
    rng.shuffle(found)
    return _distinct(found, count)


def _wanted(project: Project, window: range, unless: Q) -> Any:
    found = search.sentences(project, project.scope, window=window)
    return found.filter(~queue.is_answered(project), ~unless).values_list("id", "digest")


def _wanted_among(project: Project, ids: list[int], windows: list[range], unless: Q) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for window in windows if project.scope else [id_windows.EVERYTHING]:
        found += _wanted(project, window, unless).filter(id__among=[pk for pk in ids if pk in window])
    return found


def _distinct(found: Iterable[tuple[int, int]], count: int) -> list[Pick]:
    distinct: dict[int, Pick] = {}
    for pk, digest in found:
        distinct.setdefault(digest, Pick(pk, digest))
    return list(distinct.values())[:count]


def has_unanswered(project: Project, scope: search.Scope) -> bool:
    windows = id_windows.covering(Import.objects.filter(project=project).corpus())
    unanswered = ~queue.is_answered(project)
    return any(
        search.sentences(project, scope, window=window).filter(unanswered).exists() for window in windows
    )


def _first(count: int, queries: Iterable[Any]) -> list[Any]:
    found: list[Any] = []
    for query in queries:
        found += query[: count - len(found)]
        if len(found) == count:
            break
    return found


def random_percent(project: Project) -> int:
    """The project's, or less where recent labels have had more.

    Random cards outlast the chosen ones in people's decks, so a large team would come to half as many again.
    """
    if project.is_narrowed:
        return 0
    recent = project.label_set.order_by("-id").values_list("strategy", flat=True)[:RECENT_LABELS]
    queued = [each for each in recent if each in FROM_QUEUE]
    expected = len(queued) * project.random_percent // 100
    excess = queued.count(Strategy.VALIDATION) - expected - EXCESS_BY_CHANCE
    return max(1, project.random_percent - max(0, excess))


def mix(chosen: Sequence[Pick], at_random: Sequence[Pick], percent: int, rng: random.Random) -> list[Pick]:
    """Spread the random share evenly through the chosen ones, in places that a person cannot predict."""
    step = (100 - percent) / max(1, percent)
    placed = [(place + 0.5, pick) for place, pick in enumerate(chosen)]
    for place, pick in enumerate(at_random):
        validation = Pick(pick.sentence_id, pick.digest, Strategy.VALIDATION)
        placed.append(((place + rng.random()) * step, validation))
    return [pick for _, pick in sorted(placed, key=lambda pair: pair[0])]


def fill_without_model(project: Project) -> int:
    """What the web process can do by itself, at once, while the worker is busy or away."""
    rng = random.Random()
    total = Import.objects.filter(project=project).corpus().sentence_total()
    searched = (project.scope, total)
    searched_in_vain, until = _empty_searches.get(project.pk, (None, 0))
    if searched_in_vain == searched and time.monotonic() < until:
        return 0
    picks = draw(project, FALLBACK_PICKS, rng, unless=queue.is_queued(queue.items(project)))
    if not picks:
        if total > LARGE_CORPUS:  # Idle screens keep asking, and each fruitless search is a scan.
            _empty_searches[project.pk] = searched, time.monotonic() + BACKOFF_SECONDS * total / LARGE_CORPUS
        return 0
    if project.strategy == Strategy.DOCUMENT:
        picks = [pick._replace(strategy=Strategy.DOCUMENT) for pick in picks]
    percent = random_percent(project)
    share = len(picks) * percent // 100
    mixed = mix(predictions.with_suggestions(project, picks[share:]), picks[:share], percent, rng)
    with transaction.atomic():
        lock_project(project)
        queue.add(project, enumerate(mixed, start=queue.last_rank(project) + 1))
        queue.remove_answered(project)
    return len(picks)
