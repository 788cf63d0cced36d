"""How soon someone who guesses is flagged, and how often a careful person is, in simulated teams of five."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from extractor.accuracy import against_rulings
from extractor.reliability import Case, reliability
from extractor.sentences import LABELS

CAREFUL = (0.80, 0.85, 0.90, 0.95)  # Their accuracies.
SUSPECT = len(CAREFUL)  # The fifth person.
PEOPLE = SUSPECT + 1
HARD_SHARE, HARD_ERRORS = 0.25, 0.7  # A quarter of the sentences draw 70% of the errors.
LURE = 0.75  # So many errors go to the same wrong label, whoever makes them.
LOOK_EVERY = 5
NEWCOMER_CHECKS, LATER_CHECK_SHARE = 15, 0.05
SHARES = {"queue": (0.35, 0.20, 0.45), "corpus": (0.15, 0.10, 0.75)}  # In the order of LABELS.


@dataclass(frozen=True)
class Setting:
    title: str
    second: float = 0  # The share of sentences that get a second label.
    ruled: float = 0  # The share of disagreements that get a ruling.
    checks: float = 0  # The share of a newcomer's cards.
    newcomer_checks: int = NEWCOMER_CHECKS
    has_ordinary_checks: bool = False  # Otherwise they are sentences on which two careful people disagreed.


SETTINGS = [
    Setting("second labels on all, no rulings", second=1),
    Setting("second labels on all, ruled", second=1, ruled=1),
    Setting("second labels on 50%, half ruled", second=0.5, ruled=0.5),
    Setting("second labels on 20%, no rulings", second=0.2),
    Setting("checks from disagreements", checks=0.25),
    Setting("checks from ordinary sentences", checks=0.25, has_ordinary_checks=True),
    Setting("30 checks from disagreements", checks=0.5, newcomer_checks=30),
    Setting("30 checks from ordinary sentences", checks=0.5, newcomer_checks=30, has_ordinary_checks=True),
    Setting("checks, and second labels on 20%, ruled", second=0.2, ruled=1, checks=0.25),
    Setting("checks, and second labels on all, ruled", second=1, ruled=1, checks=0.25),
]


@dataclass
class Sentence:
    truth: int
    lure: int
    is_hard: bool


class Team:
    """The fifth person answers at `random`, presses `one key`, or has the accuracy given."""

    def __init__(self, setting: Setting, fifth: str | float, shares: tuple[float, ...], seed: int) -> None:
        self.setting, self.styles, self.shares = setting, (*CAREFUL, fifth), np.cumsum(shares)
        self.rng = np.random.default_rng(seed)
        self.cases: Counter[Case] = Counter()
        self.checks_answered = [0] * PEOPLE
        self.waiting: list[tuple[Sentence, int, str]] = []  # For a second label, with the first.

    def sentence(self) -> Sentence:
        truth = int(self.shares.searchsorted(self.rng.random()))
        return Sentence(truth, (truth + int(self.rng.integers(1, 3))) % 3, self.rng.random() < HARD_SHARE)

    def answer(self, style: str | float, sentence: Sentence) -> str:
        if isinstance(style, str):
            return LABELS[self.rng.integers(3) if style == "random" else -1]
        weight = HARD_ERRORS / HARD_SHARE if sentence.is_hard else (1 - HARD_ERRORS) / (1 - HARD_SHARE)
        if self.rng.random() > (1 - style) * weight:
            return LABELS[sentence.truth]
        return LABELS[sentence.lure if self.rng.random() < LURE else 3 - sentence.truth - sentence.lure]

    def ruling(self, sentence: Sentence) -> str:
        return self.answer(0.98, sentence)

    def check(self) -> Sentence:
        while True:
            sentence = self.sentence()
            if self.setting.has_ordinary_checks or self.answer(0.85, sentence) != self.answer(0.9, sentence):
                return sentence

    def label(self, person: int, turn: int) -> None:
        """One card, as the queue serves them: a check when one is due, else a second label, else a new sentence."""
        setting, style = self.setting, self.styles[person]
        is_newcomer = self.checks_answered[person] < setting.newcomer_checks
        if setting.checks and turn % round(1 / (setting.checks if is_newcomer else LATER_CHECK_SHARE)) == 0:
            sentence = self.check()
            self.checks_answered[person] += 1
            answers = ((person, self.answer(style, sentence)),)
            self.cases[Case(answers, self.ruling(sentence), is_check=True)] += 1
        elif first := next((each for each in self.waiting if each[1] != person), None):
            self.waiting.remove(first)
            sentence, colleague, theirs = first
            mine = self.answer(style, sentence)
            ruling = self.ruling(sentence) if mine != theirs and self.rng.random() < setting.ruled else None
            self.cases[Case(tuple(sorted([(colleague, theirs), (person, mine)])), ruling)] += 1
        elif self.rng.random() < setting.second:
            sentence = self.sentence()
            self.waiting.append((sentence, person, self.answer(style, sentence)))

    def work(self, labels: int) -> Iterator[int]:
        """Stops to let the lead look, and says how many labels each has given by then."""
        for turn in range(1, labels + 1):
            for person in self.rng.permutation(PEOPLE).tolist():
                self.label(person, turn)
            if turn % LOOK_EVERY == 0:
                yield turn

    def first_warnings(self, labels: int) -> dict[int, int]:
        """By person, after how many labels they were first flagged."""
        first: dict[int, int] = {}
        for turn in self.work(labels):
            for person, found in reliability(self.cases).items():
                if found["is_guessing"]:
                    first.setdefault(person, turn)
        return first


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--labels", type=int, default=60, help="that each person gives")
    parser.add_argument("--shares", choices=SHARES, default="queue", help="of the three labels")
    parser.add_argument("--fifth", default="random", help="random, 'one key', or an accuracy such as 0.75")
    parser.add_argument(
        "--settings", type=int, nargs="*", default=range(len(SETTINGS)), help="by place, from 0"
    )


def run(args: argparse.Namespace) -> None:
    fifth = args.fifth if args.fifth in ("random", "one key") else float(args.fifth)
    print(
        "setting | fifth flagged | median labels | any of the four flagged | reliability, rulings: error, coverage"
    )
    for setting in (SETTINGS[place] for place in args.settings):
        teams = [Team(setting, fifth, SHARES[args.shares], seed) for seed in range(args.runs)]
        warnings = [team.first_warnings(args.labels) for team in teams]
        delays = np.array([first.get(SUSPECT, np.inf) for first in warnings])
        wronged = np.mean([bool(first.keys() - {SUSPECT}) for first in warnings])
        flagged = f"{np.isfinite(delays).mean():.1%} | {np.median(delays):.0f} | {wronged:.1%}"
        print(
            f"{setting.title} | {flagged} | {fairness(teams, reliability)} | {fairness(teams, against_rulings)}"
        )


def fairness(teams: list[Team], estimator: Callable[[Counter[Case]], Mapping[int, Any]]) -> str:
    """Of the careful people's estimated accuracy: its mean error in points, and how often its interval held the truth."""
    found = [
        (CAREFUL[person], *figures["accuracy"])
        for team in teams
        for person, figures in estimator(team.cases).items()
        if person != SUSPECT and figures["accuracy"].estimate is not None
    ]
    if not found:
        return "none"
    truth, estimate, low, high = np.array(found).T
    return f"{100 * (estimate - truth).mean():+.1f}, {((low <= truth) & (truth <= high)).mean():.0%}"
