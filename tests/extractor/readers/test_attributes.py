import json

import pytest

from extractor.errors import InputError
from extractor.readers import Columns, Document, ListedCompany, preview, read
from extractor.text.attributes import number_key
from tests.extractor.readers.lists import edinet_code_list, jpx_list

TABLE = (
    "CIF,取引先,業種名,取引店,設立,本文\n007,甲社,製造業,本店,1970,増収。\n1.2E+11,乙社,同上,-,1980,減収。\n"
)


def documents(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [item for item in read(path, **options) if isinstance(item, Document)]


def test_well_known_columns_are_read_unless_others_are_chosen(tmp_path):
    first, second = documents(tmp_path, "a.csv", TABLE)
    assert first.attributes == {"顧客番号": "007", "industry": "製造業", "支店": "本店"}
    assert (second.attributes, second.dropped_columns) == ({"industry": "製造業"}, ("設立",))
    (notice,) = (item for item in read(tmp_path / "a.csv") if not isinstance(item, Document))
    assert "“1.2E+11” have lost their last digits" in str(notice.error)
    assert preview(tmp_path / "a.csv")[0].columns == Columns(5, company=1, number=0, attributes=[2, 3])
    chosen = {"": Columns(5, company=1, attributes=[1, 4])}
    assert documents(tmp_path, "a.csv", TABLE, columns=chosen)[0].attributes == {"設立": "1970"}
    with pytest.raises(InputError, match="no column 10"):
        documents(tmp_path, "a.csv", TABLE, columns={"": Columns(5, attributes=[9])})


@pytest.mark.parametrize(
    "table",
    [
        "ｺｷｬｸﾊﾞﾝｺﾞｳ,会社名,ｼﾃﾝﾒｲ,ｷﾞｮｳｼｭ,ﾀﾝﾄｳｼｬ,本文\n7,甲社,本店,製造業,佐藤,増収。\n",
        "顧客ｺｰﾄﾞ,会社名,取扱店,業種,業種名,営業担当,本文\n7,甲社,本店,24,製造業,佐藤,増収。\n",
        "訪問先：甲社\n顧客番号：7\n店名：本店\n業種：製造業\n担当：佐藤\n増収だった。\n",
    ],
)
def test_an_attribute_has_one_name_however_a_file_heads_it(tmp_path, table):
    (found,) = documents(tmp_path, "a.txt" if "：" in table else "a.csv", table)
    usual = {"顧客番号": "7", "支店": "本店", "industry": "製造業", "担当者": "佐藤"}
    assert usual.items() <= found.attributes.items()


def test_a_diary_keeps_its_number_and_gives_it_to_no_other_company(tmp_path):
    diary = "訪問先：甲社\n顧客番号：7\n訪問日：2025/4/1\n増収だった。\n訪問日：2025/5/1\n減収だった。\n"
    diary += "顧客番号：8\n訪問先：乙社\n増益だった。\n"
    numbers = [each.attributes.get("顧客番号") for each in documents(tmp_path, "a.txt", diary)]
    assert numbers == ["7", "7", None]


@pytest.mark.parametrize(
    ("header", "cells", "is_list"),
    [
        ("備考", ["メイン先。", "", ""], True),
        ("事業内容", ["金属部品の製造および販売。"] * 3, True),
        ("最終訪問日", ["2025/4/1"] * 3, True),
        ("備考", ["受注が増えた。"] * 3, False),
        ("面談内容", ["受注が増えた。", "", ""], False),
    ],
)
def test_a_client_list_is_told_from_notes(tmp_path, header, cells, is_list):
    rows = "".join(f"{number},第{number}商事,本店,{cell}\n" for number, cell in enumerate(cells, 1))
    found = documents(
        tmp_path, "a.csv", f"顧客番号,漢字氏名,支店,{header}\n{rows}合計,,,\n", lists="recognised"
    )
    listed = [each.company for each in found if isinstance(each, ListedCompany)]
    assert listed == (["第1商事", "第2商事", "第3商事"] if is_list else [])


def test_an_exported_attribute_is_never_taken_for_a_field(tmp_path):
    table = "company,text,attributes.設立日,attributes.label\n甲社,増収。,1970-01-01,factor\n"
    (found,) = documents(tmp_path, "a.csv", table)
    assert (found.date, found.sentences[0].label) == (None, None)
    assert found.attributes == {"設立日": "1970-01-01", "label": "factor"}


def test_json_rows_give_them_however_late(tmp_path):
    row = {"document": "d", "company": "甲社", "text": "増収。"}
    rows = [row | {"position": place} for place in range(300)]
    rows[-1] |= {"industry": "製造業", "attributes": {"時刻:区分": 3, "空": None}}
    (found,) = documents(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)))
    assert found.attributes == {"industry": "製造業", "時刻：区分": "3"}


def test_causes_source_says_whose_the_causes_are(tmp_path):
    row = {"text": "増収。", "label": "factor", "label_source": "person", "p_factor": 0.9, "causes": []}
    rows = [row | {"causes_source": source} for source in ("person", "model")]
    found = documents(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)))
    assert [each.sentences[0].causes for each in found] == [(), None]


@pytest.mark.parametrize(("name", "make"), [("data_j.xls", jpx_list), ("Edinetcode.zip", edinet_code_list)])
def test_published_lists_give_their_companies_and_nothing_else(tmp_path, name, make):
    found = documents(tmp_path, name, make(), lists="recognised")
    assert all(isinstance(each, ListedCompany) and each.is_published for each in found)
    assert [(each.code, each.attributes["industry"]) for each in found] == [
        ("130A", "食料品"),
        ("6001", "機械"),
        ("9301", "倉庫・運輸関連業"),
    ]


def test_a_list_is_no_text(tmp_path):
    with pytest.raises(InputError, match="list of companies"):
        documents(tmp_path, "data_j.xls", jpx_list())
    with pytest.raises(InputError):  # Visits whose text is missing.
        documents(tmp_path, "a.csv", "取引先,訪問日,支店\n甲社,2025/4/1,本店\n", lists="recognised")


def test_the_spellings_of_a_number():
    assert set(map(number_key, ["001234", "1234", "１２３４", "1,234", "1234.0", "1.234E+03"])) == {"1234"}
    assert [number_key(each) for each in ("A-01", "0000", "1.23457E+12")] == ["a-01", "", ""]
