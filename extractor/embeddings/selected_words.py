"""Kato and Sakai, section 2.2: counts of the content words that equations 1 to 5 select."""

from typing import Self

from scipy import sparse

from extractor.base.examples import Examples, TrainingData
from extractor.base.tensors import State
from extractor.embeddings.tfidf import weighted_counts
from extractor.progress import Progress
from extractor.rules.features import select_features
from extractor.rules.grammar import content_words


class SelectedWords:
    def __init__(self, words: list[str]) -> None:
        self.columns = {word: column for column, word in enumerate(words)}

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        pairs = list(zip(data.training.tokens, data.targets(data.training), strict=True))
        positives = [tokens for tokens, target in pairs if target == 0]
        negatives = [tokens for tokens, target in pairs if target > 0]
        selected = select_features(positives, negatives)
        if not selected:  # A word of one sentence weighs nothing, so a handful of labels may select none.
            selected = sorted({word for tokens in data.training.tokens for word in content_words(tokens)})
        return cls(selected or [""])

    def transform(self, examples: Examples) -> sparse.csr_array:
        return weighted_counts(map(content_words, examples.tokens), self.columns)

    def state(self) -> State:
        return {"words": list(self.columns)}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
