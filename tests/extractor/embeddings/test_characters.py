from hypothesis import given, settings
from hypothesis import strategies as st

from extractor import Sentence
from extractor.embeddings.characters import character_ngrams


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text(max_size=6), min_size=1, max_size=5))
def test_character_ngrams_never_cross_from_one_sentence_to_the_next(texts):
    together = character_ngrams(map(Sentence, texts))
    for row, text in enumerate(texts):
        assert (together[[row]] != character_ngrams([Sentence(text)])).nnz == 0
