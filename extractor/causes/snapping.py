"""Moving a span's edges out of the middle of words. The network reads characters, and knows no words."""

import re
from itertools import accumulate

from extractor.text.analyser import Analyser

_ANALYSER = Analyser("mecab")
_BEFORE, _AFTER = 8, 5
_LEAN = 0.6
"""In characters. A word that is partly in a span more often belongs to it than not."""
_LEFT_OUT = " \u3000\t\n。、"
_PLAIN_EDGE = re.compile(r"\W.|.\W|[がはのをにでもやと][^ぁ-ゖ]|[^ぁ-ゖ][がはのをにでもやとなし]", re.DOTALL)
"""The two characters at an edge that needs no analyser: most do not, and it would double the time."""


def snap(text: str, start: int, end: int, earliest: int) -> tuple[int, int]:
    """`earliest` is the end of the span before. The result may be empty."""
    start = max(_nearest_boundary(text, start, -1), earliest)
    phrase = text[start : _nearest_boundary(text, end, 1)].rstrip(_LEFT_OUT)
    return start + len(phrase) - len(phrase.lstrip(_LEFT_OUT)), start + len(phrase)


def _nearest_boundary(text: str, edge: int, outwards: int) -> int:
    if not 0 < edge < len(text) or _PLAIN_EDGE.match(text, edge - 1):
        return edge
    first = max(edge - _BEFORE, 0)
    window = text[first : edge + _AFTER]
    boundaries = list(
        accumulate((len(token.surface) for token in _ANALYSER.analyse([window])[0]), initial=first)
    )
    if boundaries[-1] != first + len(window):  # The analyser dropped or expanded a character.
        return edge
    if edge in boundaries:
        return edge
    return min(boundaries, key=lambda boundary: abs(boundary - edge - _LEAN * outwards))
