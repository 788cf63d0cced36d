"""Company keywords (企業キーワード), after Sakai et al.

A keyword is a noun phrase that a company uses often, in all its reports, and that other companies seldom use:

    W(n, t) = (0.5 + 0.5 TF(n, t) / max TF(t)) * H(n, t) * log2(N / df(n))
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log2

from extractor.progress import Progress, portion, silent
from extractor.rules.clues import shipped_list
from extractor.rules.grammar import parse_all
from extractor.rules.measures import above_mean, entropy
from extractor.rules.terms import terms
from extractor.sentences import Sentence
from extractor.text.analyser import Analyser

Keywords = dict[str, float]
"""One company's keywords and their weights, heaviest first."""


@dataclass(frozen=True, slots=True)
class Background:
    """How many companies there were in training, and how many used each term.

    A model saves this (`asdict`, then `Background(**saved)`) to weigh the words of companies it has
    never seen. Terms of a single company are left out, since an unseen term counts as that anyway.
    """

    companies: int
    frequencies: dict[str, int]

    def idf(self, term: str) -> float:
        if self.companies < 2:  # Nothing is rare or common, and the formula would give every term 0.
            return 1.0
        return log2(self.companies / self.frequencies.get(term, 1))


def learn_background(
    sentences: Sequence[Sentence], analyser: Analyser, progress: Progress = silent
) -> Background:
    return _background(_count(sentences, analyser, progress))


def company_keywords(
    sentences: Sequence[Sentence], analyser: Analyser, progress: Progress = silent
) -> dict[str, Keywords]:
    """The keywords of each named company."""
    found = sentence_keywords(sentences, analyser, progress=progress)
    return {sentence.company: own for sentence, own in zip(sentences, found, strict=True) if sentence.company}


def sentence_keywords(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    background: Background | None = None,
    progress: Progress = silent,
) -> list[Keywords]:
    """For each sentence, its company's keywords, drawn from that company's sentences among these.

    Rarity is judged against `background`, or else against the other companies here.
    """
    counts = _count(sentences, analyser, portion(progress, 0, 0.9))
    background = background or _background(counts)
    keywords = {name: _keywords(list(reports.values()), background) for name, reports in counts.items()}
    progress(1)
    return [keywords[company_or_document(sentence)] for sentence in sentences]


def company_or_document(sentence: Sentence) -> str:
    """Whose sentence it is. Without a company its document stands in, and without that its text."""
    return sentence.company or sentence.document or sentence.text


_Counts = dict[str, defaultdict[str, Counter[str]]]


def _count(sentences: Sequence[Sentence], analyser: Analyser, progress: Progress) -> _Counts:
    """Company -> report -> term -> occurrences."""
    counts: _Counts = defaultdict(lambda: defaultdict(Counter))
    for sentence, parse in zip(sentences, parse_all(sentences, analyser, progress), strict=True):
        counts[company_or_document(sentence)][sentence.document].update(terms(parse))
    return counts


def _background(counts: _Counts) -> Background:
    used: Counter[str] = Counter()
    for reports in counts.values():
        used.update({term for report in reports.values() for term in report} - _common_terms())
    return Background(len(counts), {term: n for term, n in sorted(used.items()) if n > 1})


def _keywords(reports: list[Counter[str]], background: Background) -> Keywords:
    spread: defaultdict[str, list[int]] = defaultdict(list)
    for report in reports:
        for term, count in report.items():
            if term not in _common_terms():
                spread[term].append(count)
    most = max(map(sum, spread.values()), default=1)
    weights = {}
    for term, counts in spread.items():
        evenness = entropy(counts) if len(reports) > 1 else 1.0  # Over one report it is always 0.
        weight = (0.5 + 0.5 * sum(counts) / most) * evenness * background.idf(term)
        if weight:
            weights[term] = weight
    return {term: weights[term] for term in sorted(above_mean(weights), key=lambda t: (-weights[t], t))}


@cache
def _common_terms() -> frozenset[str]:
    """The vocabulary of every filing, which a handful of companies is too few to reveal."""
    return frozenset(shipped_list("common_terms.txt"))
