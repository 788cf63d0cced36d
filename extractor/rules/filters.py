"""Kondo's two filters. Both lose factors, so both are off unless asked for."""

from collections.abc import Sequence

from extractor.rules.grammar import content_words, parse_all
from extractor.rules.matching import ClueMatcher
from extractor.sentences import Sentence
from extractor.text.analyser import Analyser


def has_clue(sentences: Sequence[Sentence], analyser: Analyser, clues: Sequence[str]) -> list[bool]:
    """Kondo 2.2.1: whether each sentence holds one of the clues."""
    matcher = ClueMatcher(clues, analyser)
    return [any(matcher.find(parse)) for parse in parse_all(sentences, analyser)]


def is_long_enough(sentences: Sequence[Sentence], analyser: Analyser, more_than: int = 5) -> list[bool]:
    """Kondo 3.1: whether each sentence has more than five nouns, verbs and adjectives."""
    return [len(content_words(parse.tokens)) > more_than for parse in parse_all(sentences, analyser)]


def passes(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    *,
    clues: Sequence[str] | None = None,
    drop_short: bool = False,
) -> list[bool]:
    """Whether each sentence survives the filters that are on. With both off, nothing is tokenised."""
    kept = [True] * len(sentences) if clues is None else has_clue(sentences, analyser, clues)
    if drop_short:
        return [a and b for a, b in zip(kept, is_long_enough(sentences, analyser), strict=True)]
    return kept
