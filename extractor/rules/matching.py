"""Finding clues in a sentence, whatever their inflection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractor.rules.clues import TRANSPARENT_NOUNS, split_clue
from extractor.rules.grammar import Parse
from extractor.text.analyser import Analyser

_INFLECTION = "SuyT"


class Occurrence(NamedTuple):
    """A clue in a sentence, and the index of its predicate's first token."""

    clue: str
    start: int


class ClueMatcher:
    """Ignores inflection, so 減少した finds 減少しております, and 伸びない finds 伸びず."""

    def __init__(self, clues: Iterable[str], analyser: Analyser) -> None:
        self._clues: defaultdict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        for clue in dict.fromkeys(clues):
            particles, predicate = split_clue(clue)
            for key in match_keys(predicate, analyser):
                self._clues[key].append((clue, particles))
        self._beginnings = {key[:end] for key in self._clues for end in range(1, len(key) + 1)}

    def find(self, parse: Parse) -> Iterator[Occurrence]:
        stems = _stems(parse)
        for start in [index for index, stem in enumerate(stems) if stem in self._beginnings]:
            for key, end in self._keys(stems, start):
                for clue, particles in self._clues.get(key, ()):
                    if not particles or _is_predicate(parse, start, end, particles):
                        yield Occurrence(clue, start)

    def _keys(self, stems: list[str], start: int) -> Iterator[tuple[str, int]]:
        """The stems from `start`, joined, and where they end, for as long as some clue begins so."""
        key = ""
        for index in range(start, len(stems)):
            key += stems[index]
            if key not in self._beginnings:
                return
            if stems[index]:
                yield key, index + 1


def _is_predicate(parse: Parse, start: int, end: int, particles: tuple[str, ...]) -> bool:
    """Whether the particle leads to these words, and not to a longer noun that they begin."""
    in_compound = (
        parse.shape.startswith(("n", "s", "x"), end) and parse.tokens[end].surface not in TRANSPARENT_NOUNS
    )
    return not in_compound and parse.particle_of(start, particles) is not None


def match_keys(predicate: str, analyser: Analyser) -> set[str]:
    """A predicate's stems, and itself as typed: out of context a noun (落ち込み) may pass for a verb."""
    [tokens] = analyser.analyse([predicate])
    return {"".join(_stems(Parse(tokens))), predicate} - {""}


def _stems(parse: Parse) -> list[str]:
    stems = []
    for token, letter in zip(parse.tokens, parse.shape, strict=True):
        if letter in _INFLECTION:
            stems.append("")
        elif letter == "N":
            stems.append("ない")
        else:
            stems.append(token.lemma)
    return stems
