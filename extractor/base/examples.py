"""Sentences with their words, and everything else that the parts of a method learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from extractor.base.settings import Settings
from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.sentences import LABELS, Sentence
from extractor.text.analyser import Analyser, Token
from extractor.text.words import words_of

if TYPE_CHECKING:
    from extractor.embeddings.word2vec import WordVectors


def labels_of(sentences: Iterable[Sentence]) -> list[str]:
    labels = []
    for sentence in sentences:
        if sentence.label not in LABELS:
            raise InputError(
                "The sentence “%(text)s” needs a label: factor, related or wrong.", text=sentence.text[:40]
            )
        labels.append(sentence.label)
    return labels


@dataclass
class Examples:
    sentences: Sequence[Sentence]
    analyser: Analyser
    progress: Progress = silent
    """Of tokenising, which waits until a part asks for words. Some never do."""

    @classmethod
    def analyse(cls, sentences: Sequence[Sentence], analyser: Analyser, progress: Progress = silent) -> Self:
        """Tokenised at once."""
        examples = cls(sentences, analyser, progress)
        _ = examples.tokens
        return examples

    @cached_property
    def tokens(self) -> Sequence[tuple[Token, ...]]:
        return self.analyser.analyse([sentence.text for sentence in self.sentences], self.progress)

    @cached_property
    def words(self) -> list[list[str]]:
        return [words_of(tokens) for tokens in self.tokens]


@dataclass
class TrainingData:
    """All that one training run reads. `validation` is empty when there are too few labels to spare any."""

    training: Examples
    validation: Examples
    corpus: Sequence[Sentence]
    analyser: Analyser
    clues: list[str]
    settings: Settings
    seed: int
    word_vectors: "WordVectors | None" = None
    """Set by the first part that needs them, so that the members of an ensemble share one table."""

    @cached_property
    def classes(self) -> list[str]:
        """The labels that occur in training, in the order of LABELS."""
        present = {sentence.label for sentence in self.training.sentences}
        return [label for label in LABELS if label in present]

    def targets(self, examples: Examples) -> np.ndarray:
        """Each sentence's place in `classes`, or -1 for a label that training never saw."""
        places: dict[str | None, int] = {label: place for place, label in enumerate(self.classes)}
        return np.array([places.get(sentence.label, -1) for sentence in examples.sentences], np.int64)
