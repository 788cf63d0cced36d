from functools import partial

import numpy as np
import pytest

from extractor.fast.checking import check
from extractor.fast.passages import CorpusSampler
from extractor.fast.shipped import load_shipped
from extractor.finding import draw_from
from extractor.progress import silent
from tests.extractor.fast.corpora import Dictated, corpus, figure


@pytest.fixture(scope="module")
def rare():
    return corpus(24_000, factors=0.012)


def checked(model, sentences, seed=0):
    return check(
        load_shipped(), model, CorpusSampler(partial(draw_from, sentences), len(sentences), seed), silent
    )


def test_a_faithful_student_passes_on_a_small_sample():
    result = checked(Dictated(), corpus())
    assert (result.reason, result.full_share, result.fidelity.agreement) == ("passed", 0, 1)
    assert 1_000 < result.checked < 1_400


def test_rare_factors_get_a_larger_sample(rare):
    result = checked(Dictated(), rare)
    assert result.reason == "passed"
    assert result.checked > 4_000
    assert result.fidelity.factor_share == pytest.approx(0.012, rel=0.25)


@pytest.mark.parametrize("seed", range(4))
def test_a_blind_spot_fails_though_it_is_one_sentence_in_four_hundred(rare, seed):
    model = Dictated(lambda s: s.label == "wrong" and figure(s) % 300 == 7)
    assert checked(model, rare, seed).reason == "failed"


def test_the_weighted_sample_estimates_the_agreement_of_the_whole_corpus():
    sentences, model = corpus(), Dictated(lambda s: figure(s) % 10 == 7)
    full, quick = (one.predict(sentences)[:, 0] >= 0.4 for one in (model, Dictated()))
    estimates = [checked(model, sentences, seed).fidelity.agreement for seed in range(4)]
    assert np.mean(estimates) == pytest.approx(2 * sum(full & quick) / (sum(full) + sum(quick)), abs=0.03)


def test_agreeing_that_there_are_no_factors_proves_nothing():
    assert checked(Dictated(), corpus(factors=0)).reason == "rare"


def test_the_same_factors_with_other_probabilities_fail():
    class Swapped(Dictated):
        def _predict(self, sentences, progress):
            return super()._predict(sentences, progress)[:, [0, 2, 1]]

    result = checked(Swapped(), corpus())
    assert (result.reason, result.fidelity.agreement) == ("failed", 1)


def test_one_long_document_is_sampled_like_many():
    sentences = corpus()
    for position, sentence in enumerate(sentences):
        sentence.document, sentence.position = "one", position
    result = checked(Dictated(), sentences)
    assert result.reason == "passed"
    assert result.checked < 1_400
