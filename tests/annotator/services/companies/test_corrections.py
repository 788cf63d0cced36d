"""Wrong codes, missing companies, and putting them right."""

import re

import pytest

from annotator.models import CompanyKey, Document, SplitAssignment
from annotator.services.imports import job, parse
from tests import notes
from tests.annotator.people import run_jobs

FIRMS = ["山川商事", "海野工業", "森田食品"]


def upload(owner, names, code="", text="受注が増えた。"):
    rows = "".join(f"{name},{code},{name}は{text}\n" for name in names)
    return owner.upload("notes.csv", f"取引先,証券コード,本文\n{rows}".encode())["params"]["import_id"]


def companies(owner):
    return {row["name"]: (row["code"], row["documents"]) for row in owner.get("companies/")["results"]}


def company(owner, name):
    return owner.get("companies/", q=name)["results"][0]["id"]


def erase(owner, pk):
    owner.call("delete", f"/imports/{pk}/", 202)
    run_jobs()


def test_a_code_that_three_firms_share_is_not_used(empty_project, owner):
    pk = upload(owner, FIRMS, "1001")
    assert companies(owner) == dict.fromkeys(FIRMS, ("", 1))
    assert "The code 1001 was not used" in owner.page(f"/imports/{pk}/")


def test_spellings_of_one_name_keep_their_code_and_are_not_reported(empty_project, owner):
    pk = upload(owner, ["山川商事株式会社", "山川商事", "山川", "㈱山川商事"], "1001")
    assert companies(owner) == {"山川商事株式会社": ("1001", 4)}
    assert owner.get(f"/imports/{pk}/")["joined"] == []


def test_names_that_a_code_joins_are_reported_and_stay_apart_once_split(empty_project, owner):
    pk = upload(owner, FIRMS[:2], "1001")
    (joined,) = owner.get(f"/imports/{pk}/")["joined"]
    assert (joined["name"], joined["others"]) == ("山川商事", ["海野工業"])
    (spelling,) = owner.get(f"/companies/{joined['company']}/")["spellings"]
    SplitAssignment.objects.create(project=empty_project, group=f"company-{joined['company']}", split="train")

    new = owner.post(f"/companies/{joined['company']}/split/", key=spelling["key"])
    owner.post(f"/companies/{joined['company']}/split/", 409, key=spelling["key"])
    assert SplitAssignment.objects.get(group=f"company-{new['id']}").split == "train"
    upload(owner, FIRMS[:2], "1001")
    upload(owner, FIRMS[:2], "1001", "利益が減った。")
    assert companies(owner) == {"山川商事": ("1001", 2), "海野工業": ("", 2)}
    assert owner.get(f"/imports/{pk}/")["joined"] == []


def test_a_merge_of_two_listed_companies_can_be_split_again(empty_project, owner):
    upload(owner, FIRMS[:1], "1001")
    upload(owner, FIRMS[1:2], "2002")
    before, first, second = companies(owner), company(owner, "山川"), company(owner, "海野")
    assert "probably two companies" in owner.page(f"/companies/{second}/edit/", q="山川")
    owner.post(f"/companies/{second}/merge/", 200, into=first)
    assert "Documents moved: 1" in owner.submit(f"/companies/{first}/split/", key="name:海野工業")
    assert companies(owner) == before


@pytest.mark.parametrize(
    "later_text", ["利益が減った。", "受注が増えた。"], ids=["new notes", "the same notes"]
)
def test_an_erasure_undoes_what_its_import_taught(empty_project, owner, later_text):
    upload(owner, FIRMS[:1], text="前からの記録。")
    first = company(owner, "山川")
    wrong = upload(owner, FIRMS[:2], "1001")
    upload(owner, FIRMS[:2], text=later_text)
    assert list(companies(owner)) == ["山川商事"]

    erase(owner, wrong)
    assert companies(owner) == {"山川商事": ("", 2), "海野工業": ("", 1)}
    assert company(owner, "山川") == first
    assert not CompanyKey.objects.filter(key="code:1001").exists()


def test_an_erasure_leaves_what_an_owner_or_another_import_said(empty_project, owner):
    erased = upload(owner, FIRMS[:1], "1001")
    upload(owner, FIRMS[:1], "1001", "利益が減った。")
    upload(owner, FIRMS[1:2])
    owner.post(f"/companies/{company(owner, '海野')}/merge/", 200, into=company(owner, "山川"))
    erase(owner, erased)
    assert companies(owner) == {"山川商事": ("1001", 2)}


def test_an_owner_edits_a_code(empty_project, owner):
    upload(owner, FIRMS[:1], "1001")
    upload(owner, FIRMS[1:2], "2002")
    address = f"/companies/{company(owner, '山川')}/"
    owner.call("patch", address, 409, code="2002")
    owner.call("patch", address, 400, code="12")
    assert owner.call("patch", address, 200, code="３００３")["code"] == "3003"
    upload(owner, FIRMS[2:], "1001")
    assert companies(owner) == {"山川商事": ("3003", 1), "海野工業": ("2002", 1), "森田食品": ("1001", 1)}


def test_a_search_for_letters_finds_only_names_that_have_them(empty_project, owner):
    upload(owner, [*FIRMS, "ＡＭ物産"])
    assert [[row["name"] for row in owner.get("companies/", q=q)["results"]] for q in ("AM", "e:")] == [
        ["ＡＭ物産"],
        [],
    ]


def test_a_document_with_no_company_is_asked_about_and_can_be_given_one(project, owner):
    content = "受注の好調により、売上高は増加しました。".encode()
    pk = owner.upload("qualitative.txt", content)["params"]["import_id"]
    for page in (f"/imports/{pk}/", "companies/"):
        assert "Documents with no company: 1." in owner.page(page)
    (document,) = owner.get("documents/", lacking="company")["results"]
    assert re.findall(r'name="document" value="(\d+)"', owner.page("documents/", lacking="either")) == [
        str(document["id"])
    ]

    row = {"document": document["id"], "shown_company": "", "shown_date": ""}
    assert "New companies: 新規物産" in owner.submit(
        "documents/edit/", **row, company="新規物産", date="2024-05-10"
    )
    owner.submit("documents/edit/", **row, company="", date="")  # From an old tab.
    assert (companies(owner)["新規物産"], str(Document.objects.latest("id").date)) == (("", 1), "2024-05-10")

    assert (
        owner.call("patch", f"/documents/{document['id']}/", 200, company="架空0号㈱")["company"]
        == "架空0号株式会社"
    )
    assert "新規物産" not in companies(owner)
    assert owner.upload("again.txt", content)["result"]["duplicates"] == 1
    assert "with no company" not in owner.page("companies/")
    assert len(owner.texts(company=company(owner, "架空0号"))) == len(notes.rows(2)) + 1


def test_a_shared_code_that_shows_only_late_in_a_file_is_not_used_either(empty_project, owner, monkeypatch):
    monkeypatch.setattr(parse, "PART_SENTENCES", 1)
    monkeypatch.setattr(job, "BATCH_SENTENCES", 1)
    firms = ["青空商事", "赤城工業", "緑川物産"]
    rows = [{"company": name, "code": "1001", "text": f"{name}の受注が増えた。"} for name in firms]
    assert owner.upload("n.jsonl", notes.jsonl(rows))["result"]["documents"] == 3
    listed = {row["name"]: (row["code"], row["documents"]) for row in owner.get("companies/")["results"]}
    assert listed == dict.fromkeys(firms, ("", 1))
