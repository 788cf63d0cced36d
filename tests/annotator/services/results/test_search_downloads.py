"""A search's downloads: the files that programs read, and the workbook that people read."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from annotator.models import Confirmation, Label, Membership, Project
from tests import notes
from tests.annotator.causes import confirm, extract, odd_causes, sentences
from tests.annotator.people import run_jobs

ATTRIBUTES = {"industry": "製造業", "attributes": {"支店": "=本店", "label": "A"}}


@pytest.fixture
def answered(empty_project, owner):
    """Of four factors, a person has given one its causes, said that one has none, and only labelled a third."""
    owner.upload("notes.jsonl", notes.jsonl(row | ATTRIBUTES for row in notes.rows(2)))
    extract(owner)
    marked, empty, labelled, _ = sentences(owner, factors=True)
    confirm(owner, marked, odd_causes(marked["text"]))
    confirm(owner, empty, [])
    owner.label(labelled, "factor")
    return marked, empty, labelled


def sheets(person, language, **query):
    response = person.api.get(
        person.url("sentences/report.xlsx"), query, headers={"Accept-Language": language}
    )
    assert ("Search results" in response["Content-Disposition"]) == (language == "en")
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(response.streaming_content)))
    tables = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }
    return {name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for name, rows in tables.items()}


def import_anew(owner, name, content):
    owner.project = Project(pk=owner.post("/projects/", name=name)["id"])
    job = owner.post("imports/", 202, file=SimpleUploadedFile(name, content))
    run_jobs(job["kind"])
    return owner.get(f"/jobs/{job['id']}/")


def test_the_workbook_is_in_the_readers_language_with_a_row_for_each_cause_and_is_not_imported(
    answered, owner
):
    assert "sentences/report.xlsx?q=" in owner.page("sentences/", q="により")
    book = sheets(owner, "ja", q="により")
    assert list(book) == ["文", "要因", "検索条件"]
    assert [row["ラベル"] for row in book["文"]] == ["業績要因文", "業績要因文（モデル）"] * 2
    assert len(book["要因"]) == sum(len(row["causes"]) for row in sentences(owner, q="により"))
    first = [book["要因"][0][name] for name in ("業種", "支店", "向き", "要因", "根拠", "文")]
    assert first == ["製造業", "=本店", "▼ 逆風", "百万円", "人が確認", answered[0]["text"]]
    assert book["検索条件"] == [{"検索条件": "「により」"}]
    assert list(sheets(owner, "en", q="存在しない")) == ["Sentences", "Causes", "Conditions"]

    table = io.StringIO()
    csv.writer(table).writerows([book["文"][0], *(row.values() for row in book["文"])])
    report = owner.download("sentences/report.xlsx")
    assert "download CSV or JSONL" in str(import_anew(owner, "report.xlsx", report)) + str(
        owner.get("imports/")
    )
    assert not sentences(owner)
    import_anew(owner, "saved-as.csv", table.getvalue().encode())
    labelled = {row["text"] for row in sentences(owner) if row["label"]}
    assert labelled <= {answered[0]["text"], answered[2]["text"]}


def test_the_sheet_of_causes_has_only_those_that_were_searched_for(answered, owner):
    marked = answered[0]
    kinds = [("fx", "up"), ("fx", "down"), ("input", "down")]
    causes = [
        {"start": start, "end": start + 1, "driver": driver, "direction": direction}
        for start, (driver, direction) in enumerate(kinds)
    ]
    confirm(owner, marked, causes)
    for query, count in (({"driver": "fx"}, 2), ({"driver": "fx", "direction": "down"}, 1), ({}, 3)):
        book = sheets(owner, "en", q=marked["text"], **query)
        assert (len(book["Causes"]), book["Sentences"][0]["Causes"].count(";")) == (count, 2)


def test_only_peoples_answers_read_back_even_from_a_viewers_download_which_has_no_scores(
    answered, owner, viewer
):
    viewer.get("sentences/export.csv", 403)
    viewer.get("sentences/report.xlsx", 403)
    Membership.objects.filter(user=viewer.user).update(can_download=True)
    seen = [sentences(viewer), viewer.get("sentences/companies/"), viewer.rows("sentences/export.jsonl")]
    assert "confidence" not in str(seen) and "'p_factor': 0" not in str(seen)
    assert "Model's score" not in sheets(viewer, "en")["Sentences"][0]
    assert "%" not in "".join(line for line in viewer.page("sentences/").splitlines() if "href" not in line)

    files = {f"owner.{kind}": owner.download(f"sentences/export.{kind}") for kind in ("jsonl", "csv", "xlsx")}
    files["viewer.csv"] = viewer.download("sentences/export.csv")
    marked, empty, labelled = (row["text"] for row in answered)
    for name, content in files.items():
        import_anew(owner, name, content)
        theirs = {"project": owner.project.pk}
        assert set(Label.objects.filter(**theirs).values_list("sentence__text", flat=True)) == {
            marked,
            labelled,
        }, name
        confirmed = dict(Confirmation.objects.filter(**theirs).values_list("sentence__text", "causes"))
        assert confirmed == {marked: odd_causes(marked), empty: []}, name
        assert owner.rows("sentences/export.jsonl")[0].items() >= ATTRIBUTES.items(), name
