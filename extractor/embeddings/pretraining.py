"""Train word2vec and ELMo on unlabelled text, into a folder that `embeddings=` accepts."""

import hashlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from extractor.embeddings.word2vec import train_word2vec
from extractor.embeddings.words import words_of
from extractor.errors import InputError
from extractor.progress import Progress, portion, silent
from extractor.tensors import write_state
from extractor.text.analyser import Analyser

_FEWEST_SENTENCES = 100
_LONGEST_SENTENCE = 200


def _distinct_sentences(texts: Iterable[str], analyser: Analyser) -> list[tuple[str, ...]]:
    """Filings repeat their boilerplate, and a language model should not learn it by heart."""
    distinct: dict[tuple[str, ...], None] = {}
    texts = iter(texts)
    while chunk := list(islice(texts, 10_000)):
        for tokens in analyser.analyse(chunk):
            if words := words_of(tokens):
                distinct[tuple(words[:_LONGEST_SENTENCE])] = None
    return list(distinct)


def pretrain(
    texts: Iterable[str],
    folder: Path,
    *,
    analyser: Analyser,
    epochs: int = 3,
    size: int = 128,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, float]:
    from extractor.embeddings.language_model import Training

    sentences = _distinct_sentences(texts, analyser)
    if len(sentences) < _FEWEST_SENTENCES:
        raise InputError(
            "Pretraining needs at least %(needed)s different sentences, and these files have %(found)s.",
            needed=_FEWEST_SENTENCES,
            found=len(sentences),
        )
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(repr((size, seed)).encode())
    for words in sentences:
        digest.update(" ".join(words).encode() + b"\n")
    checkpoint = folder / f"checkpoint-{digest.hexdigest()[:16]}.safetensors"
    facts = {"sentences": len(sentences), "words": sum(map(len, sentences))}
    if not checkpoint.exists():
        vectors = train_word2vec(sentences, seed, portion(progress, 0, 0.05))
        write_state(folder / "word2vec.safetensors", vectors.state())
    training = Training(sentences, size, seed)
    training.run(epochs, checkpoint, portion(progress, 0.05, 1))
    write_state(folder / "elmo.safetensors", training.model.elmo.state())
    checkpoint.unlink(missing_ok=True)
    return facts | {"perplexity": training.perplexity()}
