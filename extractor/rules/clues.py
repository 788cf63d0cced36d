"""Clue expressions (手がかり表現) as people write them: が好調, 伸び悩む, 減少した."""

import re
from importlib.resources import files

from extractor.text.normalise import normalise

TRANSPARENT_NOUNS = ("等", "傾向", "基調", "気味", "中")
"""が増加 holds when one of these follows it, but not in 増加額 or 増加要因, which are other nouns."""

# Before more hiragana, only が and を are surely particles: もたつく and にぎわう begin with none.
_PARTICLE = re.compile(r"[がを](?=[^っ])|[はものにでと](?=[^ぁ-ん])")


def default_clues() -> list[str]:
    """The list that ships: bootstrapped from filings and Economy Watchers comments, then model-reviewed."""
    return shipped_list("clues.txt")


def shipped_list(name: str) -> list[str]:
    lines = files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def split_clue(clue: str) -> tuple[tuple[str, ...], str]:
    """The particles that may lead the clue, if it has one, and its predicate.

    も takes the place of が in 受注も好調, so が stands for both.
    """
    clue = normalise(clue).replace(" ", "")
    if not _PARTICLE.match(clue):
        return (), clue
    return ("が", "も") if clue[0] == "が" else (clue[0],), clue[1:]
