import pytest

from extractor import InputError
from extractor.embeddings.pretraining import pretrain
from tests.extractor.invented import MECAB, Stop, comments, filings, stop_at

CORPUS = [f"{a.text[:-1]}が、{b.text}" for a in comments(12) for b in filings(range(4), size=9)]


def test_pretraining_learns_and_a_stopped_run_resumes_to_the_same_weights(tmp_path):
    options = {"analyser": MECAB, "size": 32, "epochs": 25}
    whole = pretrain(CORPUS, tmp_path / "whole", **options)
    assert 1 < whole.perplexity < 10  # Of about 90 words.

    with pytest.raises(Stop):
        pretrain(CORPUS, tmp_path / "halves", progress=stop_at(0.7), **options)
    with pytest.raises(InputError, match="other text or options"):
        pretrain(CORPUS, tmp_path / "halves", seed=1, **options)
    shares = []
    assert pretrain(CORPUS, tmp_path / "halves", progress=shares.append, **options) == whole
    assert not [share for share in shares if 0.02 < share < 0.7]
    files = [{file.name: file.read_bytes() for file in folder.iterdir()} for folder in tmp_path.iterdir()]
    assert files[0] == files[1]


def test_pretraining_refuses_too_little_text(tmp_path):
    with pytest.raises(InputError, match="and has 1"):
        pretrain(["同じ文です。"] * 500, tmp_path, analyser=MECAB)
