"""The search index of a large import."""

import random

from annotator.models import Import, Sentence
from annotator.services.corpus import search_index
from tests import notes
from tests.annotator.people import run_jobs


def test_the_index_finds_just_what_a_scan_finds(empty_project, owner, monkeypatch):
    monkeypatch.setattr(search_index, "MIN_SENTENCES", 100)
    monkeypatch.setattr(search_index, "SHARD_IDS", 64)
    monkeypatch.setattr(search_index, "MAX_CANDIDATE_SHARE", 1)
    owner.upload("large.jsonl", notes.jsonl(notes.rows(50)))
    owner.upload("small.txt", "冷凍食品のＥＣが伸びた。".encode())
    texts, rng = owner.texts(), random.Random(0)
    queries = [
        "冷凍食品",
        "ec",
        "存在しない",
        *(text[(at := rng.randrange(len(text))) : at + rng.randint(1, 9)] for text in rng.sample(texts, 25)),
    ]
    scanned = [owner.texts(q=words) for words in queries]
    run_jobs("index")
    narrowed = search_index.candidate_filter(list(Import.objects.all()), range(2**40), "冷凍食品")
    assert Sentence.objects.filter(narrowed).count() < 30
    assert [owner.texts(q=words) for words in queries] == scanned
