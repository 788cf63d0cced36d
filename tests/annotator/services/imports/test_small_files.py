"""Many small files are written a run at a time, with the same result as one by one."""

import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Sentence
from annotator.services.imports import parse, small_files, write
from annotator.services.jobs import runner
from annotator.services.projects.settings import create_project
from tests import notes
from tests.annotator.people import run_jobs

TABLE = """取引先,訪問日,登録日,面談内容,業種
山田商事,2024/4/1,2024/4/9,第{n}工場は好調。,卸売
佐藤工業,2024/5/1,2024/5/9,,製造
"""


def mixed_files(seed):
    """Plain notes, some twice, among tables, labels, a list of companies, a larger file and broken ones."""
    rng = random.Random(seed)
    texts = [
        f"訪問先：架空{n % 7}号株式会社\n訪問日：2024/4/{n % 9 + 1}\n受注は{n}件だった。" for n in range(20)
    ]
    files = [(f"note{place}.txt", text.encode()) for place, text in enumerate(rng.choices(texts, k=25))]
    files += [(f"table{n}.csv", TABLE.format(n=n).encode("cp932")) for n in range(3)]
    files += [
        ("labels.jsonl", notes.jsonl(notes.rows(2, labelled=True))),
        ("clients.csv", "企業名,業種\n架空1号株式会社,建設\n架空2号株式会社,小売\n".encode()),
        ("large.jsonl", notes.jsonl(notes.rows(80, seed=2))),
        ("broken.pdf", b"%PDF-1.4 broken"),
        ("empty.txt", b""),
    ]
    rng.shuffle(files)
    return [SimpleUploadedFile(name, content) for name, content in files]


def outcome(owner, job):
    files = owner.get(f"/imports/{job['params']['import_id']}/")["files"]
    return (
        job["result"],
        [{name: value for name, value in file.items() if name != "id"} for file in files],
        owner.rows("sentences/export.jsonl"),
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_result_is_that_of_one_by_one(owner, monkeypatch, seed):
    monkeypatch.setattr(parse, "PART_SENTENCES", 7)
    together = outcome(owner, owner.run("imports/", file=mixed_files(seed)))
    monkeypatch.setattr(small_files, "MANY", 1000)
    owner.project = create_project(name="一つずつ", owner=owner.user)
    assert together == outcome(owner, owner.run("imports/", file=mixed_files(seed)))
    assert (together[0]["failed_files"], together[0]["labels"]) == (2, 12)
    assert together[0]["duplicates"] > 0


def test_corrected_columns_are_recalled(owner):
    draft = owner.post(
        "imports/", file=SimpleUploadedFile("a.csv", TABLE.format(n=99).encode()), preview=True
    )
    (file,) = draft["files"]
    columns = file["previews"][0]["columns"] | {"file": file["id"], "table": "", "date": 2}
    owner.run(f"/imports/{draft['id']}/start/", columns=[columns])
    owner.run(
        "imports/", file=[SimpleUploadedFile(f"{n}.csv", TABLE.format(n=n).encode()) for n in range(12)]
    )
    assert [row["date"] for row in owner.rows("sentences/export.jsonl")] == ["2024-04-09"] * 13


def test_an_import_that_is_run_again_goes_on_after_the_runs_that_it_wrote(owner, monkeypatch):
    monkeypatch.setattr(parse, "PART_SENTENCES", 5)
    write_text, calls = write.BatchWriter.write_text, []

    def stop_in_the_second(*arguments):
        calls.append(write_text(*arguments))
        if len(calls) == 2:
            raise runner.Interrupted

    monkeypatch.setattr(write.BatchWriter, "write_text", stop_in_the_second)
    files = [SimpleUploadedFile(f"{n}.txt", f"受注は{n}件だった。".encode()) for n in range(20)]
    job = owner.post("imports/", 202, file=files)
    run_jobs(Job.Kind.IMPORT)
    assert Sentence.objects.count() == 5
    Job.objects.filter(pk=job["id"]).update(state=Job.State.QUEUED)
    run_jobs(Job.Kind.IMPORT)
    result = owner.get(f"/jobs/{job['id']}/")["result"]
    assert (result["sentences"], result["duplicates"]) == (20, 0)
    assert owner.texts() == [f"受注は{n}件だった。" for n in range(20)]
