from extractor.text.analyser import Analyser
from tests.extractor.invented import comments, fit


def test_a_user_word_is_kept_whole_and_gets_a_vector():
    model = fit(method="swem-lr", analyser=Analyser("mecab", ["半導体製造装置"]))
    vectors = model.members[0].features.vectors
    whole, part, other = vectors.table[vectors.rows(["半導体製造装置", "半導体", "猛暑"])]
    assert whole @ part > 2 * abs(whole @ other)


def test_word_vectors_can_be_trained_on_the_spot():
    model = fit(method="swem-lr", corpus=comments(40), settings={"embeddings": "corpus"})
    words = model.members[0].features.vectors.words
    assert {"猛暑", "受注"} <= set(words)
    assert len(words) < 200
