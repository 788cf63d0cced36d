"""Sakai's extraction rule, and the keyword score and filter that Kato's baseline adds to it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from extractor.progress import Progress, silent
from extractor.rules.grammar import Parse, parse_all
from extractor.rules.keywords import Keywords
from extractor.rules.matching import ClueMatcher, Occurrence
from extractor.rules.terms import find_keywords
from extractor.sentences import Sentence
from extractor.text.analyser import Analyser


def follows_rule(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    clues: Iterable[str],
    keywords: Sequence[Keywords],
    progress: Progress = silent,
) -> list[bool]:
    """Whether each sentence has a clue whose clause holds one of its `sentence_keywords`."""
    matcher = ClueMatcher(clues, analyser)
    parses = parse_all(sentences, analyser, progress)
    return [
        bool(clues_after_keyword(parse, matcher, own)) for parse, own in zip(parses, keywords, strict=True)
    ]


def clues_after_keyword(parse: Parse, matcher: ClueMatcher, keywords: Keywords) -> list[Occurrence]:
    """The clues that have a keyword between the start of their clause and themselves."""
    found = list(matcher.find(parse))
    places = [place for place, _ in find_keywords(parse, keywords)] if found else []
    return [
        clue
        for clue in found
        if bisect_left(places, parse.clause_start(clue.start)) < bisect_left(places, clue.start)
    ]


def keyword_score(parse: Parse, keywords: Keywords) -> float:
    """Kato's step 3: the sum of the weights of the sentence's keywords, each counted once."""
    return sum(keywords[word] for word in dict.fromkeys(word for _, word in find_keywords(parse, keywords)))


def ends_in_past(parse: Parse) -> bool:
    """Whether the last word is た, or its voiced form in 落ち込んだ. Final punctuation is optional."""
    words = parse.shape.rstrip(".,")
    if not words.endswith("u"):
        return False
    last = parse.tokens[len(words) - 1].surface
    return last == "た" or (last == "だ" and words.endswith("Vu"))


def passes_kato_filter(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    keywords: Sequence[Keywords],
    *,
    min_score: float = 0.0,
    progress: Progress = silent,
) -> list[bool]:
    """Kato 2.3: whether each sentence ends in た and has a keyword score above `min_score`."""
    parses = parse_all(sentences, analyser, progress)
    return [
        ends_in_past(parse) and keyword_score(parse, own) > min_score
        for parse, own in zip(parses, keywords, strict=True)
    ]
