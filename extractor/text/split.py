"""Where sentences end."""

import re

_OPENING = "「『（(［[【〔〈《“｢"
_CLOSING = "」』）)］]】〕〉》”｣"
# Full-width and half-width forms pair with each other: filings write "(1）".
_KIND = dict(zip(_OPENING + _CLOSING, "「『((［［【〔〈《“「" * 2, strict=True))
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")

_JAPANESE = "ぁ-ヿ㐀-鿿ｦ-ﾟ"
_OTHER_STOP = re.compile("[｡．.！？!?]")
_STOP = re.compile(
    rf"""[。｡．.！？!?](?:
        (?<=[。｡])
      | (?<=[ぁ-ん][．.])(?![．.0-9A-Za-z])                      # ある．but not 3．5, No.1 or ア．
      | (?<=[{_JAPANESE}0-9０-９][{_JAPANESE}%％]．)(?!．)
      | (?<=[{_JAPANESE}]{{2}}\.)(?=\s|$)
      | (?<=[{_JAPANESE}%％][)）」』]．)
      | (?<=[ぁ-ん][！？!?])(?![とっのを])                        # 本当か？と聞いた
    )[。｡！？!?]*""",
    re.VERBOSE,
)
_FULL_STOP = re.compile("。+")

LONGEST_ASIDE = 400
"""Brackets further apart than this are taken for two strays, and hold no sentence together."""


def split(line: str) -> list[str]:
    """Cut a line after each full stop outside brackets and quotes. Only white space is lost."""
    stop = _STOP if _OTHER_STOP.search(line) else _FULL_STOP
    ends = [match.end() for match in stop.finditer(line)]
    if ends and ends[-1] == len(line):
        ends.pop()
    if ends and _BRACKET.search(line):
        ends = _outside_brackets(line, ends)
    pieces = []
    start = 0
    for end in (*ends, len(line)):
        if piece := line[start:end].strip():
            pieces.append(piece)
        start = end
    return pieces


def _outside_brackets(line: str, ends: list[int]) -> list[int]:
    asides = _asides(line)[::-1]
    kept = []
    for end in ends:
        while asides and asides[-1][1] < end:
            asides.pop()
        if asides and asides[-1][0] < end:
            continue
        # A closing bracket with no partner stays with the sentence that it closes.
        kept.append(end + 1 if line[end] in _CLOSING else end)
    return kept


def _asides(line: str) -> list[tuple[int, int]]:
    """The offsets of the outermost pairs of brackets, in order."""
    pairs: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {}
    for match in _BRACKET.finditer(line):
        bracket, at = match.group(), match.start()
        waiting = opened.setdefault(_KIND[bracket], [])
        if bracket in _OPENING:
            waiting.append(at)
        elif waiting and at - (start := waiting.pop()) <= LONGEST_ASIDE:
            while pairs and pairs[-1][1] > start:
                start = min(start, pairs.pop()[0])
            pairs.append((start, at))
    return pairs
