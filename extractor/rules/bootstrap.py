"""Growing a list of clues from a few seeds, after Sakai and Masuyama.

A subject that goes with many different clues (売上, 受注) is a common expression, and a predicate
that goes with many different common expressions is a clue. Each round finds one from the other.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log2

from extractor.progress import Progress, portion, silent
from extractor.rules.clues import split_clue
from extractor.rules.grammar import Parse
from extractor.rules.matching import match_keys
from extractor.rules.measures import entropy
from extractor.sentences import Sentence
from extractor.text.analyser import Analyser

SEEDS = ("が好調", "が不振", "が堅調", "が低調", "が増加", "が減少", "が低迷")

_PREDICATE = re.compile(
    r"VN?"  # 伸び悩む, 振るわない
    r"|J(?!V|[sa])"  # 厳しい, 底堅く推移; not the adverb in 大きく減少
    r"|p?[sa](?=[Su,.]|kL|$)"  # 減少した, 好調に推移; not 大幅に減少 or 大幅な
)
_SUBJECT = re.compile(r"p?[nsa]x*$")  # The head noun alone: 部品受注 and 海外受注 are both 受注.
# Only adverbs and amounts may part a subject from its clue. Past another phrase, the link is a guess.
_GAP = re.compile(r",?(?:[nt]x?kkT?,?)?(?:[rJ9tx.]|ak)*")
_MIN_KEPT = 15
_EXAMPLES = 3

Links = Mapping[str, Counter[str]]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A clue to review: its entropy over common expressions, how often it follows one, and where."""

    clue: str
    entropy: float
    count: int
    examples: list[str]


def bootstrap_clues(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    *,
    seeds: Iterable[str] = SEEDS,
    rejected: Iterable[str] = (),
    alpha: float = 0.4,
    rounds: int = 3,
    progress: Progress = silent,
) -> list[Candidate]:
    """Candidates, best first, the seeds among them. Rejected clues neither appear nor steer later rounds.

    A subject or a clue is kept when its entropy is above `alpha` times the largest possible.
    """
    subjects_of: defaultdict[str, Counter[str]] = defaultdict(Counter)
    clues_of: defaultdict[str, Counter[str]] = defaultdict(Counter)
    examples: defaultdict[str, dict[str, str]] = defaultdict(dict)
    # Filings repeat themselves from quarter to quarter, so a company's sentence counts once.
    texts = [text for _, text in dict.fromkeys((sentence.company, sentence.text) for sentence in sentences)]
    for text, tokens in zip(texts, analyser.analyse(texts, portion(progress, 0, 0.9)), strict=True):
        for subject, clue in _links(Parse(tokens)):
            subjects_of[clue][subject] += 1
            clues_of[subject][clue] += 1
            examples[clue][subject] = min(examples[clue].get(subject, text), text, key=len)

    for clue in _covered(subjects_of, rejected, analyser):
        del subjects_of[clue]
    clues = _covered(subjects_of, seeds, analyser)
    common: set[str] = set()
    for _ in range(rounds):
        common |= _high_entropy(clues_of, clues, alpha)
        clues |= _high_entropy(subjects_of, common, alpha)
    progress(1)

    candidates = []
    for clue in clues:
        counts = {subject: n for subject, n in subjects_of[clue].most_common() if subject in common}
        if counts:
            shown = list(dict.fromkeys(examples[clue][subject] for subject in counts))[:_EXAMPLES]
            candidates.append(Candidate(clue, entropy(counts.values()), sum(counts.values()), shown))
    return sorted(candidates, key=lambda candidate: (-candidate.entropy, candidate.clue))


def _links(parse: Parse) -> Iterator[tuple[str, str]]:
    """Each (subject, clue) of a sentence. は and も mark a subject as が does, and are counted with it."""
    for predicate in _PREDICATE.finditer(parse.shape):
        start, end = predicate.span()
        particle = parse.particle_of(start, ("が", "は", "も"))
        if particle is None or not _GAP.fullmatch(parse.shape, particle + 1, start):
            continue
        if subject := _SUBJECT.search(parse.shape, max(particle - 5, 0), particle):
            ending = "ない" if predicate[0] == "VN" else parse.tokens[end - 1].lemma
            yield parse.text(*subject.span()), "が" + parse.text(start, end - 1) + ending


def _covered(found: Collection[str], clues: Iterable[str], analyser: Analyser) -> set[str]:
    """Those of the clues found that the user's clues stand for, however the user inflected them."""
    wanted = {key for clue in clues for key in match_keys(split_clue(clue)[1], analyser)}
    return {clue for clue in found if match_keys(clue[1:], analyser) & wanted}


def _high_entropy(links: Links, known: set[str], alpha: float) -> set[str]:
    """The keys whose links spread evenly over many known partners.

    In a small corpus nothing reaches the threshold, so the best few are kept in any case.
    """
    entropies, totals = {}, {}
    for key, partners in links.items():
        if counts := [count for partner, count in partners.items() if partner in known]:
            entropies[key], totals[key] = entropy(counts), sum(counts)
    ranked = sorted(entropies, key=lambda key: (entropies[key], totals[key]), reverse=True)
    above_threshold = {key for key in ranked if entropies[key] > alpha * log2(len(known))}
    return above_threshold.union(ranked[:_MIN_KEPT])
