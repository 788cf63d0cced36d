import random
from functools import partial

import numpy as np
import pytest

from extractor import Sentence
from extractor.fast.checking import check
from extractor.fast.passages import CorpusSampler
from extractor.fast.shipped import load_shipped
from extractor.finding import draw_from
from extractor.progress import silent
from tests.extractor.fast.corpora import Dictated, corpus, figure
from tests.extractor.invented import PRODUCTS


@pytest.fixture(scope="module")
def rare():
    return corpus(24_000, factors=0.012)


def checked(model, sentences, seed=0):
    return check(
        load_shipped(), model, CorpusSampler(partial(draw_from, sentences), len(sentences), seed), silent
    )


def test_a_faithful_student_passes_and_still_leaves_the_doubtful_band_to_the_full_model():
    result = checked(Dictated(), corpus())
    assert (result.reason, result.fidelity.agreement) == ("passed", 1)
    assert result.cascade.bands.min() > 1
    assert result.checked < 3_000


def among_filings(notes):
    """The student takes none of these notes for factors, and they hold few of the corpus's."""
    remarks = [
        "社長と面談、{}の話をうかがったとのこと",
        "来月は{}の件で再訪問の予定",
        "{}は奥様が担当している様子",
    ]
    chance = random.Random(0)
    texts = [chance.choice(remarks).format(chance.choice(PRODUCTS)) for _ in range(notes)]
    return corpus(factors=0.5) + [Sentence(text, f"note-{n // 5}", n % 5) for n, text in enumerate(texts)]


@pytest.mark.parametrize("notes", [100, 1_500])
def test_a_minority_kind_of_text_is_not_vouched_for_by_the_majority(notes):
    sentences, model = (
        among_filings(notes),
        Dictated(lambda s: s.text.startswith("社長") and "食品" in s.text),
    )
    result = checked(model, sentences)
    assert result.reason == "passed"
    full, quick = model.predict(sentences[-notes:]), result.cascade.predict(model, sentences[-notes:])
    assert model.decide(quick) == model.decide(full)
    assert "factor" in model.decide(full)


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
    assert result.checked < 3_000


def test_a_check_that_finds_nothing_to_read_does_not_pass():
    sampler = CorpusSampler(lambda about, seed: [], 50_000, 0)
    assert check(load_shipped(), Dictated(), sampler, silent).reason == "failed"
