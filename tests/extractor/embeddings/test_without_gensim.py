import sys

import pytest

from extractor import InputError
from extractor.embeddings.pretraining import pretrain


def test_pretraining_names_the_cure_before_it_reads_any_text(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    texts = iter(["受注が増えた。"])
    with pytest.raises(InputError, match=r"youin\[word2vec\]"):
        pretrain(texts, tmp_path)
    assert list(texts)
