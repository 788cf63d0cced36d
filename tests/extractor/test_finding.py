from itertools import chain
from operator import length_hint

import numpy as np
import pytest

import extractor
from extractor import finding
from extractor.fast import scorer
from extractor.fast.scorer import SMALLEST_CORPUS
from tests.extractor.fast.corpora import Dictated, corpus
from tests.extractor.invented import write_rows


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(scorer, "PATIENCE", 0)


def test_three_lines_give_a_files_factors(tmp_path):
    factor = "原材料価格の高騰により、営業利益は前期比12％減となりました。"
    (tmp_path / "note.txt").write_text(f"{factor}次回は来月10日に訪問予定。", encoding="cp932")
    assert [(found.text, found.label) for found in extractor.extract(tmp_path)] == [(factor, "factor")]


def test_each_factor_has_its_score_and_causes_and_makes_a_row_of_a_table(tmp_path):
    import pandas

    (tmp_path / "note.txt").write_text(
        "営業利益は減益。これは主に、原材料価格の高騰によるものです。", encoding="utf-8"
    )
    (row,) = pandas.DataFrame(sentence.as_row() for sentence in extractor.extract(tmp_path)).itertuples()
    assert row.p_factor > 0.5
    assert [(row.text[c["start"] : c["end"]], c["direction"]) for c in row.causes] == [
        ("原材料価格の高騰", "down")
    ]
    assert [found.causes for found in extractor.extract(tmp_path, causes=False)] == [None]


def test_a_long_stream_is_read_and_checked_a_stretch_at_a_time(monkeypatch, impatient):
    monkeypatch.setattr(finding, "_SENTENCES_PER_CHECK", SMALLEST_CORPUS)
    sentences, model = corpus(2 * SMALLEST_CORPUS + 100), Dictated(lambda s: s.section == "new")
    for sentence in sentences[-100:]:
        sentence.section = "new"
    stream = iter(sentences)
    batches = finding.scored(stream, model)
    first = next(batches)
    assert length_hint(stream) >= SMALLEST_CORPUS
    parts, scores, were_fast = zip(first, *batches, strict=True)
    assert list(chain(*parts)) == sentences
    assert were_fast == (True, True, True, True, False)
    np.testing.assert_allclose(np.vstack(scores), model.predict(sentences), atol=1e-5)


def test_the_full_model_reads_all_of_a_stream_that_takes_it_under_half_a_minute():
    sentences = corpus(SMALLEST_CORPUS + 500)
    parts, _, were_fast = zip(*finding.scored(iter(sentences), Dictated()), strict=True)
    assert (list(chain(*parts)), any(were_fast)) == (sentences, False)


def test_the_full_model_can_be_insisted_on(tmp_path, impatient):
    path, sentences_read = write_rows(tmp_path / "many.jsonl", corpus()), {}
    for full_model in (False, True):
        model = Dictated()
        assert len(list(extractor.extract(path, model=model, full_model=full_model, causes=False))) > 1_500
        sentences_read[full_model] = sum(map(len, model.calls))
    assert sentences_read[False] < 7_000 < sentences_read[True] == SMALLEST_CORPUS
