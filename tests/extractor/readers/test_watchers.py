import datetime

from extractor.readers import preview
from tests.extractor.readers.samples import documents, save, texts

TOP = "Ⅰ．景気の現状に対する判断理由等,,,,,\n,,,,,\n　１．北海道,,,,,\n,,,,,（－：回答が存在しない）\n"
PLACE = '"家計\n動向\n関連\n\n(北海道)"'


def test_comments_come_with_their_details_and_placeholders_are_passed_over(tmp_path):
    content = TOP + (
        "分野,,景気の現状判断,業種・職種,判断の理由,追加説明及び具体的状況の説明\n"
        f"{PLACE},,◎,－,－,－\n"
        ",,○,書店（店長）,来客数の動き,・雪が少なく客足が伸びた。文具も好調である。,・下書きである。\n"
        ",,□,＊,＊,＊\n"
    )
    path = save(tmp_path, "202403_watcher4.csv", content, "cp932")
    (found,) = documents(path)
    assert texts([found]) == ["雪が少なく客足が伸びた。", "文具も好調である。"]
    assert (found.survey, found.date, preview(path)) == (True, datetime.date(2024, 3, 1), [])
    assert found.details == {
        "month": "2024-03",
        "question": "current",
        "field": "家計動向関連",
        "region": "北海道",
        "judgement": "○",
        "trade": "書店（店長）",
        "reason": "来客数の動き",
    }


def test_the_early_form_has_its_comment_under_either_half_of_a_merged_header(tmp_path):
    content = TOP + (
        "分野,,景気の現状判断,業種・職種,景気の現状に対する判断理由,\n"
        f"{PLACE},,○,書店店員,,・客足が伸びた。\n"
        ",,▲,通信業,・契約が減った。,\n"
    )
    found = documents(save(tmp_path, "watcher4.csv", content, "cp932"))
    assert texts(found) == ["客足が伸びた。", "契約が減った。"]
    assert found[0].date is None
