"""Skip-gram word vectors (Mikolov et al. 2013)."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.settings import OWN_EMBEDDINGS
from extractor.base.splits import chunks
from extractor.base.tensors import State
from extractor.embeddings.pretrained import WORD2VEC, read_pretrained
from extractor.embeddings.sequences import Sequences, pad
from extractor.errors import InputError
from extractor.progress import Progress, portion
from extractor.text.analyser import Analyser
from extractor.text.words import words_of

_SIZE = 128
_EPOCHS = 5
_MAX_WORDS = 50_000
_CHUNK_SENTENCES = 10_000
_LARGE_CORPUS = 100_000


class WordVectors:
    """A table of vectors. Row 0 is zero, and stands for padding and for every unknown word."""

    def __init__(self, words: list[str], stored: np.ndarray) -> None:
        self.words, self._stored = words, stored.astype(np.float16, copy=False)
        self._rows = {word: row for row, word in enumerate(words, 1)}
        # Skip-gram vectors share a large common part, and their length mostly tells how rare a word is.
        vectors = self._stored.astype(np.float32)
        vectors -= vectors.mean(axis=0)
        vectors /= np.sqrt(np.square(vectors).mean(axis=1, keepdims=True)) + 1e-8
        self.table = np.pad(vectors, ((1, 0), (0, 0)))

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> "WordVectors":
        if data.word_vectors is None and data.settings.embeddings == OWN_EMBEDDINGS:
            require_gensim()
            corpus = Examples.analyse(data.corpus, data.analyser, portion(progress, 0, 0.5))
            sentences = data.training.words + corpus.words
            data.word_vectors = train_word2vec(sentences, data.seed, portion(progress, 0.5, 1))
        elif data.word_vectors is None:
            pretrained = read_pretrained(WORD2VEC, data.settings.embeddings, cls.restore)
            data.word_vectors = pretrained._with_user_words(data.analyser, progress)
        return data.word_vectors

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row in the table. A sentence with no words reads as one unknown word."""
        return np.array([self._rows.get(word, 0) for word in words] or [0], np.int32)

    def transform(self, examples: Examples) -> Sequences:
        sentences = [self.rows(words) for words in examples.words]

        def fetch(rows: np.ndarray) -> np.ndarray:
            return self.table[pad([sentences[row] for row in rows], np.int64)][:, :, None]

        return Sequences(np.array([len(rows) for rows in sentences]), 1, self.table.shape[1], fetch)

    def state(self) -> State:
        return {"words": self.words, "vectors": self._stored}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(state["words"], state["vectors"])

    def _with_user_words(self, analyser: Analyser, progress: Progress) -> "WordVectors":
        """Give each new word of the user dictionary the mean vector of the words that it replaces."""
        new = [word for word in analyser.words if word not in self._rows]
        added = {}
        for word, tokens in zip(new, Analyser(analyser.name).analyse(new, progress), strict=True):
            if known := [row - 1 for row in self.rows(words_of(tokens)) if row]:
                added[word] = self._stored[known].mean(axis=0)
        if not added:
            return self
        return WordVectors([*self.words, *added], np.vstack([self._stored, *added.values()]))


def require_gensim() -> Any:
    """Call it before tokenising a corpus, which takes long."""
    try:
        import gensim
    except ImportError as error:
        raise InputError(
            "Training word2vec needs gensim, which has no wheel for this Python. Use Python 3.13, "
            "or build it with: pip install 'youin[word2vec]'"
        ) from error
    return gensim


def train_word2vec(sentences: Sequence[Sequence[str]], seed: int, progress: Progress) -> WordVectors:
    large = len(sentences) > _LARGE_CORPUS
    model = require_gensim().models.Word2Vec(
        sg=1,
        vector_size=_SIZE,
        min_count=3 if large else 1,
        max_final_vocab=_MAX_WORDS,
        sample=1e-4 if large else 1e-3,
        seed=seed,
        workers=1,  # With more, the seed no longer decides the result.
    )
    model.build_vocab(sentences)
    # Gensim calls back only after a whole epoch. Short chunks let `progress` report, and cancel.
    steps = list(chunks(sentences, _CHUNK_SENTENCES)) * _EPOCHS
    rates = np.linspace(model.alpha, model.min_alpha, len(steps) + 1)
    for done, chunk in enumerate(steps):
        model.train(
            chunk, total_examples=len(chunk), epochs=1, start_alpha=rates[done], end_alpha=rates[done + 1]
        )
        progress((done + 1) / len(steps))
    return WordVectors(model.wv.index_to_key, model.wv.vectors)
