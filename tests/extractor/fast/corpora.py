"""An invented corpus of any size, and models whose opinions a test can dictate."""

import random
import re
from functools import partial

import numpy as np

from extractor import Model, Sentence, fast
from extractor.base.settings import Settings
from extractor.fast.shipped import load_shipped
from extractor.finding import draw_from
from tests.extractor.invented import MECAB, PRODUCTS, TEMPLATES

FACTOR_SCORES = (0.98, 0.01, 0.01)


def corpus(size=fast.scorer.SMALLEST_CORPUS, factors=0.2, seed=0):
    chance = random.Random(seed)
    labels = chance.choices(list(TEMPLATES), (factors, 0.2, 0.8 - factors), k=size)
    return [
        Sentence(
            chance.choice(TEMPLATES[label]).format(product=chance.choice(PRODUCTS), n=n + 1),
            f"report-{n // 20}",
            n % 20,
            label=label,
        )
        for n, label in enumerate(labels)
    ]


def figure(sentence):
    """Students cannot see it, so a rule on it is one that they cannot learn."""
    return int(re.search(r"\d+|$", sentence.text)[0] or 0)


class Dictated(Model):
    """It says what the shipped student says, but for further factors. It notes all that it reads."""

    def __init__(self, is_also_factor=lambda sentence: False):
        super().__init__("dictated", [], None, MECAB, Settings(), 0, [], threshold=0.4)
        self.is_also_factor, self.calls = is_also_factor, []

    def _predict(self, sentences, progress):
        self.calls.append(sentences)
        scores = load_shipped().predict([s.text for s in sentences], self.threshold).scores
        scores[np.array([self.is_also_factor(s) for s in sentences], bool)] = FACTOR_SCORES
        return scores


def prepared(model, sentences, **options):
    return fast.prepare(model, partial(draw_from, sentences), len(sentences), **{"patience": 0} | options)
