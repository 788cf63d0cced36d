"""Training data without a single human label: Kato's section 2.1."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from extractor.errors import InputError
from extractor.progress import Progress, portion, silent
from extractor.rules.clues import default_clues
from extractor.rules.extended import ExtendedClue, extended_clues, extensions
from extractor.rules.extraction import clues_after_keyword, ends_in_past, keyword_score
from extractor.rules.grammar import parse_all
from extractor.rules.keywords import company_or_document, sentence_keywords
from extractor.rules.matching import ClueMatcher
from extractor.rules.measures import above_mean
from extractor.sentences import FACTOR, WRONG, Sentence
from extractor.text.analyser import Analyser


class StepCounts(TypedDict):
    sentences: int
    rule: int
    extended: int
    positives: int
    no_keyword_or_clue: int
    negatives: int


@dataclass(frozen=True, slots=True)
class AutomaticLabels:
    """Labelled copies, in their original order, and how many sentences survived each step."""

    sentences: list[Sentence]
    counts: StepCounts

    def for_training(self) -> list[Sentence]:
        if not (self.counts["positives"] and self.counts["negatives"]):
            raise InputError("The rules made too few automatic labels. Add the filings of more companies.")
        return self.sentences


def automatic_labels(
    sentences: Sequence[Sentence],
    analyser: Analyser,
    clues: Iterable[str] | None = None,
    *,
    min_length: int = 20,
    past_only: bool = True,
    progress: Progress = silent,
) -> AutomaticLabels:
    """Label the surest factors, and as wrong the sentences that have no keyword or clue and are not short.

    `past_only` adds to step 2 that a factor must end in た, which keeps out plans, risks and most of the
    balance sheet. The paper asks that only of the trained model's output.
    """
    matcher = ClueMatcher(default_clues() if clues is None else clues, analyser)
    keywords = sentence_keywords(sentences, analyser, progress=portion(progress, 0, 0.7))
    by_rule: dict[int, set[ExtendedClue]] = {}
    scores: dict[int, float] = {}
    plain: list[int] = []
    for index, parse in enumerate(parse_all(sentences, analyser, portion(progress, 0.7, 1))):
        score = keyword_score(parse, keywords[index])
        if not score and not any(matcher.find(parse)):
            plain.append(index)
        elif found := clues_after_keyword(parse, matcher, keywords[index]):
            by_rule[index] = extensions(parse, found) if ends_in_past(parse) or not past_only else set()
            scores[index] = score

    chosen = extended_clues(
        (company_or_document(sentences[index]), found) for index, found in by_rule.items()
    )
    extended = [index for index, found in by_rule.items() if found & chosen]
    positives = _above_company_mean(sentences, {index: scores[index] for index in extended})
    negatives = [index for index in plain if len(sentences[index].text) >= min_length]

    labels = dict.fromkeys(positives, FACTOR) | dict.fromkeys(negatives, WRONG)
    return AutomaticLabels(
        [replace(sentences[index], label=labels[index]) for index in sorted(labels)],
        {
            "sentences": len(sentences),
            "rule": len(by_rule),
            "extended": len(extended),
            "positives": len(positives),
            "no_keyword_or_clue": len(plain),
            "negatives": len(negatives),
        },
    )


def _above_company_mean(sentences: Sequence[Sentence], scores: dict[int, float]) -> list[int]:
    by_company: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for index, score in scores.items():
        by_company[company_or_document(sentences[index])][index] = score
    return [index for own in by_company.values() for index in above_mean(own)]
