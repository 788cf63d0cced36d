"""Training ELMo to predict each word from the words before it, and from those after it."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import (
    batches_by_length,
    best_device,
    load_weights,
    seeded,
    token_mask,
    weights_of,
)
from extractor.base.tensors import CORRUPTION_ERRORS, read_state, write_state
from extractor.embeddings.elmo import BOUNDARY, Elmo
from extractor.embeddings.muon import Muon
from extractor.embeddings.sequences import pad
from extractor.errors import InputError
from extractor.progress import Progress

PREDICTED_WORDS = 12_000
"""Rarer words are read through their characters like any other, but predicted as one class."""

_CLUSTERS = (256, 2_000)
_BATCH_WORDS = 3_072
_LEARNING_RATE = 0.008
_WEIGHT_DECAY = 0.05
_WARM_UP = 0.01
_SECONDS_BETWEEN_CHECKPOINTS = 60


class LanguageModel(nn.Module):
    """ELMo under an adaptive softmax that both directions share. The vocabulary is commonest first."""

    def __init__(self, vocabulary: Sequence[str], alphabet: str, size: int) -> None:
        super().__init__()
        self.elmo = Elmo(alphabet, size)
        self.character_ids: Tensor
        self.register_buffer("character_ids", self.elmo.encode_characters(vocabulary), persistent=False)
        self.norm = nn.LayerNorm(size)
        self.classes = min(len(vocabulary), PREDICTED_WORDS)
        cutoffs = [cutoff for cutoff in _CLUSTERS if cutoff < self.classes] or [self.classes - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(size, self.classes, cutoffs, div_value=2, head_bias=True)

    def forward(self, sentences: Sequence[np.ndarray]) -> Tensor:
        """The log probability of every word, once from each side."""
        numbers = torch.from_numpy(pad(sentences, np.int64)).to(self.character_ids.device)
        lengths = numbers.new_tensor([len(sentence) for sentence in sentences])
        distinct, places = numbers.unique(return_inverse=True)
        words = nn.functional.embedding(places, self.elmo.encoder(self.character_ids[distinct]))
        forward, backward = self.elmo(words, lengths)[-1]
        pairs = token_mask(lengths, numbers.shape[1] + 1)[:, 1:]
        # The flat position of each word that has another to its right.
        left = pairs.flatten().nonzero()[:, 0]
        targets = numbers.flatten().clamp(max=self.classes - 1)
        states = torch.cat(
            [forward.flatten(0, 1).index_select(0, left), backward.flatten(0, 1).index_select(0, left + 1)]
        )
        return self.softmax(self.norm(states), torch.cat([targets[left + 1], targets[left]])).output


class LanguageModelTrainer:
    """A language model, its optimisers and its place in the run: all that a checkpoint must hold."""

    def __init__(self, sentences: Sequence[Sequence[str]], size: int, seed: int) -> None:
        counts = Counter(chain.from_iterable(sentences))
        vocabulary = [BOUNDARY, *(word for word, _ in counts.most_common())]
        # The characters of words seen once stay unknown, so that the unknown character is trained too.
        alphabet = "".join(sorted({c for word, count in counts.items() if count > 1 for c in word}))
        numbers = {word: number for number, word in enumerate(vocabulary)}
        rows = [np.array([0, *(numbers[word] for word in words), 0], np.int32) for words in sentences]
        every = max(20, len(rows) // 2_000)
        self.held_out = rows[::every]
        self.rows = [row for place, row in enumerate(rows) if place % every]
        self.seed, self.step = seed, 0
        with seeded(seed):
            self.model = LanguageModel(vocabulary, alphabet, size).to(best_device())
        named = dict(self.model.named_parameters())
        matrices = [
            named.pop(name) for name in list(named) if name.endswith(("weight_ih_l0", "weight_hh_l0"))
        ]
        self.optimisers = [
            Muon(matrices, _LEARNING_RATE, _WEIGHT_DECAY),
            torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True),
        ]

    def run(self, epochs: int, checkpoint: Path, progress: Progress) -> None:
        """Train to the end, from the checkpoint if there is one."""
        if checkpoint.exists():
            try:
                self._resume(checkpoint)
            except CORRUPTION_ERRORS as error:
                raise InputError(
                    "%(path)s is damaged. Delete it to start anew.", path=str(checkpoint)
                ) from error
        rng = np.random.default_rng(self.seed)
        lengths = [len(row) for row in self.rows]
        batches = [rows for _ in range(epochs) for rows in batches_by_length(lengths, _BATCH_WORDS, rng)]
        saved = time.monotonic()
        while self.step < len(batches):
            share = (self.step + 0.5) / len(batches)
            self._train_step(batches[self.step], _LEARNING_RATE * min(share / _WARM_UP, 1 - share))
            if time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                self._save(checkpoint)
                saved = time.monotonic()
            try:
                progress(self.step / len(batches))
            except BaseException:  # Cancelled between two steps, so nothing need be lost.
                self._save(checkpoint)
                raise

    @torch.no_grad()
    def perplexity(self) -> float:
        """On the held-out sentences, over both directions."""
        batches = batches_by_length([len(row) for row in self.held_out], _BATCH_WORDS)
        log_probabilities = [self.model([self.held_out[row] for row in rows]) for rows in batches]
        return math.exp(-torch.cat(log_probabilities).mean())

    def _train_step(self, rows: np.ndarray, rate: float) -> None:
        self.model.zero_grad()
        loss = -self.model([self.rows[row] for row in rows]).mean()
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        self.step += 1

    def _save(self, checkpoint: Path) -> None:
        moments = [
            {
                number: {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
                for number, tensors in optimiser.state_dict()["state"].items()
            }
            for optimiser in self.optimisers
        ]
        write_state(checkpoint, {"step": self.step, "weights": weights_of(self.model), "moments": moments})

    def _resume(self, checkpoint: Path) -> None:
        state = read_state(checkpoint)
        self.step = state["step"]
        load_weights(self.model, state["weights"])
        for optimiser, moments in zip(self.optimisers, state["moments"], strict=True):
            restored = {
                int(number): {name: torch.from_numpy(array) for name, array in arrays.items()}
                for number, arrays in moments.items()
            }
            optimiser.load_state_dict(optimiser.state_dict() | {"state": restored})
