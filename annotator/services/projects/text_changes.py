"""What changed between two Markdown texts, for people to read. It needs no spaces between words."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, TypedDict

# A run of one script stands in for a word. Hiragana, where one letter may be the change, goes letter by letter.
_WORD = re.compile(r"[A-Za-z']+|\d+|[一-鿿々]+|[ァ-ヺー]+|.")
MAX_WORDS = 400  # In a line. Comparing takes the square of it, or more.
MAX_LINES = 150  # Compared word by word, in one pair of texts.
MIN_LIKENESS = 0.5  # Below it, two lines read better whole.
MIN_SAME_CHARS = 3  # A shorter match between two edits is chance.


class Piece(TypedDict):
    kind: Literal["same", "removed", "added"]
    text: str


class Change(TypedDict):
    heading: str  # Of the section that it is in.
    lines: list[list[Piece]]


def compare(old: str, new: str) -> list[Change]:
    before, after = _lines(old), _lines(new)
    edits = [edit for edit in SequenceMatcher(None, before, after).get_opcodes() if edit[0] != "equal"]
    is_small = (
        sum(min(old_end - old_start, end - start) for _, old_start, old_end, start, end in edits) <= MAX_LINES
    )
    headings = _headings_above(after)
    found: list[Change] = []
    for _, old_start, old_end, start, end in edits:
        if not found or found[-1]["heading"] != headings[start]:
            found.append({"heading": headings[start], "lines": []})
        found[-1]["lines"] += _changed_lines(before[old_start:old_end], after[start:end], by_word=is_small)
    return found


def _lines(text: str) -> list[str]:
    """Without blank ones, or the bars at the ends of a table's rows."""
    return [bare for line in text.splitlines() if (bare := line.strip("| \t"))]


def _headings_above(lines: list[str]) -> list[str]:
    """For each line, and for the end."""
    headings = [""]
    for line in lines:
        headings.append(line.lstrip("# ") if line.startswith("#") else headings[-1])
    return headings


def _changed_lines(before: list[str], after: list[str], *, by_word: bool) -> list[list[Piece]]:
    """Lines are paired in order. Those that are not alike stay together: first the old, and then the new."""
    lines: list[list[Piece]] = []
    added: list[list[Piece]] = []
    for old, new in zip_longest(before, after, fillvalue=""):
        if by_word and (pieces := _changed_words(old, new)):
            lines += [*added, pieces]
            added = []
            continue
        if old:
            lines.append([{"kind": "removed", "text": old}])
        if new:
            added.append([{"kind": "added", "text": new}])
    return lines + added


def _changed_words(old: str, new: str) -> list[Piece]:
    """Empty if the lines are not alike."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, before, after)
    if max(len(before), len(after)) > MAX_WORDS or matcher.ratio() < MIN_LIKENESS:
        return []
    pieces: list[Piece] = []
    old_at = new_at = 0
    for old_start, new_start, size in matcher.get_matching_blocks():  # The last is empty, and at both ends.
        same = "".join(before[old_start : old_start + size])
        if old_start and new_start and 0 < len(same) < MIN_SAME_CHARS and old_start + size < len(before):
            continue
        pieces += [
            {"kind": "removed", "text": "".join(before[old_at:old_start])},
            {"kind": "added", "text": "".join(after[new_at:new_start])},
            {"kind": "same", "text": same},
        ]
        old_at, new_at = old_start + size, new_start + size
    return [piece for piece in pieces if piece["text"]]
