"""The cached table of causes is always what the sentences themselves show."""

import random

import pytest

from annotator.models import Project
from annotator.services.results import cause_table, scores
from extractor.sentences import DIRECTIONS, DRIVERS
from tests import notes
from tests.annotator.causes import confirm, extract, odd_causes, sentences
from tests.annotator.people import run_jobs


def in_table(person):
    project = Project.objects.get(pk=person.project.pk)
    table = cause_table.visible_to(project, person.user, scores.finished_extractions(project).first())
    rows = table.rows[["sentence", "company", "start", "driver", "direction"]].tolist()
    return sorted(
        (pk, company, start, DRIVERS[driver], DIRECTIONS[way]) for pk, company, start, driver, way in rows
    )


def in_sentences(person):
    return sorted(
        (row["id"], row["company_id"], cause["start"], cause["driver"], cause["direction"])
        for row in sentences(person)
        for cause in row["causes"] or []
    )


@pytest.mark.parametrize("second_percent", [0, 100])
def test_it_follows_every_kind_of_answer(project, owner, reviewer, monkeypatch, second_percent):
    monkeypatch.setattr(cause_table, "MAX_CHANGED", 2)
    monkeypatch.setattr(cause_table, "LATE_IDS", 0)
    extract(owner)
    owner.change(second_percent=second_percent)
    rng, seen = random.Random(second_percent + 1), set()
    rows = sentences(owner)
    related = [row for row in rows if row["label"] == "related"]
    cards = [row for row in rows if row["causes"]][:5] + related[:2]
    for _ in range(25):
        card, action = rng.choice(cards), rng.choice(["label", "confirm", "confirm", "rule", "work"])
        if action == "work":
            run_jobs("single-causes")
        elif action == "confirm":
            owner.label(card, "factor")
            confirm(owner, card, rng.choice([[], odd_causes(card["text"])]))
        else:
            owner.label(card, rng.choice(["factor", "wrong"]), ruling=action == "rule")
        for reader in (owner, reviewer):
            assert in_table(reader) == in_sentences(reader)
        seen.add(tuple(in_table(owner)))
    assert len(seen) > 4


def test_it_follows_imports_merges_and_erasures(project, owner):
    extract(owner)
    first, second, third = (company["id"] for company in owner.get("companies/")["results"][:3])
    seen = [in_table(owner)]

    def check():
        assert in_table(owner) == in_sentences(owner)
        assert in_table(owner) not in seen
        seen.append(in_table(owner))

    owner.post(f"/companies/{first}/merge/", 200, into=second)
    check()
    owner.call("delete", f"/companies/{third}/", 202)
    check()
    run_jobs("erase-company")
    owner.upload("more.jsonl", notes.jsonl(notes.rows(2, seed=3)))
    run_jobs("extract", "causes")
    check()


def test_a_damaged_or_unwritable_cache_changes_nothing(project, owner, settings, tmp_path):
    extract(owner)
    expected = in_table(owner)
    files = list(settings.CACHE_DIR.glob("*.npy"))
    for path in files:
        path.write_bytes(path.read_bytes()[:-9])
    assert files and expected and in_table(owner) == expected
    settings.CACHE_DIR = tmp_path / "no" / "such" / "folder"
    assert in_table(owner) == expected
