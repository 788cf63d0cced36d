"""The job that builds the search index of a large import. Until it has, that import is searched by a scan."""

from collections.abc import Iterator
from typing import Any

from django.db.models.functions import Coalesce

from annotator.models import Import, SearchSlice, Sentence, Shard
from annotator.selectors.text_search import SHARD_IDS
from annotator.services import bulk, shards
from annotator.services.jobs import Run
from extractor.text import signatures

WORTH_INDEXING = 20_000  # Sentences. Fewer are scanned in a few milliseconds.


def index(run: Run) -> None:
    wanted = Import.objects.corpus().filter(pk=run.job.params["import_id"], is_indexed=False)

    def plan() -> Iterator[dict[str, Any]]:
        for source in wanted:
            source.searchslice_set.all().delete()
            for start in range(source.first_sentence_id, source.last_sentence_id + 1, SHARD_IDS):
                yield {"start": start}

    shards.split(run, Shard.Step.INDEX, plan)
    shards.see_through(run, Shard.Step.INDEX, run.progress)
    with run.writing():
        wanted.update(is_indexed=True)
        run.finish()


def index_shard(attempt: shards.ShardRun) -> None:
    source, start = attempt.job.params["import_id"], attempt.params["start"]
    sentences = Sentence.objects.filter(imported_in=source, id__gte=start, id__lt=start + SHARD_IDS)
    found = dict(sentences.values_list("id", Coalesce("folded", "text")))
    bitmaps = found and signatures.slices(list(found.values()), [pk - start for pk in found], SHARD_IDS)
    with attempt.writing():
        rows = ((source, bit, start, bitmap) for bit, bitmap in enumerate(bitmaps))
        bulk.insert(SearchSlice, ("imported_in", "bit", "first_id", "bitmap"), rows)
        attempt.finish()
