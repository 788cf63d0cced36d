"""The student's network: a BiLSTM over phrases, each the sum of the vectors of its character n-grams.

A phrase is about six characters long, so the LSTMs take a quarter of the steps that words would need.
"""

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import batches_by_length
from extractor.fast.ngrams import MAX_N, CharNgrams
from extractor.sentences import LABELS

SIZE = 64
_UNITS = 64
_HIDDEN = 96
_BATCH_PHRASES = 1_500


class PhraseLstm(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        """`vectors` has a row for each n-gram that the student knows."""
        super().__init__()
        self.vectors = nn.Parameter(vectors)
        self.norm = nn.LayerNorm(SIZE)
        self.lstms = nn.ModuleList(nn.LSTM(SIZE, _UNITS) for _ in ("forwards", "backwards"))
        self.output = nn.Sequential(
            nn.Linear(2 * _UNITS, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, len(LABELS))
        )

    def forward(self, ngrams: CharNgrams) -> Tensor:
        """Logits (sentences, 3)."""
        ids = self._on_device(ngrams.ids.ravel())
        phrase_starts = self._on_device(np.flatnonzero(ngrams.opens_phrase) * MAX_N)
        phrases = self.norm(nn.functional.embedding_bag(ids, self.vectors, phrase_starts, mode="sum"))
        lengths = ngrams.phrase_counts
        ends = np.cumsum(lengths)
        times = np.arange(lengths.max())[:, None]
        steps = np.minimum(times, lengths - 1)
        forwards, backwards = ends - lengths + steps, ends - 1 - steps
        # Padding comes last in both directions, and is left out of the maximum.
        padding = self._on_device(np.where(times < lengths, 0, -9).astype(np.float32))
        pooled = []
        for lstm, order in zip(self.lstms, (forwards, backwards), strict=True):
            states, _ = lstm(nn.functional.embedding(self._on_device(order), phrases))
            pooled.append((states + padding[:, :, None]).amax(dim=0))
        return self.output(torch.cat(pooled, dim=1))

    def _on_device(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.vectors.device)

    @torch.inference_mode()
    def predict(self, ngrams: CharNgrams, rows: np.ndarray) -> np.ndarray:
        """Probabilities (rows, 3)."""
        scores = np.empty((len(rows), len(LABELS)), np.float32)
        for batch in batches_by_length(ngrams.phrase_counts[rows], _BATCH_PHRASES):
            scores[batch] = self(ngrams.select(rows[batch])).softmax(dim=1).cpu().numpy()
        return scores
