"""Uniform samples of sentences, in time that does not grow with the corpus."""

import bisect
import itertools
import math
import random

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

    ends = list(itertools.accumulate(s.last_sentence_id - s.first_sentence_id + 1 for s in sources))
    guesses = []
    for offset in rng.sample(
        range(ends[-1]), min(ends[-1], math.ceil((1.2 * count + 30) * ends[-1] / total))
    ):
        place = bisect.bisect_right(ends, offset)
        guesses.append((sources[place].last_sentence_id + 1 + offset - ends[place], sources[place].pk))
    real = set(Sentence.objects.filter(id__among=[pk for pk, _ in guesses]).values_list("id", "imported_in"))
    return [guess[0] for guess in guesses if guess in real][:count]
