"""Kill -9 each part, or fill the disk, in the middle of labelling, an import, training, an extraction and an export."""

import io
import json
import uuid
import zipfile

import pytest

import extractor
from tests import notes
from tests.crashes.parts import is_gone
from tests.crashes.scene import FILES
from tests.server import wait_for

pytestmark = pytest.mark.timeout(900)  # The first test of each crash waits for all of it.

CAUSES = {"postgresql": ["database is not answering"], "disk": ["disk is full", "database is not answering"]}
SENTENCES = [row["text"] for rows in FILES for row in rows]


def names_the_cause(crash, text):
    return any(cause in text for cause in CAUSES.get(crash.fault, []))


def is_done(crash, name):
    """Only a full disk or a lost database may fail a job, and the job then says so."""
    job = crash.jobs[name]
    assert job["state"] == "done" or names_the_cause(crash, job["error"]), job
    return job["state"] == "done"


def test_the_crash_came_in_the_middle_of_the_work(crash):
    assert crash.midway["states"] == {"running"}
    assert 0 < crash.midway["rows"] < len(SENTENCES)
    assert crash.midway["shards"] == {"done", "running", "queued"}
    if crash.fault in ("worker", "postgresql"):
        assert crash.cut_short() == ["import", "training", "extraction"]
    if crash.fault == "disk":
        assert crash.cut_short()


def test_every_acknowledged_label_is_there_once(crash):
    acknowledged = [
        (key, *saved) for labeller in crash.labellers for key, saved in labeller.acknowledged.items()
    ]
    stored = crash.installation.query(
        f"SELECT request_id, id, sentence_id FROM annotator_label WHERE project_id = {crash.labelled}"
    )
    assert sorted((uuid.UUID(str(key)), *saved) for key, *saved in stored) == sorted(acknowledged)


def test_an_import_is_whole_or_absent(crash):
    def visible():
        content = crash.owner.download(f"projects/{crash.imported}/sentences/export.jsonl")
        return [json.loads(line)["text"] for line in content.splitlines()]

    assert crash.midway["visible"] == 0
    if not is_done(crash, "import"):
        assert visible() == []
        crash.owner.finish(crash.owner.upload(crash.imported, map(notes.jsonl, FILES)))
    assert visible() == SENTENCES
    assert crash.stored_sentences() == len(SENTENCES)


def test_only_whole_models_are_served(crash, tmp_path):
    assert crash.midway["models"] == crash.models_before
    made = crash.stage.models() - crash.models_before
    assert len(made) == is_done(crash, "training")
    model = made.pop() if made else crash.owner.finish(crash.stage.train())["result"]["model"]
    zipfile.ZipFile(io.BytesIO(crash.owner.download(f"models/{model}/model.zip"))).extractall(tmp_path)
    assert extractor.load(next(tmp_path.iterdir())).predict(SENTENCES[:6]).shape == (6, 3)


def test_no_half_written_model_stays_on_disk(crash):
    stage, installation = crash.stage, crash.installation
    named = f"SELECT folder_name FROM annotator_trainedmodel WHERE project_id = {stage.project}"

    def folders():
        return installation.disk.run(
            "ls", installation.data / "files" / str(stage.project) / "models"
        ).split()

    def names(condition):
        return {name for (name,) in installation.query(f"{named} AND {condition}") if name}

    # Old models are pruned just after the job ends. The starter's weights lie elsewhere, so it may have no folder.
    wait_for(lambda: set(folders()) - names("number = 0") == names("number > 0"), 30)


def test_an_extraction_is_the_same_as_without_a_crash(crash):
    stage = crash.stage
    if is_done(crash, "extraction"):
        result = crash.jobs["extraction"]["result"]
    else:
        assert crash.owner.download(stage.export) == stage.whole_export  # From the extraction before it.
        result = crash.owner.finish(stage.extract())["result"]
    stage.finish_causes()
    rows = f"SELECT count(*) FROM annotator_extractedsentence WHERE extraction_id = {result['extraction']}"
    assert crash.installation.query(rows)[0][0] == result["extracted"] == stage.extracted > 0
    assert crash.owner.download(f"{stage.export}?extraction={result['extraction']}") == stage.whole_export


def test_a_cut_off_export_cannot_pass_for_a_whole_one(crash):
    outcomes = ["failed" if got is None else got == crash.stage.whole_export for got in crash.exports]
    assert False not in outcomes
    if crash.fault in ("web", "postgresql"):
        assert outcomes == ["failed", "failed"]


def test_an_outage_is_a_503_that_names_its_cause(crash):
    for status, text, path in crash.failures:
        assert status == 503 and names_the_cause(crash, text), (status, path)
    if crash.fault in CAUSES:
        assert any(CAUSES[crash.fault][0] in text for _, text, _ in crash.failures)
    if crash.fault != "web":
        assert all(response is not None for response in crash.meanwhile.values()), crash.meanwhile
    if crash.fault in ("worker", "redis"):
        assert all(crash.meanwhile.values()), crash.meanwhile


def test_the_survivors_recover_without_a_restart(crash):
    assert "late import" not in crash.jobs or is_done(crash, "late import")
    assert not any(map(is_gone, crash.survivors))
    wait_for(lambda: crash.owner.ask("GET", "/health/"))
