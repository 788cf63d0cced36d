"""Where sentences end."""

import re

OPENING = "「『（(［[【〔〈《“｢"
CLOSING = "」』）)］]】〕〉》”｣"
# Full-width and half-width forms pair with each other: filings write "(1）".
_KIND = dict(zip(OPENING + CLOSING, "「『((［［【〔〈《“「" * 2, strict=True))
_BRACKET = re.compile(f"[{re.escape(OPENING + CLOSING)}]")
_STRAIGHT_QUOTES = '"＂”'
"""Each may open as well as close. A Japanese keyboard types ” for both."""
_BRACKET_OR_QUOTE = re.compile(f"[{re.escape(OPENING + CLOSING + _STRAIGHT_QUOTES)}]")

JAPANESE = "ぁ-ヿ㐀-鿿々ｦ-ﾟ"
"""Kana and kanji, for use inside a character class."""

_JAPANESE = re.compile(f"[{JAPANESE}]")

_STOP = re.compile(
    rf"""[。｡．.！？!?](?:
        (?<=[。｡])
      | (?<=[{JAPANESE}]{{2}}．)(?!．)             # 増加した．but not ア．
      | (?<=[0-9０-９A-ZＡ-Ｚ][{JAPANESE}%％A-ZＡ-Ｚ]．)(?![．A-Za-zＡ-Ｚａ-ｚ])     # 12％．31M．
      | (?<=[)）」』]．)
      | (?<=[ぁ-ん]\.)(?![.0-9A-Za-z])
      | (?<=[{JAPANESE}]{{2}}\.)(?=\s|$)
      | (?<=[ぁ-ん][！？!?])(?![とっのを])          # but not 本当か？と聞いた
    )[。｡！？!?]*""",
    re.VERBOSE,
)
_NOT_PLAIN = re.compile(rf"[｡．.！？!?{re.escape(OPENING + CLOSING + _STRAIGHT_QUOTES)}\s]")
_PLAIN_SENTENCE = re.compile("[^。]+。*|。+")
_ENDING = re.compile(r"(?:[。｡！？][)）」』｣]*|[^．.\s]．|[ぁ-ん]\.)\Z")

MAX_BRACKET_SPAN = 400
"""Brackets further apart than this are taken for two strays, and hold no sentence together."""


def split(line: str) -> list[str]:
    """Cut a line after each full stop outside brackets and quotes. Only white space is lost."""
    line = line.strip()
    if not _NOT_PLAIN.search(line):
        return _PLAIN_SENTENCE.findall(line)
    ends = [match.end() for match in _STOP.finditer(line, 0, len(line) - 1)]
    if not ends:
        return [line] if line else []
    if _BRACKET_OR_QUOTE.search(line):
        ends = _outside_brackets(line, ends)
    if line[-1] in "。｡！？!?" and ends and ends[-1] == len(line) - 1:
        ends.pop()
    pieces = []
    start = 0
    for end in (*ends, len(line)):
        if piece := line[start:end].strip():
            pieces.append(piece)
        start = end
    return pieces


def has_japanese(text: str) -> bool:
    return bool(_JAPANESE.search(text))


def is_finished(text: str) -> bool:
    """Whether a text ends as a sentence does, inside a bracket or not."""
    return bool(_ENDING.search(text[-5:]))


def has_open_bracket(text: str) -> bool:
    """Whether the last sentence of a text opens more brackets than it closes."""
    depth = 0
    for bracket in _BRACKET.findall(text[-MAX_BRACKET_SPAN:]):
        depth = depth + 1 if bracket in OPENING else max(depth - 1, 0)
    return depth > 0


def _outside_brackets(line: str, ends: list[int]) -> list[int]:
    spans = _bracket_spans(line)[::-1]
    kept: list[int] = []
    for end in ends:
        while spans and spans[-1][1] < end:
            spans.pop()
        if not spans or spans[-1][0] >= end:
            # A closing bracket with no partner stays with the sentence that it closes.
            kept.append(end + 1 if line[end] in CLOSING else end)
        elif spans[-1] == (kept[-1] if kept else 0, end) and line[end] in ")）":
            kept.append(end + 1)  # （A whole sentence in round brackets。）
    return kept


def _opens_quote(line: str, at: int) -> bool:
    """Not a mark for inches, as in 27", and not one that ends a quote from an earlier line."""
    return not line[at - 1 : at].isdigit() and line[at + 1 : at + 2] not in "とっ。、をはがの"


def _bracket_spans(line: str) -> list[tuple[int, int]]:
    """The offsets of the outermost pairs of brackets, in order."""
    pairs: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {}
    for match in _BRACKET_OR_QUOTE.finditer(line):
        bracket, at = match.group(), match.start()
        waiting = opened.setdefault(_KIND.get(bracket, "“"), [])
        if bracket in OPENING or (bracket in _STRAIGHT_QUOTES and not waiting and _opens_quote(line, at)):
            waiting.append(at)
        elif waiting and at - (start := waiting.pop()) <= MAX_BRACKET_SPAN:
            while pairs and pairs[-1][1] > start:
                start = min(start, pairs.pop()[0])
            pairs.append((start, at))
    return pairs
