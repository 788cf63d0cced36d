"""The network that tags causes: directions and drivers by phrase, and the edges of spans by character."""

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import batches_by_length, threads_for
from extractor.causes.tags import SPAN, TAGS, log_probabilities
from extractor.phrases.network import BATCH_PHRASES, PhraseEncoder, PhraseShape
from extractor.phrases.ngrams import CharNgrams

_EDGE_UNITS = 32


class CauseTagger(PhraseEncoder):
    def __init__(self, shape: PhraseShape) -> None:
        super().__init__(shape)
        self.of_phrase = nn.Linear(2 * shape.units, _EDGE_UNITS + TAGS - SPAN.stop)
        self.of_character = nn.Linear(shape.size, 2 * _EDGE_UNITS)
        self.opening = nn.Parameter(torch.zeros(_EDGE_UNITS))
        self.edges = nn.Linear(_EDGE_UNITS, SPAN.stop)

    def tag(self, ngrams: CharNgrams, states: Tensor) -> Tensor:
        """Logits (characters, TAGS)."""
        lengths = ngrams.phrase_counts
        sentences = np.repeat(np.arange(len(lengths)), lengths)
        times = np.arange(len(sentences)) - (np.cumsum(lengths) - lengths)[sentences]
        step_of_character = (times * len(lengths) + sentences)[np.cumsum(ngrams.opens_phrase) - 1]
        phrase = nn.functional.embedding(self.tensor(step_of_character), self.of_phrase(states).flatten(0, 1))
        characters = nn.functional.embedding_bag(self.tensor(ngrams.ids), self.vectors, mode="sum")
        as_itself, as_next = self.of_character(self.norm(characters)).chunk(2, dim=1)
        # A span ends inside a phrase, and the next character tells where: 増加|した, 好調|に.
        local = as_itself + as_next.roll(-1, 0) + self.tensor(ngrams.opens_phrase)[:, None] * self.opening
        edges = self.edges((phrase[:, :_EDGE_UNITS] + local).relu())
        return torch.cat([edges, phrase[:, _EDGE_UNITS:]], dim=1)

    def forward(self, ngrams: CharNgrams) -> Tensor:
        return self.tag(ngrams, self.encode(ngrams)[0])

    @torch.inference_mode()
    def predict(self, ngrams: CharNgrams) -> np.ndarray:
        """Probabilities (characters, TAGS)."""
        scores = np.empty((len(ngrams.codes), TAGS), np.float32)
        with threads_for(len(ngrams)):
            for rows in batches_by_length(ngrams.phrase_counts, BATCH_PHRASES):
                scores[ngrams.positions(rows)] = (
                    log_probabilities(self(ngrams.select(rows))).exp().cpu().numpy()
                )
        return scores
