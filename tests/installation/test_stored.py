"""What each release stored (see make_stored.py) opens in this one, and says what it said then."""

import io
import json
import zipfile

import numpy as np
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

import extractor
from annotator.services.installation.files import FORMATS
from extractor.sentences import Sentence
from tests import notes
from tests.installation.make_stored import PASSWORD
from tests.installation.places import BACKUP, STORED, Place
from tests.server import Server, wait_for

RELEASES = sorted(folder.name for folder in STORED.iterdir())
since_0_2 = pytest.mark.parametrize("release", RELEASES[1:], indirect=True)


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return STORED / request.param


@pytest.fixture(scope="module")
def facts(release):
    return json.loads((release / "facts.json").read_bytes())


@pytest.fixture(scope="module")
def restored(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")

    class Restored(Server):
        def start(self):
            Place(self.environment).youin("restore", release / "installation.zip")
            super().start()

    with Restored(folder) as server:
        yield server


@pytest.fixture(scope="module")
def owner(restored):
    return restored.client("owner")


def sentences(rows):
    return [Sentence(row["text"], row["document"], row["position"], row["company"]) for row in rows]


def test_this_release_has_stored_its_own_and_knows_the_format_of_its_models(tmp_path):
    extractor.load(BACKUP.parent / "model").save(tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_bytes())["version"] == FORMATS["model"]


def test_the_model_gives_the_same_scores(release, facts):
    scores = extractor.load(release / "model").predict(sentences(facts["rows"]))
    np.testing.assert_allclose(scores, facts["scores"], atol=1e-4)


@since_0_2
def test_the_cause_model_finds_the_same_causes(release, facts):
    model = extractor.load_cause_model(release / "cause-model")
    found = extractor.find_causes(sentences(facts["rows"]), model=model)
    assert [[cause.as_row() for cause in own] for own in found] == [
        [pytest.approx(cause, abs=1e-2) for cause in own] for own in facts["causes"]
    ]


def holds(reply, stored):
    """A later release may add fields."""
    if isinstance(stored, dict):
        return all(holds(reply[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(reply, stored, strict=True))
    return reply == stored


@since_0_2
def test_the_teams_work_reads_as_it_did(owner, facts):
    for path, stored in facts["replies"].items():
        assert holds(owner.get(path), stored), path
    votes = owner.send("GET", f"gold-sets/{facts['gold_set']}/export.jsonl?votes=true")
    assert list(map(json.loads, votes.splitlines())) == facts["gold_rows_with_votes"]


def test_people_keep_their_roles_and_passwords(restored, owner, facts):
    members = owner.get(f"projects/{facts['project']}/members/")["results"]
    assert {(m["user"], m["role"]) for m in members} == {(r, r) for r in ("owner", "reviewer", "annotator")}
    assert {m["user"] for m in members if m["can_download"]} == {"owner", "reviewer"}
    [(stored,)] = Place(restored.environment).sql(
        "SELECT password FROM annotator_user WHERE username = 'owner'"
    )
    assert PBKDF2PasswordHasher().verify(PASSWORD, stored)


def test_the_gold_set_is_the_same_and_the_labels_make_it_again(release, owner, facts):
    def rows(gold_set):
        return list(map(json.loads, owner.send("GET", f"gold-sets/{gold_set}/export.jsonl").splitlines()))

    def essence(found):
        return {row["id"]: (row["text"], row["label"], row["decided_by"], row["split"]) for row in found}

    assert rows(facts["gold_set"]) == facts["gold_rows"]
    again = essence(rows(owner.post(f"projects/{facts['project']}/gold-sets/")["id"]))
    assert again == essence(facts["gold_rows"])
    assert len(again) == {"0.1.0": 72, "0.2.0": 61}[release.name]
    assert all(label == notes.label_of(text) for text, label, *_ in again.values())
    assert again[facts["disputed"]][2] == "ruling"


def test_the_audit_reports_its_verdicts(owner, facts):
    precision = owner.get(f"audits/{facts['audit']}/")["precision"]
    assert precision["low"] < precision["estimate"] == 0.8 < precision["high"]


def test_the_trained_model_downloads_and_predicts(owner, facts, tmp_path):
    zipfile.ZipFile(io.BytesIO(owner.send("GET", f"models/{facts['model']}/model.zip"))).extractall(tmp_path)
    model = extractor.load(next(tmp_path.iterdir()))
    found = model.decide(model.predict(sentences(facts["rows"])))
    assert list(found) == [notes.label_of(row["text"]) for row in facts["rows"]]


def test_the_waiting_import_finishes_in_the_new_place_and_joins_the_extraction(owner, facts):
    assert owner.finish({"id": facts["waiting_job"]})["result"]["sentences"] == 12
    path = f"projects/{facts['project']}/"
    wait_for(lambda: owner.get(path + "extractions/")["results"][0]["sentence_count"] == 132)
    factors = owner.get(path + "sentences/?factors=true&page_size=100")["results"]
    assert [notes.label_of(row["text"]) for row in factors] == ["factor"] * 44


def test_the_extraction_gets_its_causes_and_its_audit_can_judge_them(owner, facts):
    path = f"projects/{facts['project']}/"
    owner.finish(owner.post(path + "cause-searches/"))
    extracted = owner.get(path + "sentences/?extracted=true&factors=true&page_size=100")["results"]
    assert extracted and all(row["causes"] is not None for row in extracted)
    assert owner.post(f"audits/{facts['audit']}/causes/")["causes"]["waiting"] > 0


def test_the_project_adopts_this_releases_starter_and_keeps_its_pin_and_its_results(owner, facts):
    path = f"projects/{facts['project']}/"
    extractions = [(each["id"], each["model"]) for each in owner.list(path + "extractions/")]
    assert owner.get(path + "starter/")["has_newer"]
    adopted = owner.finish(owner.post(path + "starter/"))["result"]["model"]
    assert owner.get(path + "starter/") == {"model": adopted, "has_newer": False}
    assert owner.get(path)["model"] == facts["model"]
    assert [(each["id"], each["model"]) for each in owner.list(path + "extractions/")] == extractions
