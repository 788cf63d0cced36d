"""Take erased sentences out of an extraction's scores and counts."""

import numpy as np
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from annotator.models import Extraction, Import, ScoreShard, Sentence


def recount(extraction: Extraction) -> None:
    sizes = dict(
        Import.objects.corpus().filter(pk__in=extraction.import_ids).values_list("id", "sentence_count")
    )
    gone = set(extraction.import_ids) - sizes.keys()
    extraction.scoreshard_set.filter(import_id__in=gone).delete()
    for import_id, size in sizes.items():
        shards = extraction.scoreshard_set.filter(import_id=import_id)
        if shards.aggregate(scored=Sum(Length("flags"), default=0))["scored"] != size:
            for pk in list(shards.values_list("id", flat=True)):
                _drop_erased(ScoreShard.objects.get(pk=pk))
    with transaction.atomic():
        for locked in Extraction.objects.select_for_update(no_key=True).filter(pk=extraction.pk):
            locked.import_ids = [pk for pk in locked.import_ids if pk not in gone]
            _count(locked)
            locked.save(update_fields=["import_ids", "sentence_count", "filtered_count", "extracted_count"])


def _drop_erased(shard: ScoreShard) -> None:
    present = Sentence.objects.filter(
        imported_in=shard.import_id, id__gte=shard.first_id, id__lte=shard.last_id
    )
    ids = np.frombuffer(shard.sentence_ids, "<i8")
    stays = np.isin(ids, list(present.values_list("id", flat=True)))
    if not stays.all():
        ScoreShard.objects.filter(pk=shard.pk).update(
            sentence_ids=ids[stays].tobytes(),
            scores=np.frombuffer(shard.scores, "<f2").reshape(-1, 2)[stays].tobytes(),
            flags=np.frombuffer(shard.flags, "u1")[stays].tobytes(),
        )


def _count(extraction: Extraction) -> None:
    extraction.sentence_count = extraction.filtered_count = extraction.extracted_count = 0
    shards = extraction.scoreshard_set.filter(import_id__in=extraction.import_ids)
    for packed in shards.values_list("flags", flat=True).iterator(100):
        flags = np.frombuffer(packed, "u1")
        extraction.sentence_count += len(flags)
        extraction.filtered_count += len(flags) - int(np.count_nonzero(flags & ScoreShard.PASSED))
        extraction.extracted_count += int(np.count_nonzero(flags & ScoreShard.EXTRACTED))
