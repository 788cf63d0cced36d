"""Keeping the user dictionary's words whole, in the same way for both analysers.

A word is swapped for a plain one-character noun before analysis and swapped back afterwards. The
analyser therefore sees a noun in its place, and tags the neighbours as it would for any other. Neither
analyser has to compile a dictionary, which would need files on disk and print to stdout.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache

STAND_IN = "鱚"
"""A noun that begins and ends no other word in ipadic."""

# A word may not start or end inside a Latin word or a number (AI in MAIL), nor part a kana from its ー or ャ.
_INSEPARABLE = re.compile(r"[A-Za-z]{2}|[0-9]{2}|[ァ-ー][ァィゥェォャュョー]")


class UserWords:
    """Finds the words. Those that the analyser `knows` are left to it, so リース spares リリース."""

    def __init__(self, words: Iterable[str], knows: Callable[[str], bool]) -> None:
        self._words = frozenset(words)
        self._knows = cache(knows)
        lengths: dict[str, set[int]] = {STAND_IN: set()}
        for word in self._words:
            lengths.setdefault(word[0], set()).add(len(word))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}
        self._first = re.compile(f"[{re.escape(''.join(lengths))}]")

    def swap_out(self, text: str) -> tuple[str, list[str]]:
        """The text with stand-ins, and what each of them stands for. The leftmost, longest word wins."""
        kept, swapped, copied, searched = [], [], 0, 0
        for first in self._first.finditer(text):
            start = first.start()
            if start < searched:
                continue
            word = self._word_at(text, start)
            if not word:
                continue
            searched = start + len(word)
            if STAND_IN in word or not self._knows(word):
                kept.append(text[copied:start])
                swapped.append(word)
                copied = searched
        return STAND_IN.join([*kept, text[copied:]]), swapped

    def _word_at(self, text: str, start: int) -> str:
        for length in self._lengths[text[start]]:
            word = text[start : start + length]
            if word in self._words and _can_cut(text, start, start + len(word)):
                return word
        return STAND_IN if text[start] == STAND_IN else ""


def _can_cut(text: str, *edges: int) -> bool:
    return not any(edge and _INSEPARABLE.match(text, edge - 1) for edge in edges)
