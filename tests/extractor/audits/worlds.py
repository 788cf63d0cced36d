"""Invented extractions whose truth is known."""

import numpy as np

from extractor.audits import Scored, choose_companies, draw_companies, draw_precision, draw_stratified
from extractor.sentences import LABELS

KINDS = ("precision", "stratified", "companies")


class World:
    """Companies of 50 sentences, and two methods that see the truth through different noise."""

    def __init__(self, count=4000):
        chance = np.random.default_rng(0)
        self.ids = np.arange(count) * 3 + 7
        self.company_of = np.arange(count) // 50
        leaning = chance.normal(-1, 0.7, count)[self.company_of] + chance.normal(0, 2, count)
        noisy = leaning + chance.logistic(size=count)
        self.labels = np.select([noisy > 0, noisy > -1], LABELS[:2], LABELS[2])
        self.truth = dict(zip(self.ids.tolist(), self.labels.tolist(), strict=True))
        passed = chance.random(count) > 0.2
        scores = [1 / (1 + np.exp(chance.normal(0, noise, count) - leaning)) for noise in (0.3, 1.5)]
        self.methods = [Scored(self.ids, score, passed, passed & (score > 0.5)) for score in scores]

    def draw(self, kind, seed=0, methods=2, size=200):
        chosen = self.methods[:methods]
        if kind == "companies":
            companies = choose_companies(self.company_of, max(size // 20, 1), seed)
            owners = zip(self.ids.tolist(), self.company_of.tolist(), strict=True)
            return draw_companies(chosen, {pk: c for pk, c in owners if c in companies}, companies, seed)
        return {"precision": draw_precision, "stratified": draw_stratified}[kind](chosen, size, seed)

    def verdicts(self, items):
        return {item.id: self.truth[item.id] for item in items}

    def figures(self, method, domain=True):
        factor, extracted = (self.labels == "factor") & domain, self.methods[method].extracted & domain
        hits = (factor & extracted).sum()
        return {
            "precision": hits / extracted.sum(),
            "recall": hits / factor.sum(),
            "f1": 2 * hits / (factor.sum() + extracted.sum()),
        }


def extraction(extracted, p_factor=None):
    extracted = np.array(extracted, dtype=bool)
    scores = extracted * 1.0 if p_factor is None else p_factor
    return Scored(np.arange(len(extracted)), scores, np.ones_like(extracted), extracted)
