"""Uniform samples of sentences, in time that does not grow with the corpus."""

import bisect
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotator.models import Import, Sentence

CHUNK = 10_000  # Ids in one query, well below SQLite's limit on parameters.


def fetch(rows: QuerySet[Any, Any], ids: Sequence[int], field: str = "id") -> list[Any]:
    """The rows with these ids, however many."""
    chunks = (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))
    return [row for chunk in chunks for row in rows.filter(**{f"{field}__in": chunk})]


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
    real = set(fetch(Sentence.objects.values_list("id", "imported_in"), [pk for pk, _ in guesses]))
    return [guess[0] for guess in guesses if guess in real][:count]
