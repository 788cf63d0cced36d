"""Narrow a substring search with the index, where that is quicker than a scan."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from annotator.models import Import, SearchSlice
from extractor.text import signatures
from extractor.text.identity import fold

SHARD_IDS = 32_768
MOST_BITS = 8  # More would rule out little more.
USEFUL_SHARE = 0.08  # A word that is commoner than this is met soon enough by reading from the start.


def within(imports: Sequence[Import], window: range, words: str) -> Q:
    """A condition that every sentence of these imports, in the window, which holds the words meets, and few others do."""
    bits = signatures.bits_of(fold(words))[:MOST_BITS]
    indexed = [source for source in imports if source.is_indexed and bits]
    shards = defaultdict(list)
    for first_id, bitmap, source in SearchSlice.objects.filter(
        imported_in__in=indexed, bit__in=bits, first_id__gt=window.start - SHARD_IDS, first_id__lt=window.stop
    ).values_list("first_id", "bitmap", "imported_in"):
        shards[first_id, source].append(bytes(bitmap))
    found = [signatures.candidates(bitmaps) + first_id for (first_id, _), bitmaps in shards.items()]
    useful = USEFUL_SHARE * min(len(shards) * SHARD_IDS, sum(source.sentence_count for source in indexed))
    if not indexed or sum(map(len, found)) > useful:
        return Q()
    scanned = [source.pk for source in imports if not source.is_indexed]
    return Q(id__among=[pk for ids in found for pk in ids.tolist()]) | Q(imported_in__in=scanned)
