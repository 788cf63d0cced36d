"""From files to their factor sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from extractor.model import Model
from extractor.readers import read_sentences
from extractor.sentences import FACTOR, Sentence
from extractor.starter import load_starter

_SENTENCES_AT_ONCE = 1_000


def extract(*paths: str | Path, model: Model | None = None) -> Iterator[Sentence]:
    """The factor sentences of these files and folders, by the starter unless a model is given."""
    model = model or load_starter()
    for batch in whole_documents(read_sentences(list(map(Path, paths)))):
        labels = model.decide(model.predict(batch))
        yield from (
            replace(s, label=FACTOR) for s, label in zip(batch, labels, strict=True) if label == FACTOR
        )


def whole_documents(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Batches that never part a sentence from its neighbours."""
    batch: list[Sentence] = []
    for _, document in groupby(sentences, key=lambda sentence: sentence.document):
        batch += document
        if len(batch) >= _SENTENCES_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch
