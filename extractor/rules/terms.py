"""The noun phrases that may become company keywords, and finding the chosen ones in a sentence."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from extractor.rules.grammar import Parse
from extractor.text.analyser import Token

MAX_WORDS = 4
"""Every run of adjacent nouns is a term, and so is each part of it up to this many words long."""

_RUN = re.compile(r"(?:p?[nsa]x*){1,12}")


def terms(parse: Parse) -> Iterator[str]:
    """Every term of the sentence, nested ones included: 液晶, 液晶テレビ, テレビ."""
    for run in _RUN.finditer(parse.shape):
        for _, _, term in _parts(parse.tokens[run.start() : run.end()], run[0]):
            yield term


def find_keywords(parse: Parse, keywords: Container[str]) -> Iterator[tuple[int, str]]:
    """Each keyword with the index of its first token. In an overlap, the leftmost and longest counts."""
    for run in _RUN.finditer(parse.shape):
        done = 0
        for start, end, term in _parts(parse.tokens[run.start() : run.end()], run[0]):
            if start >= done and term in keywords:
                done = end
                yield run.start() + start, term


@lru_cache(maxsize=100_000)
def _parts(tokens: tuple[Token, ...], shape: str) -> list[tuple[int, int, str]]:
    """(start, end, term) within one run, leftmost first and then longest first."""
    spans = [(0, len(shape))]
    for start in range(len(shape)):
        spans += [(start, end) for end in range(min(start + MAX_WORDS, len(shape)), start, -1)]
    parts = [
        (start, end, "".join([token.surface for token in tokens[start:end]]))
        for start, end in dict.fromkeys(spans)
        if shape[start] != "x" and shape[end - 1] != "p"
    ]
    return [(start, end, term) for start, end, term in parts if len(term) > 1]
