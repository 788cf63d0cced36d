"""From files to their factor sentences."""

import math
import random
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import extractor
from extractor import fast
from extractor.fast.passages import CorpusSampler
from extractor.fast.scorer import SMALLEST_CORPUS, sentences_within
from extractor.models.model import Model
from extractor.readers import read_sentences
from extractor.sentences import FACTOR, Sentence
from extractor.starter import load_starter

if TYPE_CHECKING:  # It brings in torch, which a linear model without causes does not need.
    from extractor.causes.model import CauseModel

_SENTENCES_PER_CHECK = 200_000
"""Sentences that are held in memory, and that one check of the fast path vouches for."""
_MAX_READ_AHEAD = 2_000_000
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
            attach_causes(factors, batch)
        yield from factors


def attach_causes(
    factors: list[Sentence], context: list[Sentence], model: "CauseModel | None" = None
) -> None:
    for factor, found in zip(
        factors, extractor.find_causes(factors, context=context, model=model), strict=True
    ):
        factor.causes = tuple(found)


def scored(
    sentences: Iterable[Sentence], model: Model, full_model: bool = False
) -> Iterator[tuple[list[Sentence], np.ndarray, bool]]:
    """Batches of whole documents, their probabilities, and whether those came by the fast path.

    A stream cannot be sampled in advance, so the fast path is checked anew on each block of it.
    """
    stream = iter(sentences)
    if not full_model:
        start, full_model = _read_ahead(stream, model)
        stream = chain(_emptying(start), stream)
    if full_model:
        for batch in whole_documents(stream, _CHUNK_SENTENCES):
            yield batch, model.predict(batch), False
        return
    scorer = None
    for block in whole_documents(stream, _SENTENCES_PER_CHECK):
        scorer = fast.prepare(model, partial(draw_from, block), len(block), known=scorer, patience=0)
        for batch in whole_documents(block, _CHUNK_SENTENCES):
            yield batch, scorer.predict(batch), scorer.report["is_fast"]
        block.clear()  # Before the next one is read.


def _read_ahead(stream: Iterator[Sentence], model: Model) -> tuple[deque[Sentence], bool]:
    """As much as the full model would read within the patience, and whether that is all there is."""
    start = list(islice(stream, SMALLEST_CORPUS))
    most: float = SMALLEST_CORPUS
    if len(start) == SMALLEST_CORPUS:
        sampler = CorpusSampler(partial(draw_from, start), len(start), 0)
        most = max(most, min(sentences_within(fast.scorer.PATIENCE, model, sampler), _MAX_READ_AHEAD))
        start += islice(stream, math.ceil(most) - len(start))
    return deque(start), len(start) < most


def _emptying(sentences: deque[Sentence]) -> Iterator[Sentence]:
    """So that what has been scored leaves memory."""
    while sentences:
        yield sentences.popleft()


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
