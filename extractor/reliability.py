"""How reliable each annotator is, allowing for who they were paired with, and who is guessing.

The model is MACE's: a person knows the answer to a share of the sentences, their competence, and guesses on the rest.
Each person's competence gets a posterior on a grid, by belief propagation. See docs/statistics.md.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple, TypedDict

import numpy as np

from extractor.audits.intervals import Z_95, Interval
from extractor.sentences import LABELS

COMPETENCE = np.linspace(0, 0.99, 67)
GUESSING_BELOW = 0.3  # Of competence.
WARN_AT = 0.9  # The probability of guessing.
# A known answer often comes from a hard sentence, where a person keeps only this share of their competence.
EASE = np.array([0.4, 0.6, 0.8, 1.0])
ROUNDS, DAMPING, SETTLED = 40, 0.7, 0.01
_TINY = 1e-300
_INDEX = {label: index for index, label in enumerate(LABELS)}

Answers = tuple[tuple[Any, str], ...]


class Case(NamedTuple):
    """What was said about one sentence. Many sentences make the same case, so functions take a count of each."""

    answers: Answers  # (person, label), given independently.
    ruling: str | None = None
    ruled_by: Any = None
    is_check: bool = False  # The ruling came first, and the sentence was served because it had one.


class Reliability(TypedDict):
    n: int
    """The person's answers that could be compared with a colleague's or a ruling."""
    accuracy: Interval
    p_guessing: float
    is_guessing: bool


def _prior() -> np.ndarray:
    """One person in 25 only guesses, one in 25 has any competence at all, and the rest are near 0.8."""
    careful = COMPETENCE**7 * (1 - COMPETENCE)
    return 0.04 * (COMPETENCE == 0) + 0.04 / len(COMPETENCE) + 0.92 * careful / careful.sum()


class _Tables:
    """All that the model needs of the cases, as counts. People and labels are indices."""

    def __init__(self, cases: Mapping[Case, int], people: list[Any]) -> None:
        place = {person: index for index, person in enumerate(people)}
        self.given = np.zeros((len(people), len(LABELS)))
        # By person, ruling and label. Checks and rulings on a lone label were chosen for being hard.
        self.ruled, self.hard = np.zeros((2, len(people), len(LABELS), len(LABELS)))
        self.pairs: dict[tuple[int, int], np.ndarray] = defaultdict(lambda: np.zeros((len(LABELS),) * 2))
        for case, count in cases.items():
            answers = sorted((place[person], _INDEX[label]) for person, label in case.answers)
            if case.ruling and all(person != case.ruled_by for person, _ in case.answers):
                table = self.hard if case.is_check or len(answers) == 1 else self.ruled
                for person, label in answers:
                    table[person, _INDEX[case.ruling], label] += count
            elif len(answers) > 1:
                for (first, first_label), (second, second_label) in combinations(answers, 2):
                    # An answer weighs the same, however many others it meets.
                    self.pairs[first, second][first_label, second_label] += count / (len(answers) - 1)
            else:
                continue
            for person, label in answers:
                self.given[person, label] += count


def reliability(cases: Mapping[Case, int]) -> dict[Any, Reliability]:
    """For each person who has an answer that can be compared. People must sort.

    Pass the sentences on which people agreed too: the model needs them to allow for rulings falling on the others.
    A ruling by someone who labelled the sentence is left out, since they would tend to side with themselves.
    """
    people = sorted({person for case in cases for person, _ in case.answers})
    tables = _Tables(cases, people)
    totals = tables.given.sum(axis=1)
    if not totals.any():
        return {}
    shares = (tables.given + 0.5) / (totals[:, None] + 0.5 * len(LABELS))
    own = np.log(_prior()) + _against_known(tables.ruled, shares, 1.0) + _against_hard(tables.hard, shares)
    factors = {pair: _pair_factor(table, *shares[list(pair)]) for pair, table in tables.pairs.items()}
    posterior = _propagate(own, factors)

    true_shares = np.average(shares, axis=0, weights=totals * (posterior @ COMPETENCE + _TINY))
    p_guessing = posterior[:, COMPETENCE < GUESSING_BELOW].sum(axis=1)
    return {
        person: {
            "n": round(totals[index]),
            "accuracy": _accuracy(posterior[index], _luck(shares[index], true_shares, totals[index])),
            "p_guessing": float(p_guessing[index]),
            "is_guessing": bool(p_guessing[index] >= WARN_AT),
        }
        for index, person in enumerate(people)
        if totals[index]
    }


def _against_known(tables: np.ndarray, shares: np.ndarray, ease: float) -> np.ndarray:
    """The log likelihood, (people, grid), of (people, truth, label) counts. A guess follows the person's own shares."""
    knows = ease * COMPETENCE[:, None, None]
    chances = knows * np.eye(len(LABELS)) + (1 - knows) * shares[:, None, None, :]
    return np.einsum("ptl,pgtl->pg", tables, np.log(chances))


def _against_hard(tables: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The same, where nobody knows how hard the sentences are. How everyone else did on theirs is the best clue."""
    by_ease = np.stack([_against_known(tables, shares, ease) for ease in EASE])
    fit = np.logaddexp.reduce(by_ease + np.log(_prior()), axis=2)
    fit_of_others = fit.sum(axis=1, keepdims=True) - fit
    return np.logaddexp.reduce(by_ease + fit_of_others[:, :, None], axis=0)


def _pair_factor(table: np.ndarray, first_shares: np.ndarray, second_shares: np.ndarray) -> np.ndarray:
    """The likelihood of two people's labels, (grid, grid). Unless both know the answer, they are independent."""
    both_know = np.outer(COMPETENCE, COMPETENCE)
    by_chance, by_knowing = first_shares * second_shares, (first_shares + second_shares) / 2
    agreeing = by_chance + both_know[:, :, None] * (by_knowing - by_chance)
    logs = np.log(agreeing) @ table.diagonal() + (table.sum() - table.trace()) * np.log1p(-both_know)
    return np.exp(logs - logs.max())


def _propagate(own: np.ndarray, factors: Mapping[tuple[int, int], np.ndarray]) -> np.ndarray:
    """Each person's posterior, (people, grid), from their own log evidence and the factors of their pairs."""
    if not factors:
        return _normalised(own)
    ends = np.array(list(factors))
    stacked = np.stack(list(factors.values()))  # Each is symmetric, so it serves both ways.
    messages = np.zeros((*ends.shape, len(COMPETENCE)))  # To each end of each pair.
    beliefs = own
    for _ in range(ROUNDS):
        without_partner = _normalised(beliefs[ends] - messages)
        change = np.log(without_partner[:, ::-1] @ stacked + _TINY) - messages
        messages += DAMPING * change
        beliefs = own.copy()
        np.add.at(beliefs, ends, messages)
        if np.abs(change).max() < SETTLED:
            break
    return _normalised(beliefs)


def _normalised(logs: np.ndarray) -> np.ndarray:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _luck(shares: np.ndarray, true_shares: np.ndarray, n: float) -> np.ndarray:
    """How often a guess in the person's own shares is right, and the ends of its interval."""
    mean = shares @ true_shares
    spread = Z_95 * np.sqrt(shares @ (true_shares - mean) ** 2 / n)
    return np.clip([mean, mean - spread, mean + spread], 0, 1)


def _accuracy(posterior: np.ndarray, luck: np.ndarray) -> Interval:
    """The median and the middle 95%, which reaches a step further, as the grid can say no more."""
    low, middle, high = COMPETENCE[np.searchsorted(posterior.cumsum(), [0.025, 0.5, 0.975])]
    step = COMPETENCE[1]
    competences = np.clip([middle, low - step, high + step], 0, 1)
    return Interval(*(competences + (1 - competences) * luck).tolist())
