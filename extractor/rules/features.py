"""Kato's feature selection (equations 1 to 5): the words that one class uses far more, and more widely."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from extractor.rules.grammar import content_words
from extractor.rules.measures import entropy
from extractor.text.analyser import Token


def word_weights(sentences: Iterable[Sequence[Token]]) -> dict[str, float]:
    """Equations 1 to 4: each content word's frequency in one class, times its entropy over the sentences."""
    spread = defaultdict(list)
    for tokens in sentences:
        for word, count in Counter(content_words(tokens)).items():
            spread[word].append(count)
    return {word: sum(counts) * entropy(counts) for word, counts in spread.items()}


def select_features(
    positives: Sequence[Sequence[Token]], negatives: Sequence[Sequence[Token]], ratio: float = 2.0
) -> list[str]:
    """Equation 5: the lemmas, sorted, that weigh over `ratio` times as much in one class as in the other.

    Weights grow with the size of a class, so the larger class is thinned evenly to the size of the smaller.
    """
    size = min(len(positives), len(negatives))

    def thinned(sentences: Sequence[Sequence[Token]]) -> list[Sequence[Token]]:
        return [sentences[step * len(sentences) // size] for step in range(size)]

    positive, negative = word_weights(thinned(positives)), word_weights(thinned(negatives))
    weights = {word: (positive.get(word, 0.0), negative.get(word, 0.0)) for word in positive | negative}
    return sorted(word for word, pair in weights.items() if max(pair) > ratio * min(pair))
