import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.text.prose import text_sentences
from extractor.text.split import split

ALPHABET = '増収あるでをア。｡．.！？、「」（）()・①1２％A"” 　'


@pytest.mark.parametrize(
    "marked",
    [
        "増収となった。|減益となった。",
        "増収となった｡|減益となった",
        "社長は「厳しい。まだ続く。」と話した。|来期は横ばい。",
        "当社（以下「甲」という。)は増収。|乙は減収。",
        "増収（円安のため。|減益となった。|来期（上期）は横ばい。",
        "増収となった。」|減益となった。",
        "増収となった。|（詳細は別紙のとおり。）|来期は横ばい。",
        "売上は，３．５％増加した．|利益は減少．|ア．国内は1.5倍のNo.1．",
        "本当か？と聞いた。|受注が増えた！|来期も期待できる？",
        '社長は"好調だ。増産する。"と述べた。|専務は”まだ早い。待つ。”と話す。|以上。',
        '27"の画面が好調。|32"は不調。',
        "増収となった。。|減益となった。。",
    ],
)
def test_where_sentences_end(marked):
    assert split(marked.replace("|", "")) == marked.split("|")


def test_two_stray_brackets_far_apart_do_not_pair():
    assert len(split("（" + "円安で増収となった。" * 50 + "）続く。")) == 51


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text(ALPHABET, max_size=40))
def test_splitting_loses_only_white_space(line):
    pieces = split(line)
    assert "".join("".join(pieces).split()) == "".join(line.split())
    assert all(piece and piece == piece.strip() for piece in pieces)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(ALPHABET, max_size=15).map(lambda text: f"{text}売上が増加"), min_size=1, max_size=6))
def test_a_note_loses_no_line_that_says_something(lines):
    found = "".join(sentence.text for sentence in text_sentences("\n".join(lines)))
    assert "".join(found.split()) == "".join("".join(lines).split())


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("【業況】\n・円安で増収\n・原料高", [("【業況】", "・円安で増収"), ("【業況】", "・原料高")]),
        ("1. 今後の予定\n来月再訪\n以上", [("1. 今後の予定", "来月再訪")]),
        (
            "①受注好調\n②新工場\n③設備投資\n今後も注視。",
            [("", "①受注好調"), ("", "②新工場"), ("", "③設備投資"), ("", "今後も注視。")],
        ),
        ("# 所感\n社長は強気\n-----\n売上高 1,200 1,300", [("所感", "社長は強気")]),
        ("【円安で大幅増収】\n来期は横ばい", [("", "【円安で大幅増収】"), ("", "来期は横ばい")]),
        ("円安が進み、\n輸出が伸びた。", [("", "円安が進み、輸出が伸びた。")]),
        ("・円安が進み、\n　輸出が伸びた。", [("", "・円安が進み、輸出が伸びた。")]),
        ("社長は「厳しい。\nまだ続く。」と話した。", [("", "社長は「厳しい。まだ続く。」と話した。")]),
        (
            "社長と面談。売上は好調\n来月再訪。",
            [("", "社長と面談。"), ("", "売上は好調"), ("", "来月再訪。")],
        ),
    ],
)
def test_notes_as_people_type_them(note, expected):
    assert [(sentence.section, sentence.text) for sentence in text_sentences(note)] == expected


def test_a_note_wrapped_at_a_fixed_width_is_rejoined():
    sentence = "半導体製造装置向けの部品の受注が春先から大きく伸びたことに加え"
    sentence += "円安の効果もあって上期の売上は過去最高を更新した。"
    wrapped = "\n".join(sentence[start : start + 22] for start in range(0, len(sentence), 22))
    assert [found.text for found in text_sentences(wrapped)] == [sentence]


def test_a_filing_as_plain_text_loses_its_captions():
    text = "連結業績\n（単位：百万円）\n当連結会計年度は増収となりました。\n" * 5
    assert [sentence.text for sentence in text_sentences(text)] == ["当連結会計年度は増収となりました。"] * 5
