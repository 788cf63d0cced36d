"""The search index of a large import: building it, and narrowing a search with it. Other imports are scanned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypedDict

from django.db.models import Q
from django.db.models.functions import Coalesce

from annotator.db import bulk
from annotator.models import Import, SearchSlice, Sentence, Shard
from annotator.services.jobs import shards
from annotator.services.jobs.payloads import ImportParams
from annotator.services.jobs.runner import Run
from extractor.text import signatures
from extractor.text.identity import fold

MIN_SENTENCES = 20_000  # Fewer are scanned in a few milliseconds.
SHARD_IDS = 32_768
MAX_BITS = 8  # More would rule out little more.
MAX_CANDIDATE_SHARE = 0.08  # A word that is commoner than this is met soon enough by reading from the start.


class IndexShard(TypedDict):
    start: int  # The first sentence id.


def candidate_filter(imports: Sequence[Import], window: range, words: str) -> Q:
    """A condition that every sentence of the window which holds the words meets, and few others do."""
    bits = signatures.bits_of(fold(words))[:MAX_BITS]
    indexed = [source for source in imports if source.is_indexed]
    if not bits or not indexed:
        return Q()
    slices = SearchSlice.objects.filter(
        imported_in__in=indexed, bit__in=bits, first_id__gt=window.start - SHARD_IDS, first_id__lt=window.stop
    )
    by_shard = defaultdict(list)
    for first_id, bitmap, import_id in slices.values_list("first_id", "bitmap", "imported_in"):
        by_shard[first_id, import_id].append(bytes(bitmap))
    candidates = [signatures.candidates(bitmaps) + first_id for (first_id, _), bitmaps in by_shard.items()]
    covered = min(len(by_shard) * SHARD_IDS, sum(source.sentence_count for source in indexed))
    if sum(len(ids) for ids in candidates) > MAX_CANDIDATE_SHARE * covered:
        return Q()
    unindexed = [source.pk for source in imports if not source.is_indexed]
    return Q(id__among=[pk for ids in candidates for pk in ids.tolist()]) | Q(imported_in__in=unindexed)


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
