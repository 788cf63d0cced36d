import html
import json
import re
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Company, Document, Import, Job, Label, Sentence
from annotator.runtime.offload import pool
from annotator.services.imports import columns, job, parse, read, write
from annotator.services.installation import housekeeping
from annotator.services.jobs import runner
from tests import notes
from tests.annotator.people import run_jobs
from tests.annotator.runtime import offloaded

CSV = "訪問記録\r\n\r\n取引先,訪問日,面談内容,備考\r\n㈱髙橋製作所,令和6年4月1日,受注が好調。単価も上昇。,雨天のため遅れた。\r\n"


def report(owner, job):
    return owner.get(f"/imports/{job['params']['import_id']}/")


def broken_late():
    """Several batches of good rows, and then bytes that are not text."""
    rows = [
        {"company": "消える株式会社", "text": f"第{n}工場は順調に稼働している。" * 5, "label": "wrong"}
        for n in range(6000)
    ]
    return notes.jsonl(rows) + b'{"text": "\xff\xfe\xfd"}\n'


def test_a_file_from_japanese_excel_gives_sentences_with_their_source(owner):
    owner.upload("visits.csv", CSV.encode("cp932"))
    found = owner.get("sentences/")["results"]
    assert [(row["text"], row["position"]) for row in found] == [("受注が好調。", 0), ("単価も上昇。", 1)]
    assert (found[0]["company"], found[0]["date"]) == ("㈱髙橋製作所", "2024-04-01")


def test_the_same_text_again_adds_nothing_whatever_its_name_or_encoding(owner):
    owner.upload("visits.csv", CSV.encode("cp932"))
    again = owner.upload("copy.csv", CSV.encode("utf-16"))["result"]
    assert (again["sentences"], again["duplicates"]) == (0, 1)
    assert len(owner.texts()) == 2


def test_another_project_may_have_the_same_text(project, owner):
    other = owner.post("/projects/", name="別")["id"]
    job = owner.run(
        f"/projects/{other}/imports/", file=SimpleUploadedFile("n.jsonl", notes.jsonl(notes.rows(10)))
    )
    assert job["result"]["sentences"] == 60


def test_search_is_blind_to_width_and_case_and_takes_wildcards_literally(owner):
    owner.upload("n.txt", "ＥＶ向けが２０％増。\nｶﾒﾗは横ばい。\n".encode())
    assert owner.texts(q="ev向けが20%") == ["ＥＶ向けが２０％増。"]
    assert owner.texts(q="カメラ") == ["ｶﾒﾗは横ばい。"]
    assert owner.texts(q="_") == []
    owner.get("sentences/", 400, q="\0")


def test_labels_in_a_file_are_recorded_as_imported_and_not_queued(owner):
    assert owner.upload("l.jsonl", notes.jsonl(notes.rows(2, labelled=True)))["result"]["labels"] == 12
    assert set(Label.objects.values_list("strategy", "user")) == {("imported", None)}
    assert owner.next() == []


def test_labels_added_to_a_file_imported_before_reach_its_sentences_once(project, owner):
    owner.next()
    labelled = notes.jsonl(notes.rows(10, labelled=True))
    first, second = (owner.upload("l.jsonl", labelled)["result"] for _ in range(2))
    assert (first["sentences"], first["labels"], second["labels"]) == (0, 60, 0)
    assert all(
        row["labels"][0]["value"] == notes.label_of(row["text"]) for row in owner.get("sentences/")["results"]
    )
    assert owner.next() == []


def test_one_bad_file_does_not_stop_the_others_and_leaves_nothing(owner):
    files = {
        "a.txt": "売上が増えた。".encode(),
        "late.jsonl": broken_late(),
        "empty.csv": b"",
        "b.txt": "利益が減った。".encode(),
    }
    job = owner.run("imports/", file=[SimpleUploadedFile(*file) for file in files.items()])
    assert owner.texts() == ["売上が増えた。", "利益が減った。"]
    assert [bool(file["error"]) for file in report(owner, job)["files"]] == [False, True, True, False]
    assert (Sentence.objects.count(), Document.objects.count()) == (2, 2)
    assert not Company.objects.exists()
    assert not Label.objects.exists()


def test_a_lone_bad_file_fails_its_job_with_the_reason(owner):
    job = owner.upload("scan.pdf", b"%PDF-1.4 nothing", "failed")
    assert job["error"] == report(owner, job)["files"][0]["error"]
    assert html.escape(job["error"]) in owner.page(f"/imports/{job['params']['import_id']}/")


def test_skipped_rows_are_reported_with_their_numbers(owner):
    job = owner.upload("n.jsonl", '{"text": "売上が増えた。"}\nnot json\nnot json\n'.encode())
    file = report(owner, job)["files"][0]
    assert (file["sentences"], file["skipped_count"]) == (1, 2)
    assert [row for skipped in file["skipped"] for row in skipped["rows"]] == [2, 3]


def test_nul_and_lone_surrogates_never_reach_the_database(owner):
    row = json.dumps({"text": "売上\0が増\ud800えた。", "company": "甲\0社", "document": "a\ud800"})
    owner.upload("n.jsonl", row.encode())
    stored = json.dumps(owner.get("sentences/")["results"])
    assert "\\u0000" not in stored
    assert "\\ud800" not in stored
    assert len(owner.texts(q="売上")) == 1


def test_the_api_previews_columns_and_takes_corrections(owner):
    draft = owner.post("imports/", file=SimpleUploadedFile("v.csv", CSV.encode()), preview=True)
    file = draft["files"][0]
    assert file["previews"][0]["columns"]["text"] == 2
    owner.post(f"/imports/{draft['id']}/start/", 400, columns=[{"file": file["id"], "text": 9}])
    owner.run(f"/imports/{draft['id']}/start/", columns=[{"file": file["id"], "text": 3}])
    assert owner.texts() == ["雨天のため遅れた。"]
    owner.post(f"/imports/{draft['id']}/start/", 409)


def test_the_page_previews_columns_and_takes_corrections(owner):
    page = owner.submit("imports/new/", file=SimpleUploadedFile("v.csv", CSV.encode("cp932")))
    assert re.search(r"selected>3\. 面談内容", page)
    draft = Import.objects.get()
    blank = dict.fromkeys(["table", "code", "date", "label", "document"], "")
    owner.submit(f"/imports/{draft.pk}/start/", file=draft.files.get().pk, text=3, company=0, **blank)
    run_jobs()
    assert [(row["text"], row["company"]) for row in owner.get("sentences/")["results"]] == [
        ("雨天のため遅れた。", "㈱髙橋製作所")
    ]


def test_reference_text_is_neither_queued_nor_searched(owner):
    owner.upload("survey.jsonl", notes.jsonl(notes.rows(2)), purpose="reference")
    assert owner.next() == owner.texts() == []
    assert owner.upload("survey.jsonl", notes.jsonl(notes.rows(2)))["result"]["sentences"] == 12


def test_the_uploaded_copy_is_deleted(project):
    assert not [path for path in project.folder.glob("uploads/**/*") if path.is_file()]


@pytest.fixture
def after_first_batch(monkeypatch):
    """Run something in the middle of an import of small batches."""

    def arrange(interruption):
        original = write.BatchWriter.write

        def write_then_interrupt(*arguments):
            original(*arguments)
            monkeypatch.setattr(write.BatchWriter, "write", original)
            interruption()

        monkeypatch.setattr(parse, "PART_SENTENCES", 12)
        monkeypatch.setattr(job, "BATCH_SENTENCES", 12)
        monkeypatch.setattr(write.BatchWriter, "write", write_then_interrupt)

    return arrange


def test_a_cancelled_import_is_never_seen_and_is_cleared_away(owner, after_first_batch):
    seen = []

    def look_then_cancel():
        seen.extend([Sentence.objects.count(), owner.texts(), owner.next()])
        runner.cancel(job=Job.objects.get(kind="import"))

    after_first_batch(look_then_cancel)
    owner.upload("n.jsonl", notes.jsonl(notes.rows(10)), "cancelled")
    assert seen == [12, [], []]
    housekeeping.heartbeat_and_recover(worker="test", lanes=["files"], running=None)
    run_jobs()
    assert not Sentence.objects.exists()
    assert not [path for path in owner.project.folder.glob("uploads/**/*") if path.is_file()]


def test_what_a_cancelled_import_left_does_not_pass_for_a_duplicate(owner, after_first_batch):
    after_first_batch(lambda: runner.cancel(job=Job.objects.get(kind="import")))
    owner.upload("n.jsonl", notes.jsonl(notes.rows(10)), "cancelled")
    assert owner.upload("n.jsonl", notes.jsonl(notes.rows(10)))["result"]["sentences"] == 60


def test_an_import_that_is_run_again_after_its_worker_died_is_whole(owner, after_first_batch):
    after_first_batch(lambda: Job.objects.update(state=Job.State.QUEUED))
    assert owner.upload("n.jsonl", notes.jsonl(notes.rows(10, labelled=True)))["result"]["sentences"] == 60
    assert (Sentence.objects.count(), Label.objects.count()) == (60, 60)


@pytest.mark.parametrize("deaths", [1, 99])
def test_a_file_that_kills_its_reader_fails_alone_and_one_death_is_forgiven(
    empty_project, owner, monkeypatch, deaths
):
    monkeypatch.setattr(pool, "is_enabled", True)
    died = []

    def dying(original):
        def read_or_die(path, name, *given, **named):
            if name == "bad.csv" and died.count(original) < deaths:
                died.append(original)
                offloaded.fail("die")
            return original(path, name, *given, **named)

        return read_or_die

    monkeypatch.setattr(read, "parse", SimpleNamespace(**vars(parse) | {"parse": dying(parse.parse)}))
    monkeypatch.setattr(columns, "parse", SimpleNamespace(preview=dying(parse.preview)))
    files = [
        SimpleUploadedFile(f"{name}.csv", f"本文\n{name}の受注が増えた。".encode())
        for name in ("first", "bad", "last")
    ]
    draft = owner.post("imports/", file=files, preview=True)
    assert [bool(file["previews"]) for file in draft["files"]] == [True, False, True]
    found = report(owner, owner.run(f"/imports/{draft['id']}/start/"))["files"]
    assert [file["sentences"] for file in found] == [1, int(deaths == 1), 1]
    assert ("more memory than there is" in (found[1]["error"] or "")) == (deaths > 1)
