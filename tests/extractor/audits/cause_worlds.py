"""Invented causes whose errors go together. `python -m tests.extractor.audits.cause_worlds` prints the coverage."""

import numpy as np

from extractor.audits import JudgedCauses, estimate_causes
from extractor.sentences import FACTOR, Cause
from tests.extractor.audits.worlds import World

MEASURES = ("spans", "directions", "drivers", "whole")


class CauseWorld(World):
    """One to five causes a sentence. Errors are likelier at a low score, in some companies, and in some sentences."""

    def __init__(self, count):
        super().__init__(count)
        chance = np.random.default_rng(1)
        ease = 3 * self.methods[0].p_factor + chance.normal(0, 0.5, count)[self.company_of]
        ease += chance.normal(0, 2, count)
        self.judged, totals = {}, np.zeros(5)
        for index in np.flatnonzero(self.methods[0].extracted):
            found = [Cause(5 * n, 5 * n + 4, "up", "fx") for n in range(1 + chance.binomial(4, 0.25))]
            span, direction, driver = (ease[index] + chance.logistic(size=(len(found), 3)) > (-1, -2, 0)).T
            span &= self.labels[index] == FACTOR
            corrected = [
                Cause(cause.start, cause.end, "up" if direction[n] else "down", "fx" if driver[n] else "cost")
                for n, cause in enumerate(found)
                if span[n]
            ]
            self.judged[int(self.ids[index])] = JudgedCauses(found, corrected)
            totals += (
                len(found),
                *map(sum, (span, span & direction, span & driver, span & direction & driver)),
            )
        self.true_shares = dict(zip(MEASURES, totals[1:] / totals[[0, 1, 1, 0]], strict=True))

    def coverage(self, kind, size, audits):
        """By measure: the share of intervals that hold the truth, and their median width. Then the sentences judged."""
        reports = []
        for seed in range(audits):
            plan = self.draw(kind, seed, methods=1, size=size)
            reports += estimate_causes(plan, self.judged)
        figures = {}
        for measure, truth in self.true_shares.items():
            low, high = np.array([(report[measure]["low"], report[measure]["high"]) for report in reports]).T
            figures[measure] = np.mean((low <= truth) & (truth <= high)), np.median(high - low)
        return figures, np.median([report["reviewed"] for report in reports])


if __name__ == "__main__":
    world = CauseWorld(40_000)
    print({measure: round(float(share), 3) for measure, share in world.true_shares.items()})
    for kind, size in [
        ("precision", 50),
        ("precision", 400),
        ("stratified", 400),
        ("companies", 200),
        ("companies", 600),
    ]:
        figures, sentences = world.coverage(kind, size, 1000)
        cells = [f"{held:.1%}, {width:.3f}" for held, width in figures.values()]
        print("|", " | ".join([kind, f"{sentences:.0f}", *cells]), "|")
