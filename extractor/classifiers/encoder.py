"""A Hugging Face encoder, fine-tuned on the labels. It needs the optional extra `encoder`."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base import hugging_face
from extractor.base.examples import Examples, TrainingData
from extractor.base.networks import (
    batches_by_length,
    best_device,
    load_weights,
    mixed_precision,
    seeded,
    token_mask,
    weights_of,
)
from extractor.base.optimising import epochs_of, optimise
from extractor.base.settings import OWN_EMBEDDINGS
from extractor.base.tensors import State
from extractor.embeddings.sequences import pad
from extractor.errors import InputError
from extractor.phrases.ngrams import char_ngrams
from extractor.progress import Progress

_BATCH_SENTENCES, _READING_TOKENS = 16, 4_096
_MIN_STEPS = 60
_HEAD_SPEED = 20
"""The new layer learns this many times as fast as the encoder's last."""


class FoldedText:
    """Without figures and the final stop, which tell only where a sentence came from."""

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        return cls()

    def transform(self, examples: Examples) -> list[str]:
        return char_ngrams([sentence.text for sentence in examples.sentences]).texts()

    def state(self) -> State:
        return {}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls()


class TunedEncoder(nn.Module):
    def __init__(self, tokeniser: Any, encoder: Any, classes: int) -> None:
        super().__init__()
        self.tokeniser, self.encoder = tokeniser, encoder
        self.output = nn.Linear(encoder.config.hidden_size, classes).to(best_device())

    def tokenise(self, texts: Sequence[str]) -> list[np.ndarray]:
        limit = min(hugging_face.MAX_TOKENS, self.tokeniser.model_max_length)
        return [
            np.array(self.tokeniser(text, truncation=True, max_length=limit)["input_ids"] or [0])
            for text in texts
        ]

    def forward(self, sentences: Sequence[np.ndarray]) -> Tensor:
        """Logits, from the mean of the tokens' vectors."""
        tokens = torch.from_numpy(pad(sentences, np.int64)).to(best_device())
        real = token_mask(tokens.new_tensor([len(row) for row in sentences]), tokens.shape[1])
        states = self.encoder(input_ids=tokens, attention_mask=real.long()).last_hidden_state
        return self.output((states * real[:, :, None]).sum(dim=1) / real.sum(dim=1, keepdim=True))

    @classmethod
    def fit(cls, training: list[str], validation: list[str], data: TrainingData, progress: Progress) -> Self:
        name = data.settings.embeddings
        if name in ("", OWN_EMBEDDINGS):
            raise InputError(
                "The encoder method needs a Hugging Face model. Give its name or folder: "
                "youin train --method encoder --embeddings NAME"
            )
        with seeded(data.seed):
            with hugging_face.opening(name):
                tokeniser, encoder = hugging_face.open_encoder(name)
                network = cls(tokeniser, encoder, len(data.classes))
                network.predict([""])  # A translator or an image model fails only when run.
            network.train()._learn(network.tokenise(training), data, progress)
        return network.eval()

    def _learn(self, sentences: list[np.ndarray], data: TrainingData, progress: Progress) -> None:
        targets = torch.from_numpy(data.targets(data.training)).to(best_device())

        def loss(rows: np.ndarray) -> Tensor:
            with mixed_precision():
                return nn.functional.cross_entropy(self([sentences[row] for row in rows]), targets[rows])

        # The vocabulary's vectors are most of the weights, and few labels would move few of them.
        self.encoder.get_input_embeddings().requires_grad_(False)
        rate, lengths = data.settings.learning_rate, np.array([len(tokens) for tokens in sentences])
        rates = hugging_face.layer_rates(self.encoder, rate)
        rates += [(weights, _HEAD_SPEED * rate) for weights in self.output.parameters()]
        epochs = max(
            data.settings.epochs,
            math.ceil(_MIN_STEPS * _BATCH_SENTENCES / max(len(lengths), _BATCH_SENTENCES)),
        )
        batches = epochs_of(
            lengths, round(_BATCH_SENTENCES * lengths.mean()), epochs, np.random.default_rng(data.seed)
        )
        optimise(rates, batches, loss, progress)
        self.zero_grad()

    @torch.no_grad()
    def predict(self, inputs: list[str]) -> np.ndarray:
        sentences = self.tokenise(inputs)
        scores = np.empty((len(sentences), self.output.out_features), np.float32)
        for rows in batches_by_length([len(tokens) for tokens in sentences], _READING_TOKENS):
            scores[rows] = self([sentences[row] for row in rows]).softmax(dim=1).cpu().numpy()
        return scores

    def state(self) -> State:
        return hugging_face.encoder_state(self.tokeniser, self.encoder) | {"output": weights_of(self.output)}

    @classmethod
    def restore(cls, state: State) -> Self:
        tokeniser, encoder = hugging_face.restore_encoder(state)
        network = cls(tokeniser, encoder, len(state["output"]["bias"]))
        load_weights(network.output, state["output"])
        return network.eval()
