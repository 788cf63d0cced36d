"""Companies' attributes: where they come from, what they follow, and where they go."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Company, CompanyAttribute, CompanyKey, Document, GoldSet, ListEntry, Mention
from tests import notes
from tests.annotator.people import run_jobs
from tests.extractor.readers.lists import edinet_code_list, jpx_list

VISITS = """取引先,訪問日,業種,支店,規模,面談内容
甲精機株式会社,2025-04-09,製造業,本店,中,受注が増えた。
甲精機株式会社,2024-04-09,製造業,北支店,小,受注が減った。
乙商店,2025-05-01,小売業,北支店,小,客足が戻った。
"""
NAMESAKES = """顧客番号,取引先,訪問日,支店,面談内容
0011,山田商事,2025-04-09,本店,特に変化はない。
0022,山田商事,2025-04-09,北支店,特に変化はない。
"""
UNNUMBERED = "取引先,訪問日,面談内容\n山田商事,2025-06-01,仕入が上がった。\n"


def upload(owner, content, name="notes.csv", **options):
    """Returns the import's report."""
    job = owner.upload(name, content if isinstance(content, bytes) else content.encode(), **options)
    return owner.get(f"/imports/{job['params']['import_id']}/")


def companies(owner, **query):
    return owner.get("companies/", **query)["results"]


def described(owner, **query):
    return {row["name"]: (row["industry"], row["attributes"]) for row in companies(owner, **query)}


def clients(owner):
    return sorted((row["name"], row["number"], row["documents"]) for row in companies(owner))


def erase(owner, path):
    owner.call("delete", path, 202)
    run_jobs("purge", "erase-company")


def stored_values():
    tables = (Company, CompanyAttribute, CompanyKey, ListEntry, Mention)
    return repr([list(table.objects.values()) for table in tables])


def test_well_known_columns_are_kept_and_the_latest_note_has_the_last_word(owner):
    report = upload(owner, VISITS)
    assert described(owner) == {
        "甲精機株式会社": ("製造業", {"支店": "本店"}),
        "乙商店": ("小売業", {"支店": "北支店"}),
    }
    (file,) = report["files"]
    assert (file["kept_columns"], file["dropped_columns"]) == (["industry", "支店"], ["規模"])
    assert "Columns dropped: 規模" in owner.page(f"/imports/{report['id']}/")
    assert list(described(owner, industry="製造業")) == ["甲精機株式会社"]
    assert list(described(owner, attribute="支店:北支店")) == ["乙商店"]
    assert owner.get("attributes/")[0] == {"name": "industry", "values": ["小売業", "製造業"]}


def test_the_preview_keeps_what_is_ticked_and_remembers_it(owner):
    upload(owner, VISITS)
    draft = owner.post("imports/", file=SimpleUploadedFile("notes.csv", VISITS.encode()), preview=True)
    assert "<b>規模</b>" in owner.page(f"/imports/{draft['id']}/")
    form = {"file": draft["files"][0]["id"], "table": "", "text": 5, "company": 0, "date": 1}
    form |= {"code": "", "label": "", "document": "", "number": "", "attributes-0": [2, 4]}
    owner.submit(f"/imports/{draft['id']}/start/", **form)
    run_jobs("import")
    assert described(owner)["甲精機株式会社"] == ("製造業", {"支店": "本店", "規模": "中"})
    assert owner.get("documents/")["count"] == 3
    assert upload(owner, VISITS.replace("2025", "2026"))["files"][0]["dropped_columns"] == ["支店"]


def test_a_file_that_fails_leaves_no_attribute(owner):
    broken = (
        VISITS.replace("本店", "南支店").replace("2025", "2026") + '乙商店,2027-01-01,,,,"閉じない\n\n続き\n'
    )
    files = [SimpleUploadedFile("a.csv", VISITS.encode()), SimpleUploadedFile("b.csv", broken.encode())]
    assert owner.run("imports/", file=files)["result"]["failed_files"] == 1
    assert "南支店" not in stored_values()


def test_a_number_tells_namesakes_apart_and_a_note_without_one_goes_to_neither(owner):
    upload(owner, NAMESAKES)
    upload(owner, "顧客番号,訪問日,面談内容\n22,2025-05-01,受注が増えた。\n")  # As Excel saves 0022.
    report = upload(owner, UNNUMBERED)
    assert clients(owner) == [("山田商事", "", 1), ("山田商事", "0011", 1), ("山田商事", "0022", 2)]
    assert len(companies(owner, q="山田")) == 3
    assert "Several clients have these names" in owner.page(f"/imports/{report['id']}/")

    (doubtful,), (right,) = report["unnumbered"], companies(owner, q="11")
    owner.post(f"/companies/{doubtful['company']}/merge/", 200, into=right["id"])
    assert not upload(owner, UNNUMBERED.replace("06-01", "07-01"))["unnumbered"]
    assert clients(owner) == [("山田商事", "0011", 3), ("山田商事", "0022", 2)]


def test_a_namesake_that_comes_later_is_reported(owner):
    header, first, second = NAMESAKES.splitlines(keepends=True)
    upload(owner, UNNUMBERED)
    assert not upload(owner, header + first)["unnumbered"]
    assert [row["number"] for row in upload(owner, header + second)["unnumbered"]] == ["0011"]


@pytest.mark.parametrize("is_from_first_release", [False, True])
def test_notes_that_come_again_with_their_numbers_are_told_apart_and_not_doubled(
    owner, is_from_first_release
):
    numbered = NAMESAKES.replace("本店,特に変化はない", "本店,受注が増えた")
    upload(owner, "".join(line.partition(",")[2] for line in numbered.splitlines(keepends=True)))
    if is_from_first_release:
        Document.objects.update(mention=None)
    assert clients(owner) == [("山田商事", "", 2)]
    files = [SimpleUploadedFile("a.csv", numbered.encode()), SimpleUploadedFile("refused.pdf", b"%PDF-")]
    assert owner.run("imports/", file=files)["result"]["failed_files"] == 1
    assert clients(owner) == [("山田商事", "0011", 1), ("山田商事", "0022", 1)]


def test_a_document_is_moved_to_a_namesake_by_its_number(owner):
    upload(owner, NAMESAKES)
    upload(owner, UNNUMBERED)
    path = f"/documents/{owner.get('documents/')['results'][-1]['id']}/"
    owner.call("patch", path, 400, company="山田商事")
    owner.call("patch", path, 400, number="99")
    assert owner.call("patch", path, 200, number="22")["attributes"] == {"支店": "北支店", "顧客番号": "0022"}
    assert clients(owner) == [("山田商事", "0011", 1), ("山田商事", "0022", 2)]


def test_a_number_that_many_firms_share_is_not_used(owner):
    rows = "".join(f"1,{name},増収だった。\n" for name in ("甲精機", "乙商店", "丙運輸"))
    upload(owner, "顧客番号,取引先,面談内容\n" + rows)
    assert [number for _, number, _ in clients(owner)] == ["", "", ""]


def test_numbers_that_start_again_in_each_branch_join_no_companies(owner):
    header = "顧客番号,取引先,支店,面談内容\n"
    rows = "1,甲精機,本店,増収。\n1,乙商店,北支店,減収。\n2,丙運輸,本店,増益。\n2,丁食品,北支店,減益。\n"
    report = upload(owner, header + rows)
    assert "at different branches were not used: 2" in owner.page(f"/imports/{report['id']}/")
    upload(owner, header + "3,戊製紙,本店,増収。\n3,つちのえパルプ,北支店,減収。\n")  # Renamed, and moved.
    assert [client[1:] for client in clients(owner) if client[1]] == [("3", 2)]
    assert len(clients(owner)) == 5


@pytest.mark.parametrize("text", [",面談内容", ""], ids=["notes", "list"])
def test_another_branchs_file_with_the_same_numbers_joins_no_companies(owner, text):
    upload(owner, "顧客番号,取引先,支店,面談内容\n1,甲精機,本店,増収。\n2,丙運輸,本店,増益。\n")
    before, note = described(owner), ",減収。" if text else ""
    report = upload(owner, f"顧客番号,取引先,支店{text}\n1,乙商店,北支店{note}\n2,丁食品,北支店{note}\n")
    assert "at different branches were not used: 2" in owner.page(f"/imports/{report['id']}/")
    assert before.items() <= described(owner).items()
    assert len(clients(owner)) == (4 if text else 2)
    upload(owner, f"顧客番号,取引先,支店{text}\n1,ｶ)ｺｳｾｲｷ,002{note}\n2,ﾍｲｳﾝﾕ,002{note}\n")
    assert described(owner)["甲精機"][1]["支店"] == "002"


def test_namesakes_notes_that_come_again_without_their_numbers_are_not_doubled(owner):
    upload(owner, NAMESAKES)
    upload(owner, "".join(line.partition(",")[2] for line in NAMESAKES.splitlines(keepends=True)))
    assert clients(owner) == [("山田商事", "0011", 1), ("山田商事", "0022", 1)]


def test_a_merged_company_keeps_its_own_row_of_the_list(owner):
    upload(owner, NAMESAKES)
    upload(owner, "顧客番号,格付\n11,A\n22,C\n")
    first, second = (row["id"] for row in companies(owner))
    assert owner.post(f"/companies/{second}/merge/", 200, into=first)["attributes"]["格付"] == "A"


def test_a_second_column_of_industries_is_edited_by_its_own_name(owner):
    upload(owner, "取引先,業種,業界,面談内容\n甲精機,製造業,自動車,増収だった。\n")
    changed = owner.call(
        "patch", f"/companies/{companies(owner)[0]['id']}/", 200, attributes={"業界": "航空"}
    )
    assert (changed["industry"], changed["attributes"]) == ("製造業", {"業界": "航空"})


def test_a_client_list_is_matched_and_its_new_rows_wait(owner):
    upload(owner, VISITS + "山田商事,2025-01-01,,,,増収だった。\n")
    report = upload(
        owner,
        "顧客番号,顧客名,支店,格付\n1,甲精機㈱,南支店,A\n2,丙運輸,本店,B\n3,山田商事,本店,C\n4,山田商事,北支店,D\n",
    )
    assert [report["companies"][key] for key in ("matched", "new", "ambiguous")] == [1, 1, 2]
    assert "These rows were not used" in owner.page(f"/imports/{report['id']}/")
    found = described(owner)
    assert found["甲精機株式会社"] == ("製造業", {"支店": "南支店", "格付": "A", "顧客番号": "1"})
    assert found["山田商事"] == ("", {})
    assert "丙運輸" not in found

    upload(owner, "顧客番号,取引先,面談内容\n1,コウセイキ,増収だった。\n2,丙運輸,減収だった。\n")
    assert ("甲精機株式会社", "1", 3) in clients(owner)
    owner.call("patch", f"/companies/{companies(owner, q='山田')[0]['id']}/", 200, number="4")
    assert [described(owner)[name][1]["格付"] for name in ("丙運輸", "山田商事")] == ["B", "D"]


def test_a_listed_number_keeps_a_namesake_away(owner):
    upload(owner, UNNUMBERED)
    upload(owner, "顧客番号,顧客名,格付\n1,山田商事,A\n")
    upload(owner, "顧客番号,取引先,面談内容\n2,山田商事,増収だった。\n")
    assert clients(owner) == [("山田商事", "1", 1), ("山田商事", "2", 1)]


def test_a_list_with_remarks_is_read_as_one_when_its_user_says_so(owner):
    upload(owner, VISITS)
    upload(owner, "会社名,格付,備考\n乙商店,B,来期は設備投資を予定している。\n", purpose="companies")
    upload(owner, '{"company": "乙商店", "attributes": {"規模": "小"}}\n', "list.jsonl", purpose="companies")
    upload(owner, "増収だった。", "note.txt", purpose="companies", expect="failed")
    assert described(owner)["乙商店"] == ("小売業", {"支店": "北支店", "格付": "B", "規模": "小"})
    assert owner.get("documents/")["count"] == 3


@pytest.mark.parametrize(("name", "make"), [("data_j.xls", jpx_list), ("Edinetcode.zip", edinet_code_list)])
def test_a_published_list_gives_later_filings_their_industry_but_overrules_nobody(owner, name, make):
    assert upload(owner, make(), name)["companies"]["new"] == 3
    assert not companies(owner)
    rows = [
        {"company": "甲精機株式会社", "industry": "製造業", "text": "増収でした。"},
        {"company": "旧乙食品", "code": "130A", "text": "減収でした。"},
        {"company": "株式会社丙倉庫", "text": "増益でした。"},
        {"company": "有限会社丙倉庫", "text": "減益でした。"},
    ]
    upload(owner, notes.jsonl(rows), "filings.jsonl")
    assert {company: industry for company, (industry, _) in described(owner).items()} == {
        "甲精機株式会社": "製造業",
        "旧乙食品": "食料品",
        "株式会社丙倉庫": "倉庫・運輸関連業",
        "有限会社丙倉庫": "",
    }


def test_an_owners_value_stands_until_it_is_given_back(owner):
    upload(owner, VISITS)
    path = f"/companies/{companies(owner, q='甲')[0]['id']}/"
    form = {
        "name": ["industry", "支店", "規模"],
        "shown": ["製造業", "本店", ""],
        "value": ["機械", "", "大"],
    }
    assert "notes.csv says: 製造業" in owner.submit(f"{path}attributes/", f"{path}edit/", **form)
    upload(owner, VISITS.replace("2025", "2026"))
    assert described(owner)["甲精機株式会社"] == ("機械", {"規模": "大"})
    assert owner.call("patch", path, 200, industry=None)["industry"] == "製造業"
    owner.call("patch", path, 400, name="新社名", attributes={"": "無名"})
    assert "甲精機株式会社" in described(owner)


def test_attributes_follow_a_merge_and_a_split(owner):
    upload(
        owner, "顧客番号,取引先,業種,格付,面談内容\n1,甲精機,製造業,,増収だった。\n2,乙商店,,B,減収だった。\n"
    )
    before = described(owner)
    second, first = (row["id"] for row in companies(owner))
    merged = owner.post(f"/companies/{second}/merge/", 200, into=first)
    assert (merged["industry"], merged["attributes"]) == ("製造業", {"格付": "B", "顧客番号": "1"})
    owner.post(f"/companies/{first}/split/", key="number:2")
    assert described(owner) == before


def test_names_that_a_number_has_joined_are_reported_and_stay_split(owner):
    table = "顧客番号,取引先,訪問日,面談内容\n1,甲精機,2025-04-09,増収だった。\n1,乙商店,2025-04-09,減収だった。\n"
    (joined,) = upload(owner, table)["joined"]
    owner.post(f"/companies/{joined['company']}/split/", key="name:乙商店")
    upload(owner, table.replace("2025", "2026"))
    assert clients(owner) == [("乙商店", "", 2), ("甲精機", "1", 2)]


@pytest.mark.parametrize(
    "table",
    [
        "顧客番号,取引先,支店,訪問日,面談内容\n98765,乙商店,南支店,2026-01-01,増収だった。\n",
        "顧客番号,取引先,支店\n98765,乙商店,南支店\n",
    ],
    ids=["notes", "list"],
)
def test_an_erased_import_leaves_none_of_its_values(owner, table):
    upload(owner, VISITS)
    report = upload(owner, table)
    other, own = (companies(owner, q=query)[0]["id"] for query in ("甲", "乙"))
    owner.post(f"/companies/{other}/merge/", 200, into=own)
    assert owner.get(f"/imports/{report['id']}/impact/")["attributes"] == 2
    preview = owner.page(f"/imports/{report['id']}/impact/")
    assert "Companies lose the attributes" in preview
    assert ("Its text goes" in preview) == ("面談内容" in table)
    owner.call("delete", f"/imports/{report['id']}/", 202)
    assert described(owner) == {"乙商店": ("小売業", {"支店": "北支店"})}
    run_jobs("purge")
    assert described(owner) == {"乙商店": ("小売業", {"支店": "北支店"})}
    assert "南支店" not in stored_values()
    assert "98765" not in stored_values()


def test_erasing_one_namesakes_notes_leaves_the_other_as_it_was(owner):
    upload(owner, NAMESAKES)
    report = upload(owner, "顧客番号,取引先,面談内容\n11,(株)山田,増収だった。\n22,ヤマダ,減収だった。\n")
    before = [row["id"] for row in companies(owner)]
    erase(owner, f"/imports/{report['id']}/")
    assert [row["id"] for row in companies(owner)] == before
    assert clients(owner) == [("山田商事", "0011", 1), ("山田商事", "0022", 1)]


def test_an_erased_company_takes_its_row_of_the_list(owner):
    upload(owner, VISITS)
    upload(owner, "会社名,格付\n乙商店,要注意\n")
    erase(owner, f"/companies/{companies(owner, q='乙')[0]['id']}/")
    assert "要注意" not in stored_values()
    assert "小売業" not in stored_values()


def test_a_gold_set_has_them_and_goes_with_the_list_that_gave_them(owner):
    rows = notes.rows(4, labelled=True)
    upload(owner, notes.jsonl(rows), "notes.jsonl")
    plain = owner.post("gold-sets/")
    name = rows[0]["company"]
    listing = upload(owner, f"会社名,業種,格付\n{name},製造業,A\n")
    gold = owner.post("gold-sets/")
    assert b"industry" not in owner.download(f"/gold-sets/{plain['id']}/export.csv")
    export = f"/gold-sets/{gold['id']}/export"
    public, named = (owner.rows(f"{export}.jsonl", names=names)[0] for names in (False, True))
    assert (public["industry"], public.get("attributes")) == ("製造業", None)
    assert (named["industry"], named["attributes"]) == ("製造業", {"格付": "A"})
    assert "格付".encode() not in owner.download(f"{export}.csv")
    files = {kind: owner.download(f"{export}.{kind}", names=True) for kind in ("csv", "xlsx", "zip")}
    assert '"struct"' in zipfile.ZipFile(io.BytesIO(files["zip"])).read("README.md").decode()

    erase(owner, f"/imports/{listing['id']}/")
    assert list(GoldSet.objects.order_by("id").values_list("is_withdrawn", flat=True)) == [False, True]
    for kind, content in files.items():
        again = upload(owner, content, f"gold.{kind}")
        assert described(owner)[name] == ("製造業", {"格付": "A"})
        erase(owner, f"/imports/{again['id']}/")
