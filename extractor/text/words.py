"""The words of a sentence as the learned models see them."""

import re
import sys
from collections.abc import Iterable

from extractor.text.analyser import Token

_NUMBER = re.compile(r"(?<!\S)\d+(?: (?:[,.] )?\d+| [十百千万億兆]+)*(?!\S)")


def words_of(tokens: Iterable[Token]) -> list[str]:
    """Surface forms, with each number folded to 0 and the final stop dropped.

    Neither says why results moved, but both say where a sentence came from, and a model would lean on that.
    """
    spaced = " ".join([token.surface for token in tokens]).rstrip("。. ")
    return [sys.intern(word) for word in _NUMBER.sub("0", spaced).split()]
