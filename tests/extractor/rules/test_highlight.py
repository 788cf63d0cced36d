import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.rules.highlight import highlight


def test_the_original_text_is_marked_whatever_its_width():
    assert highlight(
        "㈱北野のﾃﾞｼﾞﾀﾙ機器とＥＣ　事業が好調でした。", ("が好調",), ["デジタル機器", "EC事業"]
    ) == [
        ("㈱北野の", ""),
        ("ﾃﾞｼﾞﾀﾙ機器", "keyword"),
        ("と", ""),
        ("ＥＣ　事業", "keyword"),
        ("が好調", "clue"),
        ("でした。", ""),
    ]


def test_a_distant_particle_is_left_unmarked():
    assert highlight("台数が大幅に減少した", ("が減少",), []) == [
        ("台数が大幅に", ""),
        ("減少", "clue"),
        ("した", ""),
    ]


def test_a_clue_wins_over_a_keyword():
    assert highlight("部品販売不振", ("不振",), ["販売不振"]) == [
        ("部品", ""),
        ("販売", "keyword"),
        ("不振", "clue"),
    ]


WORDS = st.text(st.sampled_from("増減がのるいしたｶﾞガ㈱(.*\\[ \n\u3099e\u0301"), max_size=4)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(WORDS).map("".join), st.lists(WORDS, max_size=4), st.lists(WORDS, max_size=4))
def test_the_pieces_join_back_to_the_text(text, clues, keywords):
    pieces = [piece for piece, _ in highlight(text, tuple(clues), keywords)]
    assert "".join(pieces) == text
    assert all(pieces)


def test_the_web_process_loads_nothing_heavy():
    code = "import sys, extractor.rules.highlight; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "janome", "fugashi"} & set(loaded)
