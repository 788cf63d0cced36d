"""Why a model scored a sentence as it did."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from extractor.base.residual import logits_of
from extractor.models.model import Model
from extractor.sentences import Sentence

MAX_PIECES = 200


def explain(model: Model, text: str) -> dict[str, Any]:
    """The sentence read alone: its `p_factor`, each member's `votes`, and how far each of its `words` pushed.

    A word's push is how much the log-odds of factor fall when it is taken out, so any method can be explained.
    """
    words = [token.surface for token in model.analyser.analyse([text])[0]]
    size = -(-len(words) // MAX_PIECES) or 1  # A very long sentence is taken apart in runs of words.
    pieces = ["".join(words[start : start + size]) for start in range(0, len(words), size)]
    without = ["".join(pieces[:place] + pieces[place + 1 :]) for place in range(len(pieces))]
    scores = model.predict([text, "".join(pieces), *without])
    logits = logits_of(scores)
    odds = logits[:, 0] - np.logaddexp(logits[:, 1], logits[:, 2])
    return {
        "p_factor": float(scores[0, 0]),
        "votes": list(_votes(model, Sentence(text), 1.0)),
        "words": [
            {"text": piece, "push": float(odds[1] - left)}
            for piece, left in zip(pieces, odds[2:], strict=True)
        ],
    }


def _votes(model: Model, sentence: Sentence, say: float) -> Iterator[dict[str, Any]]:
    base, base_share = getattr(model, "base", None), getattr(model, "base_share", 0.0)
    votes = model.score_alone([sentence]).by_member[:, 0, 0].tolist()
    for member, share, vote in zip(model.members, model.shares, votes, strict=True):
        name = f"{model.method}: {' + '.join(member.names)}"
        yield {"member": name, "share": say * (1 - base_share) * share, "p_factor": vote}
    if base:
        yield from _votes(base, sentence, say * base_share)
