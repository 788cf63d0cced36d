"""From files to their factor sentences."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

import extractor
from extractor import fast
from extractor.models.model import Model
from extractor.readers import read_sentences
from extractor.sentences import FACTOR, Sentence
from extractor.starter import load_starter

_SENTENCES_PER_CHECK = 200_000
"""Sentences that are held in memory, and that one check of the fast path vouches for."""
_CHUNK_SENTENCES = 5_000


def extract(
    *paths: str | Path, model: Model | None = None, full_model: bool = False, causes: bool = True
) -> Iterator[Sentence]:
    """The factor sentences of these files and folders, by the starter unless a model is given."""
    model = model or load_starter()
    for batch, scores, _ in scored(read_sentences(paths), model, full_model):
        rows = [row for row, label in enumerate(model.decide(scores)) if label == FACTOR]
        factors = [
            replace(
                batch[row],
                label=FACTOR,
                label_source="model",
                p_factor=round(float(scores[row, 0]), 6),
                causes=None,
            )
            for row in rows
        ]
        if causes:
            for factor, found in zip(factors, extractor.find_causes(factors, context=batch), strict=True):
                factor.causes = tuple(found)
        yield from factors


def scored(
    sentences: Iterable[Sentence], model: Model, full_model: bool = False
) -> Iterator[tuple[list[Sentence], np.ndarray, bool]]:
    """Batches of whole documents, their probabilities, and whether those came by the fast path.

    A stream cannot be sampled in advance, so the fast path is checked anew on each block of it.
    """
    if full_model:
        for batch in whole_documents(sentences, _CHUNK_SENTENCES):
            yield batch, model.predict(batch), False
        return
    scorer, read = None, 0
    for block in whole_documents(sentences, _SENTENCES_PER_CHECK):
        read += len(block)
        patience = fast.scorer.PATIENCE * len(block) / read  # The blocks so far share it.
        scorer = fast.prepare(model, partial(draw_from, block), len(block), known=scorer, patience=patience)
        for batch in whole_documents(block, _CHUNK_SENTENCES):
            yield batch, scorer.predict(batch), scorer.report["is_fast"]
        block.clear()  # Before the next one is read.


def draw_from(sentences: list[Sentence], about: int, seed: int) -> list[Sentence]:
    """A `fast.Draw`, once given a corpus that is in memory."""
    documents = list(whole_documents(sentences, 1))
    random.Random(seed).shuffle(documents)
    drawn: list[Sentence] = []
    while documents and len(drawn) < about:
        drawn += documents.pop()
    return drawn


def whole_documents(sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    """Batches of `size` or a little more, which never part a sentence from its neighbours."""
    batch: list[Sentence] = []
    for _, document in groupby(sentences, key=lambda sentence: sentence.document):
        batch += document
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
