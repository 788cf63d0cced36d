"""The job that builds the search index of a large import. Until it has, that import is searched by a scan."""

from django.db.models.functions import Coalesce

from annotator.models import Import, SearchSlice, Sentence
from annotator.services import bulk
from annotator.services.jobs import Run
from extractor.text import signatures

WORTH_INDEXING = 20_000  # Sentences. Fewer are scanned in a few milliseconds.
SHARD_IDS = 32_768


def index(run: Run) -> None:
    for source in Import.objects.corpus().filter(pk=run.job.params["import_id"], is_indexed=False):
        source.searchslice_set.all().delete()
        starts = range(source.first_sentence_id, source.last_sentence_id + 1, SHARD_IDS)
        for done, start in enumerate(starts):
            shard = Sentence.objects.filter(imported_in=source, id__gte=start, id__lt=start + SHARD_IDS)
            if found := dict(shard.values_list("id", Coalesce("folded", "text"))):
                bitmaps = signatures.slices(list(found.values()), [pk - start for pk in found], SHARD_IDS)
                with run.writing():
                    rows = ((source.pk, bit, start, bitmap) for bit, bitmap in enumerate(bitmaps))
                    bulk.insert(SearchSlice, ("imported_in", "bit", "first_id", "bitmap"), rows)
            run.progress(done / len(starts))
        Import.objects.filter(pk=source.pk).update(is_indexed=True)
    run.finish()
