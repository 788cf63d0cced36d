"""The same document, however it comes back, is in the project once."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Document, Import, ImportedFile
from tests import notes
from tests.annotator.people import run_jobs
from tests.extractor.readers.samples import xbrl, zipped

HEADER = "取引先,訪問日,期日,面談内容,所感\n"
APRIL = (
    HEADER
    + "架空商事,2024/4/1,2024/9/30,受注が増えた。,順調とみる。\n架空工業,2024/4/2,2024/9/30,原価が上がった。,注意が必要。\n"
)
MAY = HEADER + "架空商事,2024/5/1,2024/10/31,在庫が減った。,様子を見たい。\n"
CORRECTED = {"text": 3, "company": 0, "date": 2}


def preview(owner, content):
    return owner.post("imports/", file=SimpleUploadedFile("notes.csv", content.encode()), preview=True)


def start(owner, draft, **columns):
    return owner.run(f"/imports/{draft['id']}/start/", columns=[{"file": draft["files"][0]["id"], **columns}])


def dates():
    return sorted(str(date) for date in Document.objects.values_list("date", flat=True))


def test_corrected_columns_hold_for_the_same_file_and_for_its_header(empty_project, owner):
    first = start(owner, preview(owner, APRIL), **CORRECTED)
    again = preview(owner, APRIL)
    assert again["files"][0]["previews"][0]["columns"]["date"] == 2
    assert "imported before" in owner.page(f"/imports/{again['id']}/")
    jobs = [first, owner.run(f"/imports/{again['id']}/start/"), owner.upload("copy.csv", APRIL.encode())]
    jobs.append(owner.upload("sjis.csv", APRIL.encode("cp932")))
    assert [job["result"]["duplicates"] for job in jobs] == [0, 2, 2, 2]
    assert "chosen last time" in owner.page(f"/imports/{preview(owner, MAY)['id']}/")
    owner.upload("may.csv", MAY.encode())
    assert dates() == ["2024-09-30", "2024-09-30", "2024-10-31"]

    proposals = []
    for source in Import.objects.filter(status="ready").order_by("id"):
        owner.call("delete", f"/imports/{source.pk}/", 202)
        proposals.append(preview(owner, MAY + "\n")["files"][0]["previews"][0]["columns"]["date"])
    assert proposals == [2, 2, 2, 2, 1]


@pytest.mark.parametrize("is_previewed", [False, True])
def test_a_table_of_the_first_release_keeps_the_date_that_it_was_read_by(empty_project, owner, is_previewed):
    start(owner, preview(owner, APRIL), **CORRECTED)
    ImportedFile.objects.update(digest="", columns=None, layouts=None)
    both = APRIL + MAY.removeprefix(HEADER)
    if is_previewed:
        owner.run(f"/imports/{preview(owner, both)['id']}/start/")
    else:
        owner.upload("both.csv", both.encode())
    assert dates() == ["2024-09-30", "2024-09-30", "2024-10-31"]


def test_the_same_file_with_another_date_is_refused_but_another_text_column_is_new(empty_project, owner):
    start(owner, preview(owner, APRIL), **CORRECTED)
    draft = preview(owner, APRIL)
    columns = [{"file": draft["files"][0]["id"], **CORRECTED, "date": 1}]
    assert "would be doubled" in owner.post(f"/imports/{draft['id']}/start/", 400, columns=columns)["detail"]
    assert start(owner, draft, **CORRECTED | {"text": 4})["result"]["documents"] == 2


def note(company, code=""):
    return notes.jsonl([{"company": company, "code": code, "date": "2024-04-01", "text": "受注が増えた。"}])


@pytest.mark.parametrize("codes", [("", "7001"), ("7001", "")])
def test_a_note_that_returns_with_or_without_its_code_is_a_duplicate(empty_project, owner, codes):
    results = [owner.upload("n.jsonl", note("架空商事", code))["result"] for code in codes]
    assert [result["duplicates"] for result in results] == [0, 1]
    assert [row["code"] for row in owner.get("companies/")["results"]] == ["7001"]
    assert owner.upload("n.jsonl", note("架空工業"))["result"]["documents"] == 1


def test_a_note_that_returns_under_a_merged_spelling_is_a_duplicate(empty_project, owner):
    owner.upload("n.jsonl", note("架空商事") + notes.jsonl([{"company": "カクウ商事", "text": "別の話。"}]))
    ids = {row["name"]: row["id"] for row in owner.get("companies/")["results"]}
    owner.post(f"/companies/{ids['架空商事']}/merge/", 200, into=ids["カクウ商事"])
    assert owner.upload("n.jsonl", note("カクウ商事"))["result"]["duplicates"] == 1


def filing(year=2024, title="有価証券報告書", filed="06-27", figures=range(10), extra=""):
    boilerplate = [f"当社の第{name}事業は継続しております。" for name in "一二三四五六七八九十甲乙丙丁" * 3]
    results = [f"第{n}部門の売上高は{year + n}百万円増加しました。" for n in figures]
    return xbrl(
        FilerNameInJapaneseDEI="架空製作所株式会社",
        DocumentTitleCoverPage=title,
        FilingDateCoverPage=f"{year}-{filed}",
        CurrentPeriodEndDateDEI=f"{year}-03-31",
        BusinessResultsTextBlock="".join(f"<p>{text}</p>" for text in [*boilerplate, *results, extra]),
    ).encode()


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (filing(figures=range(9), extra="表紙の注記が1件あります。"), True),
        (filing(title="訂正有価証券報告書", filed="09-02", figures=range(1, 11)), True),
        (filing(title="訂正有価証券報告書", filed="09-02", figures=range(5)), True),
        (filing(year=2025), False),
        (filing(title="臨時報告書", figures=range(6, 16)), False),
    ],
    ids=["another form", "corrected", "corrected in part", "the next year", "the same day"],
)
@pytest.mark.parametrize("is_together", [False, True])
def test_a_filing_in_another_form_is_left_out_and_reported(empty_project, owner, other, is_copy, is_together):
    if is_together:
        job = owner.upload(
            "both.zip",
            zipped({"a/a.zip": zipped({"a.xbrl": filing()}), "b/b.zip": zipped({"b.xbrl": other})}),
        )
    else:
        owner.upload("a.xbrl", filing())
        job = owner.upload("b.xbrl", other)
    assert (Document.objects.count(), job["result"]["duplicates"]) == ((1, 1) if is_copy else (2, 0))
    assert ("the same filing as" in owner.page(f"/imports/{job['params']['import_id']}/")) == is_copy


def test_a_note_that_repeats_the_last_with_one_more_sentence_is_kept(empty_project, owner):
    text = "".join(f"第{n}工場の稼働率は{n}割。" for n in range(12))
    for extra in ("", "新たに受注が増えた。"):
        owner.upload("n.txt", f"取引先: 架空商事\n訪問日: 2024/4/1\n\n{text}{extra}".encode())
    run_jobs()
    assert Document.objects.count() == 2


def test_a_copy_that_was_left_out_does_not_keep_the_other_from_being_erased(empty_project, owner):
    first = owner.upload("a.xbrl", filing(extra="役員の病気療養について記載します。"))["params"]["import_id"]
    owner.upload("b.xbrl", filing(title="訂正有価証券報告書", filed="09-02"))
    assert "Import them again afterwards" in owner.page(f"/imports/{first}/impact/")
    owner.call("delete", f"/imports/{first}/", 202)
    run_jobs("purge")
    assert not Document.objects.exists()


def test_a_note_is_known_under_the_code_that_an_owner_corrected_and_under_the_right_one(empty_project, owner):
    owner.upload("n.jsonl", note("架空商事", "1001"))
    (company,) = owner.get("companies/")["results"]
    owner.call("patch", f"/companies/{company['id']}/", 200, code="7001")
    for code in ("1001", "7001", ""):
        assert owner.upload("n.jsonl", note("架空商事", code))["result"]["duplicates"] == 1
    later = [{"company": "架空商事", "code": "1001", "text": "在庫が減った。"}]
    owner.upload("n.jsonl", notes.jsonl(later))
    assert [(row["code"], row["documents"]) for row in owner.get("companies/")["results"]] == [("7001", 2)]


def test_a_note_that_an_owner_completed_is_known_as_it_was_and_as_it_is(empty_project, owner):
    bare = notes.jsonl([{"text": "受注が増えた。"}])
    owner.upload("n.jsonl", bare)
    owner.call(
        "patch", f"/documents/{Document.objects.get().pk}/", 200, company="架空商事", date="2024-04-01"
    )
    results = [owner.upload("n.jsonl", each)["result"] for each in (bare, note("架空商事"), note("架空工業"))]
    assert [result["duplicates"] for result in results] == [1, 1, 0]


@pytest.mark.parametrize("search", [{}, {"q": "受注"}])
def test_a_download_that_comes_back_with_labels_doubles_no_text(empty_project, owner, search):
    table = "取引先,訪問日,面談内容\n甲社,2024/4/1,社長と面談した。受注の好調により増収。\n乙社,2024/4/2,来週また訪問する。\n"
    owner.upload("visits.csv", table.encode())
    before = owner.texts()
    rows = owner.rows("sentences/export.jsonl", **search)
    checked = [row | {"label": "factor"} if "受注" in row["text"] else row for row in rows]

    result = owner.upload("checked.jsonl", notes.jsonl(checked))["result"]
    assert (result["sentences"], result["labels"]) == (0, 1)
    assert owner.texts() == before
    assert owner.texts(label="factor") == ["受注の好調により増収。"]


def test_labelled_rows_with_a_new_sentence_or_another_name_are_a_new_document(project, owner):
    first, second, *_ = notes.rows(1, labelled=True)
    longer = [first, second | {"text": "新しい文である。"}]
    for rows in (longer, [first | {"document": "another"}]):
        assert owner.upload("more.jsonl", notes.jsonl(rows))["result"]["sentences"] == len(rows)
