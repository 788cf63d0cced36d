"""The search index of a large import: building it, and narrowing a search with it. Other imports are scanned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import TypedDict

import numpy as np
from django.db.models import Q
from django.db.models.functions import Coalesce

from annotator.db import bulk
from annotator.db.lookups import HasText
from annotator.models import Import, SearchSlice, Sentence, Shard
from annotator.services.jobs import shards
from annotator.services.jobs.payloads import ImportParams
from annotator.services.jobs.runner import Run
from extractor.text import query, signatures

MIN_SENTENCES = 20_000  # Fewer are scanned in a few milliseconds.
SHARD_IDS = 32_768
MAX_BITS = 8  # More would rule out little more.
MAX_CANDIDATE_SHARE = 0.08  # A word that is commoner than this is met soon enough by reading from the start.


class IndexShard(TypedDict):
    start: int  # The first sentence id.


def text_filter(typed: str) -> Q:
    """For sentences: it matches the query, whatever the width and the case."""

    def meets(term: query.Term) -> Q:
        holds = Q(HasText(Coalesce("folded", "text"), term.folded))
        return ~holds if term.is_excluded else holds

    return reduce(and_, (reduce(or_, map(meets, clause)) for clause in query.parse(typed)), Q())


def candidate_ids(imports: Sequence[Import], window: range, typed: str) -> np.ndarray | None:
    """Those of every sentence of the window that matches the query, and few others. None where a scan is better."""
    clauses = _telling_clauses(typed)
    bits = {bit for clause in clauses for word in clause for bit in word}
    indexed = [source for source in imports if source.is_indexed]
    if not bits or not indexed:
        return None
    slices = SearchSlice.objects.filter(
        imported_in__in=indexed, bit__in=bits, first_id__gt=window.start - SHARD_IDS, first_id__lt=window.stop
    )
    by_shard = defaultdict[tuple[int, int], dict[int, bytes]](dict)
    for first_id, import_id, bit, bitmap in slices.values_list("first_id", "imported_in", "bit", "bitmap"):
        by_shard[first_id, import_id][bit] = bytes(bitmap)
    candidates = [
        signatures.candidates(clauses, bitmaps) + first_id for (first_id, _), bitmaps in by_shard.items()
    ]
    covered = min(len(by_shard) * SHARD_IDS, sum(source.sentence_count for source in indexed))
    if sum(len(ids) for ids in candidates) > MAX_CANDIDATE_SHARE * covered:
        return None
    unindexed = [
        np.arange(max(source.first_sentence_id, window.start), min(source.last_sentence_id + 1, window.stop))
        for source in imports
        if source.sentence_count and not source.is_indexed
    ]
    if 2 * sum(len(ids) for ids in unindexed) >= covered:
        return None
    return np.concatenate([*candidates, *unindexed])


def _telling_clauses(typed: str) -> list[list[list[int]]]:
    """The bits of each word of each clause. An excluded word, or a single character, rules nothing out."""
    clauses = [
        [[] if term.is_excluded else signatures.bits_of(term.folded)[:MAX_BITS] for term in clause]
        for clause in query.parse(typed)
    ]
    return [clause for clause in clauses if all(clause)]


def build_index(run: Run[ImportParams, None]) -> None:
    wanted = Import.objects.corpus().filter(pk=run.params["import_id"], is_indexed=False)

    def plan() -> Iterator[IndexShard]:
        for source in wanted:
            source.searchslice_set.all().delete()
            for start in range(source.first_sentence_id, source.last_sentence_id + 1, SHARD_IDS):
                yield {"start": start}

    shards.split(run, Shard.Step.INDEX, plan)
    shards.run_all(run, Shard.Step.INDEX, run.progress)
    with run.writing():
        wanted.update(is_indexed=True)
        run.finish()


def index_shard(attempt: shards.ShardRun[IndexShard, None]) -> None:
    import_id, start = attempt.job.params["import_id"], attempt.params["start"]
    sentences = Sentence.objects.filter(imported_in=import_id, id__gte=start, id__lt=start + SHARD_IDS)
    texts = dict(sentences.values_list("id", Coalesce("folded", "text")))
    offsets = [pk - start for pk in texts]
    bitmaps = signatures.slices(list(texts.values()), offsets, SHARD_IDS) if texts else []
    with attempt.writing():
        rows = ((import_id, bit, start, bitmap) for bit, bitmap in enumerate(bitmaps))
        bulk.insert(SearchSlice, ("imported_in", "bit", "first_id", "bitmap"), rows)
        attempt.finish()
