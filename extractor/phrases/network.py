"""BiLSTMs over phrases, each the sum of the vectors of its character n-grams.

A phrase is four to six characters long, so the LSTMs take far fewer steps than words would need.
"""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import batches_by_length, best_device, load_weights, threads_for, weights_of
from extractor.base.tensors import State
from extractor.phrases.ngrams import MAX_N, CharNgrams
from extractor.sentences import LABELS

BATCH_PHRASES = 1_500
_VECTOR_SPREAD = 0.05


@dataclass(frozen=True)
class PhraseShape:
    ngrams: int
    size: int
    units: int
    layers: int


class Steps:
    """The phrases of some sentences as padded steps (time, sentences). Padding comes last in both directions."""

    def __init__(self, lengths: np.ndarray, device: torch.device) -> None:
        counts = torch.from_numpy(lengths).to(device)
        times = torch.arange(int(lengths.max()), device=device)[:, None]
        steps = torch.minimum(times, counts - 1)
        self.is_real = times < counts
        self.phrases = counts.cumsum(0) - counts + steps
        self._mirrored = (counts - 1 - steps) * len(lengths) + torch.arange(len(lengths), device=device)

    def mirror(self, states: Tensor) -> Tensor:
        """Each sentence's steps in reverse."""
        return nn.functional.embedding(self._mirrored, states.flatten(0, 1))


class PhraseEncoder(nn.Module):
    """Subclasses add what is made of the states."""

    def __init__(self, shape: PhraseShape) -> None:
        super().__init__()
        self.shape = shape
        self.vectors = nn.Parameter(torch.empty(shape.ngrams, shape.size))
        self.norm = nn.LayerNorm(shape.size)
        # Two plain LSTMs on padded batches are much faster than a bidirectional one on packed sequences.
        inputs = [shape.size] + [2 * shape.units] * (shape.layers - 1)
        self.lstms = nn.ModuleList(
            nn.LSTM(size, shape.units) for size in inputs for _ in ("forwards", "backwards")
        )
        self.dropout = nn.Dropout(0.0)

    @classmethod
    def untrained(cls, shape: PhraseShape) -> Self:
        network = cls(shape)
        nn.init.normal_(network.vectors, std=_VECTOR_SPREAD)
        return network.to(best_device())

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.vectors.device)

    def encode(self, ngrams: CharNgrams) -> tuple[Tensor, Steps]:
        """States (time, sentences, 2 * units)."""
        ids, starts = (
            self.tensor(ngrams.ids.ravel()),
            self.tensor(np.flatnonzero(ngrams.opens_phrase) * MAX_N),
        )
        phrases = self.norm(nn.functional.embedding_bag(ids, self.vectors, starts, mode="sum"))
        steps = Steps(ngrams.phrase_counts, self.vectors.device)
        states = nn.functional.embedding(steps.phrases, phrases)
        for layer in range(self.shape.layers):
            inputs = self.dropout(states)
            forwards, _ = self.lstms[2 * layer](inputs)
            backwards, _ = self.lstms[2 * layer + 1](steps.mirror(inputs))
            both = torch.cat([forwards, steps.mirror(backwards)], dim=2)
            states = states + both if layer else both
        return states, steps

    def state(self) -> State:
        """The vectors take one byte an element, and the rest two."""
        weights = weights_of(self)
        vectors = weights.pop("vectors")
        scales = (np.abs(vectors).max(axis=1, keepdims=True) / 127).clip(min=1e-4).astype(np.float16)
        return {
            "shape": asdict(self.shape),
            "vectors": np.rint(vectors / scales).clip(-127, 127).astype(np.int8),
            "scales": scales,
            "weights": {name: array.astype(np.float16) for name, array in weights.items()},
        }

    @classmethod
    def restore(cls, state: State) -> Self:
        vectors = state["vectors"] * state["scales"].astype(np.float32)
        return cls.with_weights(PhraseShape(**state["shape"]), state["weights"] | {"vectors": vectors})

    @classmethod
    def with_weights(cls, shape: PhraseShape, weights: dict[str, np.ndarray]) -> Self:
        network = cls(shape)
        load_weights(network, weights)
        return network.to(best_device()).eval()

    def rounded(self) -> Self:
        """As it will be once saved and opened, so that it gives the same scores before and after."""
        return self.restore(self.state())


class PhraseLstm(PhraseEncoder):
    """It labels a sentence."""

    def __init__(self, shape: PhraseShape) -> None:
        super().__init__(shape)
        hidden = shape.units * 3 // 2
        self.output = nn.Sequential(
            nn.Linear(2 * shape.units, hidden), nn.ReLU(), nn.Linear(hidden, len(LABELS))
        )

    def classify(self, states: Tensor, steps: Steps) -> Tensor:
        padding = torch.where(steps.is_real, 0.0, -9.0)  # No state is below -2.
        return self.output((states + padding[:, :, None]).amax(dim=0))

    def forward(self, ngrams: CharNgrams) -> Tensor:
        """Logits (sentences, 3)."""
        return self.classify(*self.encode(ngrams))

    @torch.inference_mode()
    def predict(self, inputs: CharNgrams) -> np.ndarray:
        """Probabilities (sentences, 3)."""
        scores = np.empty((len(inputs), len(LABELS)), np.float32)
        with threads_for(len(inputs)):
            for rows in batches_by_length(inputs.phrase_counts, BATCH_PHRASES):
                scores[rows] = self(inputs.select(rows)).softmax(dim=1).cpu().numpy()
        return scores
