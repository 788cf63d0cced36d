"""What is typed into a search box: words that must all occur, `OR`, `-word` and `"a phrase"`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractor.text.identity import fold
from extractor.text.normalise import normalise

# With the IME on, the quote key gives curly quotes, and the minus key any of these. No word starts with ー.
_QUOTES = '"“”〝〞〟'
_MINUSES = "‐−ー–—―-"  # The hyphen is last, for the sake of the character classes.
_TOKEN = re.compile(
    rf"""(?P<minus>[{_MINUSES}](?=[^\s\d{_MINUSES}]))?  # Before a digit it is a sign, as in -5%.
    (?:[{_QUOTES}](?P<phrase>(?:[^{_QUOTES}]|(?P<doubled>[{_QUOTES}])(?P=doubled))*)[{_QUOTES}]?|(?P<word>\S+))""",
    re.VERBOSE,
)
_QUOTE = re.compile(f"([{_QUOTES}])")
_DOUBLED_QUOTE = re.compile(rf"([{_QUOTES}])\1")
_OR, _AND = "OR", "AND"


class Term(NamedTuple):
    text: str
    is_excluded: bool = False

    @property
    def folded(self) -> str:
        return fold(self.text)


Clause = tuple[Term, ...]
"""Terms joined by OR. A sentence matches a query if it meets every clause."""


def parse(typed: str) -> list[Clause]:
    """Any text is a query. One that holds nothing but stray operators is looked for as it stands."""
    text = normalise(typed)
    clauses: list[Clause] = []
    is_alternative = False
    for token in _TOKEN.finditer(text):
        if token[0] in (_OR, _AND):
            is_alternative = token[0] == _OR and bool(clauses)
        elif term := _term(token):
            clauses.append((*clauses.pop(), term) if is_alternative else (term,))
            is_alternative = False
    if text and not clauses:
        return [(Term(text),)]
    return list(dict.fromkeys(clauses))


def _term(token: re.Match[str]) -> Term | None:
    if token["word"] is None:
        text = _DOUBLED_QUOTE.sub(r"\1", token["phrase"]).strip()
    else:
        text = token["word"] if token["word"].strip(_MINUSES) else ""
    return Term(text, is_excluded=bool(token["minus"])) if text else None


def quoted(phrase: str) -> str:
    """The query for just this text. It has quotes only where it needs them."""
    text = normalise(phrase)
    is_plain = text not in (_OR, _AND) and " " not in text and text[:1] not in _QUOTES + _MINUSES
    return text if is_plain else _in_quotes(text)


def _in_quotes(text: str) -> str:
    return '"' + _QUOTE.sub(r"\1\1", text) + '"'


def as_text(clauses: Iterable[Clause]) -> str:
    """The inverse of `parse`."""
    return " ".join(f" {_OR} ".join(map(_term_as_text, clause)) for clause in clauses)


def _term_as_text(term: Term) -> str:
    if not term.is_excluded:
        return quoted(term.text)
    return "-" + (_in_quotes(term.text) if term.text[0].isdecimal() else quoted(term.text))


def wanted_words(clauses: Iterable[Clause]) -> list[str]:
    """Those to highlight, folded."""
    return [term.folded for clause in clauses for term in clause if not term.is_excluded]


def find(words: Iterable[str], text: str) -> list[tuple[int, int]]:
    """Where folded words occur in a text as it was written: in order, and joined where they touch."""
    folded, places = _fold_with_places(text)
    found = [
        (places[match.start()][0], places[match.start() + len(word) - 1][1])
        for word in words
        for match in re.finditer(f"(?={re.escape(word)})", folded)
    ]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _fold_with_places(text: str) -> tuple[str, list[tuple[int, int]]]:
    """With the start and the end in `text` of each folded character: ｶﾞ becomes one, and ㈱ three."""
    folded, places = "", []
    for start, end in _letters(text):
        piece = fold(text[start:end]) or ("" if folded.endswith(" ") else " ")
        folded += piece
        places += [(start, end)] * len(piece)
    return folded, places


def _letters(text: str) -> Iterator[tuple[int, int]]:
    """Each character, with the marks that combine with it."""
    starts = [
        index
        for index, character in enumerate(text)
        if not index or not (character in "ﾞﾟ" or unicodedata.combining(character))
    ]
    return zip(starts, [*starts[1:], len(text)], strict=False)
