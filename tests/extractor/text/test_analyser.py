import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.errors import InputError
from extractor.text.analyser import ANALYSERS, Analyser, Token
from extractor.text.normalise import normalise
from extractor.text.user_words import STAND_IN

pytestmark = pytest.mark.parametrize("name", ANALYSERS)


def surfaces(analyser, text):
    return [token.surface for token in analyser.analyse([text])[0]]


def test_tokens_have_lemma_and_part_of_speech(name):
    assert Analyser(name).analyse(["受注が伸び悩んだ。", "　"]) == [
        (
            Token("受注", "受注", "名詞", "サ変接続"),
            Token("が", "が", "助詞", "格助詞"),
            Token("伸び悩ん", "伸び悩む", "動詞", "自立"),
            Token("だ", "だ", "助動詞", ""),
            Token("。", "。", "記号", "句点"),
        ),
        (),
    ]


def test_width_makes_no_difference_and_punctuation_is_never_a_noun(name):
    wide, narrow = Analyser(name).analyse(
        ["ＥＣ売上（１，２００．５％増）が伸びた", "EC売上(1,200.5%増)が伸びた"]
    )
    assert wide == narrow
    assert [token.surface for token in wide if token.pos == "記号"] == ["(", ",", ".", "%", ")"]
    assert Token("が", "が", "助詞", "格助詞") in wide


def test_a_long_sentence_is_not_cut_inside_a_word(name):
    assert set(surfaces(Analyser(name), "半導体製造装置、" * 200)) == {"半導体", "製造", "装置", "、"}


def test_text_after_a_nul_or_half_a_surrogate_pair_is_kept(name):
    assert surfaces(Analyser(name), "売上\x00受注\ud800利益") == ["売上", "受注", "利益"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(st.sampled_from(f'売上が増えたｶﾞ ,*"\\%A1㈱顳😀\n{STAND_IN}'), max_size=30), st.booleans())
def test_the_words_join_back_to_the_text(name, text, with_words):
    analyser = Analyser(name, ["上が増", "A1", "顳"] if with_words else [])
    assert "".join(surfaces(analyser, text)) == normalise(text).replace(" ", "")


def test_analysers_share_sentences_and_tokens(name):
    first, other = Analyser(name).analyse(["受注が増えた", "受注は減った"])
    assert Analyser(name).analyse(["受注が増えた"])[0] is first
    assert other[0] is first[0]


def test_progress_rises_to_one(name):
    shares = []
    Analyser(name).analyse(["増収"] * 450, shares.append)
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_misspelt_name_is_refused(name):
    with pytest.raises(InputError, match="janome or mecab"):
        Analyser(name.upper())


def test_user_words_are_single_nouns_with_the_neighbours_of_a_noun(name, capfd):
    words = ["ぽかぽか食堂", "巣ごもり", "巣ごもり需要", "Ｍ＆Ａ"]
    ours = Analyser(name, words).analyse(["ぽかぽか食堂は巣ごもり需要とM&Aで伸びた"])[0]
    plain = Analyser(name).analyse(["食堂は需要と工場で伸びた"])[0]
    assert [token.surface for token in ours[:6:2]] == ["ぽかぽか食堂", "巣ごもり需要", "M&A"]
    assert [token[2:] for token in ours] == [token[2:] for token in plain]
    assert capfd.readouterr() == ("", "")


def test_user_words_do_not_break_up_other_words(name):
    assert surfaces(Analyser(name, ["AI", "リース"]), "MAILとリリースとAI") == [
        "MAIL",
        "と",
        "リリース",
        "と",
        "AI",
    ]


def test_one_analysers_words_do_not_reach_another(name):
    assert surfaces(Analyser(name, ["営業利益"]), "営業利益") == ["営業利益"]
    assert surfaces(Analyser(name), "営業利益") == ["営業", "利益"]
