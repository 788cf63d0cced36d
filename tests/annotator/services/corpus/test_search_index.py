"""Queries, with and without the search index of a large import."""

import random
import unicodedata

from annotator.models import Import, Sentence
from annotator.services.corpus import search_index
from annotator.services.results import search
from tests import notes
from tests.annotator.people import run_jobs

ODD_TEXTS = [
    "冷凍食品のＥＣが伸びた。",
    "New　York 店は-5%だった。",
    'ｶﾞｽ代と27"の画面。',
    "A OR B を比べた。",
]


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def random_query(texts, rng):
    """As it is typed, and as clauses of (word, is_wanted)."""
    clauses = [
        [(random_word(texts, rng), rng.random() < 0.75) for _ in range(rng.choice([1, 1, 2, 3]))]
        for _ in range(rng.randint(1, 3))
    ]
    either = rng.choice([" OR ", "　ＯＲ　"])
    typed = rng.choice(" 　").join(either.join(as_typed(*term, rng) for term in clause) for clause in clauses)
    return typed, clauses


def random_word(texts, rng):
    text = rng.choice(rng.choice([texts, texts, ODD_TEXTS, ["存在しない"]]))
    start = rng.randrange(len(text))
    return plain(text[start : start + rng.randint(1, 6)].lstrip("ﾞ")) or "の"


def as_typed(word, is_wanted, rng):
    if not word.isalpha() or word.startswith("ー") or rng.random() < 0.2:
        opening, closing = rng.choice(['""', "“”"])
        word = opening + word.replace('"', '""') + closing
    return word if is_wanted else rng.choice("-－ー") + word


def test_a_query_finds_what_a_naive_scan_finds_with_the_index_and_without(empty_project, owner, monkeypatch):
    monkeypatch.setattr(search_index, "MIN_SENTENCES", 100)
    monkeypatch.setattr(search_index, "SHARD_IDS", 64)
    monkeypatch.setattr(search_index, "MAX_CANDIDATE_SHARE", 1)
    owner.upload("large.jsonl", notes.jsonl([*notes.rows(50), *({"text": text} for text in ODD_TEXTS)]))
    owner.upload("small.txt", "冷凍食品のecが落ちた。".encode())
    texts, rng = dict(Sentence.objects.order_by("id").values_list("id", "text")), random.Random(0)

    def check_queries():
        telling = 0
        for _ in range(120):
            typed, clauses = random_query(list(texts.values()), rng)
            expected = [
                pk
                for pk, text in texts.items()
                if all(
                    any((word in plain(text)) == is_wanted for word, is_wanted in each) for each in clauses
                )
            ]
            assert list(search.Results(empty_project, owner.user, {"q": typed}).ids()) == expected, typed
            telling += 0 < len(expected) < len(texts)
        assert telling > 40

    check_queries()
    run_jobs("index")
    check_queries()
    for typed in ("冷凍食品", "の 冷凍食品 OR ガス代 -高騰"):
        assert len(search_index.candidate_ids(list(Import.objects.all()), range(2**40), typed)) < 30
