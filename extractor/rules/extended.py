"""Extended clues (拡張手がかり表現): a clue with the bunsetsu before it, such as 受注が好調.

Many companies use the same few for their factors, so these narrow the rule to its surest sentences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log2, sqrt
from typing import NamedTuple

from extractor.rules.grammar import Parse
from extractor.rules.matching import Occurrence
from extractor.rules.measures import above_mean


class ExtendedClue(NamedTuple):
    """`lead` is the text of the `phrases` bunsetsu that come before the clue's predicate."""

    clue: str
    lead: str
    phrases: int


def extensions(parse: Parse, found: Iterable[Occurrence], max_phrases: int = 3) -> set[ExtendedClue]:
    """Each clue lengthened leftwards within its clause, as far as the first number."""
    extended = set()
    for clue, start in found:
        for phrases, first in enumerate(parse.phrase_starts(start)[:max_phrases], 1):
            if "9" in parse.shape[first:start]:
                break
            extended.add(ExtendedClue(clue, parse.text(first, start), phrases))
    return extended


def extended_clues(
    uses: Iterable[tuple[str, set[ExtendedClue]]], min_companies: int = 2
) -> set[ExtendedClue]:
    """Choose from (company, the extensions in one of its sentences).

        Score(e, c) = -f(e, c) * sqrt(phrases) * log2(f(e, c) / sum of f(c))

    Of the extensions seen twice and by enough companies, those above their clue's mean are kept.
    """
    counts: defaultdict[str, Counter[ExtendedClue]] = defaultdict(Counter)
    users = defaultdict(set)
    for company, found in uses:
        for extension in found:
            counts[extension.clue][extension] += 1
            users[extension].add(company)
    min_companies = min(min_companies, len(set().union(*users.values())))

    chosen: set[ExtendedClue] = set()
    for seen in counts.values():
        total = seen.total()
        scores = {
            extension: count * sqrt(extension.phrases) * log2(total / count)
            for extension, count in seen.items()
            if count > 1 and len(users[extension]) >= min_companies
        }
        chosen.update(above_mean(scores))
    return chosen
