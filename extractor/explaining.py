"""Why a model scored a sentence as it did."""

import math
from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from extractor.base.residual import logits_of
from extractor.models.model import Model
from extractor.sentences import Sentence

MAX_PIECES = 200


class MemberVote(TypedDict):
    member: str
    share: float
    """Its weight in the whole model."""
    p_factor: float


class WordEffect(TypedDict):
    text: str
    push: float
    """How much the log-odds of factor fall when the word is taken out."""


class Explanation(TypedDict):
    p_factor: float
    votes: list[MemberVote]
    words: list[WordEffect]


def explain(model: Model, text: str) -> Explanation:
    """The sentence read alone. Words are judged by leaving them out, so any method can be explained."""
    words = [token.surface for token in model.analyser.analyse([text])[0]]
    size = math.ceil(len(words) / MAX_PIECES) or 1  # A very long sentence is taken apart in runs of words.
    pieces = ["".join(words[start : start + size]) for start in range(0, len(words), size)]
    one_left_out = ["".join(pieces[:place] + pieces[place + 1 :]) for place in range(len(pieces))]
    scores = model.predict([text, "".join(pieces), *one_left_out])
    factor, related, wrong = logits_of(scores).T
    _, whole, *shortened = factor - np.logaddexp(related, wrong)
    return {
        "p_factor": float(scores[0, 0]),
        "votes": list(_votes(model, Sentence(text), 1.0)),
        "words": [
            {"text": piece, "push": float(whole - log_odds)}
            for piece, log_odds in zip(pieces, shortened, strict=True)
        ],
    }


def _votes(model: Model, sentence: Sentence, weight: float) -> Iterator[MemberVote]:
    base, base_share = getattr(model, "base", None), getattr(model, "base_share", 0.0)
    votes = model.score_alone([sentence]).by_member[:, 0, 0].tolist()
    for member, share, vote in zip(model.members, model.shares, votes, strict=True):
        name = f"{model.method}: {' + '.join(member.names)}"
        yield {"member": name, "share": weight * (1 - base_share) * share, "p_factor": vote}
    if base:
        yield from _votes(base, sentence, weight * base_share)
