import json
from dataclasses import replace

import numpy as np
import pytest

import extractor
from extractor import fast
from extractor.base.networks import weights_of
from extractor.causes.tags import InContext
from extractor.fast import shipped
from extractor.fast.cascade import Cascade
from extractor.fast.student import KINDS
from extractor.models.storage import write_model
from tests.extractor.fast.corpora import Dictated, corpus, figure, prepared
from tests.extractor.invented import MECAB, Stop, comments, filings, stop_at


@pytest.fixture(scope="module")
def contrary():
    """A model of another guideline, which the shipped student knows nothing of, and its fast path."""
    turned = {"factor": "wrong", "related": "factor", "wrong": "related"}
    labelled = [replace(s, label=turned[s.label]) for s in filings()]
    model = extractor.train(
        labelled, "tfidf-lr", analyser=MECAB, settings={"context_weight": 0.05, "regularisation": 0.001}
    )
    return model, prepared(model, corpus())


def test_the_starter_needs_only_a_check():
    starter, new = extractor.load(), corpus(300, seed=1)
    scorer = prepared(starter, corpus())
    assert (scorer.report["reason"], scorer.report["taught"]) == ("passed", 0)
    scores = scorer.predict(new)
    assert scores.dtype == np.float32
    assert scores.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(scores - starter.predict(new)).mean() < 0.03


def test_the_shipped_student_imitates_the_shipped_starter():
    texts = [s.text for s in comments(40)]
    difference = shipped.load_shipped().predict(texts, 0.4).scores - extractor.load().predict(texts)
    assert np.abs(difference).mean() < 0.08


def test_another_model_is_distilled_with_its_context(contrary):
    model, scorer = contrary
    new = corpus(500, seed=1)
    assert scorer.report["is_fast"]
    assert scorer.report["taught"] > 0
    assert np.abs(scorer.predict(new) - model.predict(new)).mean() < 0.02


def test_a_saved_scorer_scores_the_same_and_is_checked_but_not_taught_again(contrary, tmp_path):
    model, scorer = contrary
    scorer.save(tmp_path)
    known, new = fast.load(tmp_path, model), corpus(seed=1)
    np.testing.assert_array_equal(known.predict(new[:500]), scorer.predict(new[:500]))
    assert known.report == json.loads(json.dumps(scorer.report, allow_nan=False))
    again = prepared(model, new, known=known).report
    assert (again["is_fast"], again["taught"], again["checked"] > 0) == (True, 0, True)


def test_what_cannot_be_learnt_is_left_to_the_full_model():
    model, sentences = Dictated(lambda s: figure(s) % 7 == 3), corpus()
    scorer = prepared(model, sentences)
    assert (scorer.report["is_fast"], scorer.report["reason"]) == (False, "failed")
    _, _, fine_tuned_on, last_check, _ = ({s.text for s in call if figure(s)} for call in model.calls)
    assert len(fine_tuned_on) > 1_000
    assert not fine_tuned_on & last_check
    np.testing.assert_array_equal(scorer.predict(sentences[:200]), model.predict(sentences[:200]))


def test_a_small_corpus_is_not_even_sampled(tmp_path):
    starter = extractor.load()
    fast.prepare(starter, pytest.fail, 500).save(tmp_path)
    scorer = fast.load(tmp_path, starter)
    assert scorer.report == {"is_fast": False, "reason": "small", "checked": 0, "agreement": None}
    np.testing.assert_array_equal(scorer.predict(comments(5)), starter.predict(comments(5)))


def test_the_full_model_reads_all_that_it_can_within_the_patience():
    model, sentences = Dictated(), corpus()
    assert prepared(model, sentences, patience=600).report["reason"] == "small"
    assert prepared(model, sentences, patience=1e-6).report["reason"] == "passed"


def test_a_scorer_that_the_first_release_saved_still_scores_but_is_not_built_on(tmp_path):
    student, model, sentences = shipped.load_shipped(), Dictated(), corpus()
    old = {"slots": student.table.buckets, "screen": student.linear, "reader": weights_of(student.network)}
    state = {"cascade": {"student": old, "threshold": 0.4, "band": 0.0}}
    write_model(tmp_path, {"version": 1, "report": {"is_fast": True}}, state)
    known = fast.load(tmp_path, model)
    np.testing.assert_allclose(known.predict(sentences[:50]), model.predict(sentences[:50]), atol=0.02)
    assert prepared(model, sentences, known=known).cascade.student is student


def test_progress_can_cancel():
    with pytest.raises(Stop):
        prepared(Dictated(), corpus(), progress=stop_at(0.01))


def test_only_close_calls_reach_the_full_model_and_no_document_affects_another():
    model = Dictated()
    sentences = corpus(60) + comments(40)
    cascade = Cascade(shipped.load_shipped(), 0.4, np.full(len(KINDS), 1.5))
    together = cascade.predict(model, sentences)
    assert 0 < len(model.calls[0]) < 50
    for start, end in ((0, 20), (20, 61), (61, 100), (0, 0)):
        np.testing.assert_allclose(
            cascade.predict(model, sentences[start:end]), together[start:end], atol=1e-5
        )


def test_the_starters_context_is_kept():
    starter, sentences = (
        extractor.load(),
        [replace(s, document="one", position=n) for n, s in enumerate(comments(40))],
    )
    alone, full = starter.predict([s.text for s in sentences]), starter.predict(sentences)
    assert np.abs(alone - full).max() > 0.01
    np.testing.assert_allclose(starter.in_context(alone, sentences), full, atol=1e-4)


def test_the_recipe_teaches_a_student_from_nothing():
    model, kinds = Dictated(), {"filings": corpus(30), "watchers": comments(10)}
    student = shipped.build_student(model, {kind: [InContext(s.text) for s in kinds[kind]] for kind in kinds})
    draft = student.predict([s.text for s in kinds["filings"] + kinds["watchers"]], 0.4)
    assert model.decide(draft.scores[:30]) == model.decide(model.predict(kinds["filings"]))
    assert [KINDS[kind] for kind in draft.kinds] == ["filings"] * 30 + ["watchers"] * 10
