import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer

import extractor
from extractor import InputError, Sentence
from extractor.base.examples import Examples
from extractor.embeddings.elmo import Elmo
from extractor.embeddings.pretrained import SHIPPED
from extractor.embeddings.swem import pool
from tests.extractor.invented import MECAB, filings


def examples(*texts):
    return Examples.analyse([Sentence(text) for text in texts], MECAB)


def features(method, **settings):
    return extractor.train(filings(), method, analyser=MECAB, settings=settings).members[0].features


def test_tfidf_agrees_with_scikit_learn():
    ours, texts = features("tfidf-lr", ngrams=1), examples("受注の増、受注の増加", "未知")
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True, vocabulary=ours.columns)
    theirs.fit(examples(*{sentence.text for sentence in filings()}).words)
    np.testing.assert_allclose(
        ours.transform(texts).toarray(), theirs.transform(texts.words).toarray(), atol=1e-6
    )


def test_swem_is_the_mean_and_maximum_of_the_known_words():
    vectors = features("word2vec-mlp")
    pair = vectors.table[vectors.rows(["受注", "好調"])]
    known, unknown = pool(vectors, examples("受注 zzqq 好調", "zzqq"))
    np.testing.assert_allclose(known, [*pair.mean(axis=0), *pair.max(axis=0)])
    assert not unknown.any()


def test_scdv_is_normalised_and_then_made_sparse():
    scdv = features("scdv-mlp", clusters=4)
    fetched = scdv.transform(examples(*(sentence.text for sentence in filings([9])))).fetch(np.arange(24))
    rows = fetched.reshape(24, 4 * 128) / (4 * 128) ** 0.5
    lengths = np.linalg.norm(rows, axis=1)
    assert ((lengths > 0.98) & (lengths < 1)).all()
    assert np.abs(rows[rows != 0]).min() > 0.99 * scdv.cut > 0


def test_the_shipped_vectors_know_which_words_are_alike_and_all_weights_fit_in_20_mb():
    vectors = features("word2vec-mlp")
    good, firm, board = vectors.table[vectors.rows(["好調", "堅調", "取締役"])]
    assert good @ firm > 2 * abs(good @ board)
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 20_000_000


def test_elmo_reads_a_word_by_its_context_above_the_first_layer():
    states = (
        features("elmo-mlp").transform(examples("売上が増加した", "費用が増加する見込み")).fetch(np.arange(2))
    )
    difference = np.abs(states[0, 2] - states[1, 2]).max(axis=1)
    assert difference[0] < 1e-5
    assert (difference[1:] > 0.1).all()


def test_neither_direction_of_elmo_sees_the_word_that_it_predicts():
    words = torch.randn(1, 5, 16, generator=torch.Generator().manual_seed(0)).repeat(2, 1, 1)
    words[1, 2] += 1
    for ahead, behind in Elmo("あ", 16)(words, torch.tensor([5, 5]))[1:]:
        assert ((ahead[0] - ahead[1]).abs().amax(dim=1) > 1e-6).tolist() == [False, False, True, True, True]
        assert ((behind[0] - behind[1]).abs().amax(dim=1) > 1e-6).tolist() == [True, True, True, False, False]


def test_damaged_embeddings_are_named(tmp_path):
    (tmp_path / "word2vec.safetensors").write_bytes(b"half")
    with pytest.raises(InputError, match="is damaged"):
        features("swem-lr", embeddings=tmp_path)
