"""The bounded, rotating pool of scored sentences that a worker chooses from.

It lives in the worker's memory, so that a refit scores only what is new. Losing it costs only time.
"""

import itertools
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q

from annotator.models import Import, Project, Sentence, Strategy, TrainedModel
from annotator.services.corpus import analysis, rows
from annotator.services.labelling import picking, queue
from annotator.services.learning import model_store
from extractor.progress import Progress, silent
from extractor.rules import filters
from extractor.sentences import Sentence as Row

KEPT_POOLS = 8


class PoolSize(NamedTuple):
    at_first: int
    per_refit: int
    at_most: int


SIZES = {
    Strategy.TEACH: PoolSize(1000, 250, 3000),
    Strategy.LIKELY: PoolSize(1000, 250, 3000),
    Strategy.DISAGREE: PoolSize(2000, 500, 3000),
    Strategy.WATCHERS: PoolSize(20_000, 10_000, 20_000),
    Strategy.RANDOM: PoolSize(300, 50, 600),
    Strategy.DOCUMENT: PoolSize(300, 300, 600),
}


class Candidate(NamedTuple):
    digest: int
    row: Row
    passes: bool


class Pool:
    def __init__(self, project: Project, record: TrainedModel) -> None:
        self.project = project
        self.record = record
        self.size = SIZES[Strategy(project.strategy)]
        self.candidates: dict[int, Candidate] = {}  # By sentence id, oldest first.
        self._scores: dict[int, np.ndarray] = {}

    def scores(self, ids: Sequence[int], progress: Progress = silent) -> np.ndarray:
        if new := [pk for pk in ids if pk not in self._scores]:
            scored = model_store.score(model_store.load(self.record), new, progress)
            self._scores.update(zip(new, scored, strict=True))
        return np.array([self._scores[pk] for pk in ids], np.float32).reshape(-1, 3)

    def passed(self) -> dict[int, Candidate]:
        """Those that the project's filters let through."""
        return {pk: candidate for pk, candidate in self.candidates.items() if candidate.passes}

    def drop_answered(self) -> None:
        unanswered = Sentence.objects.filter(~queue.is_answered(self.project), id__among=self.candidates)
        left = set(unanswered.values_list("id", flat=True))
        self.candidates = {pk: candidate for pk, candidate in self.candidates.items() if pk in left}

    def grow(self, count: int, progress: Progress = silent) -> None:
        """Add a fresh draw, and make room by dropping the oldest that are not in the queue."""
        project = self.project
        waiting = queue.items(project).filter(strategy=project.strategy, is_repeat=False, is_stale=False)
        queued = dict(waiting.values_list("sentence", "digest"))
        rng, is_known = random.Random(), Q(id__among=self.candidates)
        fresh = []
        if project.strategy == Strategy.DISAGREE:
            fresh = picking.draw_predicted(project, count, rng, unless=is_known)
        if len(fresh) < count:
            fresh += picking.draw(project, count - len(fresh), rng, unless=is_known)
        self._admit(queued | {pick.sentence_id: pick.digest for pick in fresh}, progress)

        spare = (pk for pk in list(self.candidates) if pk not in queued)
        for pk in itertools.islice(spare, max(0, len(self.candidates) - self.size.at_most)):
            del self.candidates[pk]
        if len(self._scores) > 4 * self.size.at_most + 4000:
            # Those of labelled sentences are worked out again.
            self._scores = {pk: self._scores[pk] for pk in self.candidates if pk in self._scores}

    def _admit(self, digests: dict[int, int], progress: Progress) -> None:
        project = self.project
        present = {candidate.digest for candidate in self.candidates.values()}
        # The first sentence of each new text.
        new = {digest: pk for pk, digest in reversed(digests.items()) if digest not in present}
        found = rows.by_id(list(reversed(new.values())))
        passes = filters.passes(
            list(found.values()),
            analysis.analyser(project),
            clues=analysis.filter_clues(project),
            drop_short=project.short_filter,
        )
        self.scores(list(itertools.compress(found, passes)), progress)
        for (pk, row), passed in zip(found.items(), passes, strict=True):
            self.candidates[pk] = Candidate(digests[pk], row, passed)


_pools: dict[int, tuple[Any, Pool]] = {}  # By project id, the least lately used first.


def pool_for(project: Project, record: TrainedModel) -> Pool:
    """The project's pool, or an empty one if anything that it was drawn or scored by has changed."""
    imports = list(Import.objects.filter(project=project).corpus().values_list("id", "sentence_count"))
    basis = (
        record.folder_name,
        project.strategy,
        project.compared_source,
        project.scope,
        project.short_filter,
        analysis.filter_clues(project),
        sorted(imports),
    )
    former_basis, pool = _pools.pop(project.pk, (None, None))
    if pool is None or former_basis != basis:
        pool = Pool(project, record)
    pool.project, pool.record = project, record
    _pools[project.pk] = (basis, pool)
    if len(_pools) > KEPT_POOLS:
        del _pools[next(iter(_pools))]
    return pool
