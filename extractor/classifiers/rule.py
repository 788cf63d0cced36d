"""Sakai's rule and Kato's keyword filter, as parts of a method."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.tensors import State
from extractor.progress import Progress, portion
from extractor.rules.extraction import follows_rule, passes_kato_filter
from extractor.rules.keywords import (
    Background,
    Keywords,
    company_keywords,
    learn_background,
    sentence_keywords,
)
from extractor.sentences import FACTOR

_MIN_SENTENCES = 20
"""Less of a company's text than this would leave out most of its keywords."""


@dataclass
class KeywordRule:
    """Company keywords, fixed in training so that no score depends on the other sentences being scored."""

    by_company: dict[str, Keywords]
    background: Background
    clues: list[str]

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        sentences = [*data.training.sentences, *data.corpus]
        background = learn_background(sentences, data.analyser, portion(progress, 0, 0.6))
        keywords = company_keywords(sentences, data.analyser, portion(progress, 0.6, 1))
        sizes = Counter(sentence.company for sentence in sentences)
        by_company = {company: own for company, own in keywords.items() if sizes[company] >= _MIN_SENTENCES}
        return cls(by_company, background, data.clues)

    def keywords(self, examples: Examples) -> list[Keywords]:
        """Each sentence's company's keywords. For an unknown company, the sentence's own rarer nouns."""
        of_unknown_companies = [
            replace(s, company="", document="")
            for s in examples.sentences
            if s.company not in self.by_company
        ]
        own = iter(sentence_keywords(of_unknown_companies, examples.analyser, self.background))
        return [
            self.by_company[s.company] if s.company in self.by_company else next(own)
            for s in examples.sentences
        ]

    def state(self) -> State:
        return {"known": self.by_company, "background": asdict(self.background), "clues": self.clues}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(state["known"], Background(**state["background"]), state["clues"])


class RuleHits(KeywordRule):
    """One feature: whether a clue's clause holds a keyword."""

    def transform(self, examples: Examples) -> np.ndarray:
        hits = follows_rule(examples.sentences, examples.analyser, self.clues, self.keywords(examples))
        return np.array(hits, np.int64)[:, None]


class KeywordFilter(KeywordRule):
    """Kato and Sakai, section 2.3: only a sentence with a keyword, and that ends in た, may be a factor."""

    def passes(self, examples: Examples) -> np.ndarray:
        return np.array(
            passes_kato_filter(examples.sentences, examples.analyser, self.keywords(examples)), bool
        )


@dataclass
class RuleClassifier:
    """Takes the rule at its word. The labels only tell it what to call a sentence that the rule misses."""

    outcomes: np.ndarray
    """The probabilities of a miss and of a hit, (2, classes)."""

    @classmethod
    def fit(
        cls, training: np.ndarray, validation: np.ndarray, data: TrainingData, progress: Progress
    ) -> Self:
        certain = np.eye(len(data.classes), dtype=np.float32)
        on_miss = certain[-1]
        on_hit = certain[0] if FACTOR in data.classes else on_miss
        return cls(np.array([on_miss, on_hit]))

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self.outcomes[inputs[:, 0]]

    def state(self) -> State:
        return {"outcomes": self.outcomes}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
