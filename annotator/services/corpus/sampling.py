"""Uniform samples of sentences, in time that does not grow with the corpus."""

import bisect
import itertools
import math
import random
import secrets

from django.db.models import QuerySet

from annotator.models import Import, Sentence


def sample_ids(imports: QuerySet[Import], count: int, rng: random.Random) -> list[int]:
    """`count` sentences of these imports (or all that there are), each as likely as any other, in random order.

    Guesses ids in each import's range, and rejects those that were erased or belong to another import.
    """
    sources = list(imports.filter(sentence_count__gt=0).order_by("id"))
    total = sum(source.sentence_count for source in sources)
    if total <= 2 * count:
        ids = list(
            Sentence.objects.filter(imported_in__in=sources).order_by("id").values_list("id", flat=True)
        )
        return rng.sample(ids, min(count, len(ids)))

    # The imports' ranges of ids, laid end to end.
    ends = list(itertools.accumulate(s.last_sentence_id - s.first_sentence_id + 1 for s in sources))
    id_count = ends[-1]
    guess_count = min(id_count, math.ceil((1.2 * count + 30) * id_count / total))  # Spare ones, for misses.
    guesses = []
    for offset in rng.sample(range(id_count), guess_count):
        index = bisect.bisect_right(ends, offset)
        source, from_end = sources[index], ends[index] - offset
        guesses.append((source.last_sentence_id + 1 - from_end, source.pk))
    real = set(Sentence.objects.filter(id__among=[pk for pk, _ in guesses]).values_list("id", "imported_in"))
    return [pk for pk, import_id in guesses if (pk, import_id) in real][:count]


def new_seed() -> int:
    return secrets.randbelow(2**31)
