import datetime

import pytest

from extractor.errors import InputError
from extractor.text.company import company_key, securities_code
from extractor.text.dates import parse_date
from extractor.text.normalise import clean, normalise

FIRST_OF_APRIL = (
    "令和6年4月1日|令和６年４月１日（月）|R6.4.1|R06/04/01|r060401|2024/4/1|2024-04-01|2024.4.1|２０２４年４月１日|20240401"
    "|2024/4/1 13:05|2024-03-31T15:00:00Z|45383|1711929600000|1 Apr 2024|April 1, 2024|2024年4月|202404|20240401.0"
)


@pytest.mark.parametrize("text", FIRST_OF_APRIL.split("|"))
def test_ways_to_write_a_date(text):
    assert parse_date(text) == datetime.date(2024, 4, 1)


def test_other_eras_and_orders():
    assert parse_date("令和元年5月1日") == parse_date("H31.5.1") == datetime.date(2019, 5, 1)
    assert parse_date("13/5/2024") == parse_date("5/13/2024") == datetime.date(2024, 5, 13)


@pytest.mark.parametrize("text", ["2024/2/30", "4月上旬", "1200", "2024", "ABC 2024", "1234.5", ""])
def test_what_is_not_a_date(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["01/02/2024", "24/4/1", "6.4.1", "060401", "240401"])
def test_an_ambiguous_date_is_not_guessed(text):
    with pytest.raises(InputError, match="more than one way"):
        parse_date(text)


def test_spellings_of_one_company_share_a_key():
    spellings = ["株式会社ABCフーズ", "(株)ＡＢＣフーズ", "㈱ abcﾌｰｽﾞ", "（株）　ABC フーズ", "株)ABCフーズ"]
    assert len(set(map(company_key, spellings))) == 1


def test_other_legal_forms_are_other_companies():
    assert len(set(map(company_key, ["株式会社青葉", "有限会社青葉", "青葉株式会社", "合同会社青葉"]))) == 4
    assert company_key("㈲青葉") == company_key("有限会社青葉")


def test_securities_codes():
    assert [securities_code(text) for text in ("７２０３", "72030", "130a", "E02144", "12")] == [
        "7203",
        "7203",
        "130A",
        "",
        "",
    ]


def test_normalising_folds_what_cleaning_keeps():
    assert normalise(" ⻑期の　ＡＩ\n⺠間①") == "長期の AI 民間1"
    assert clean("⻑期の　ＡＩ\x00\ud800\r\n⺠間①") == "長期の　ＡＩ\n民間①"
