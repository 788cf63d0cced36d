"""A frozen Hugging Face encoder's vector for each token. Only `encoder` models that 0.1.0 trained have it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch

from extractor.base.examples import Examples
from extractor.base.hugging_face import MAX_TOKENS, encoder_state, restore_encoder
from extractor.base.networks import best_device, token_mask
from extractor.base.tensors import State
from extractor.embeddings.sequences import Sequences, pad


class Encoder:
    def __init__(self, tokeniser: Any, network: Any) -> None:
        self._tokeniser, self._network = tokeniser, network

    def transform(self, examples: Examples) -> Sequences:
        limit = min(MAX_TOKENS, self._tokeniser.model_max_length)
        # The words have lost their figures and final stop, which a model would otherwise lean on.
        sentences = [
            np.array(self._tokeniser("".join(words), truncation=True, max_length=limit)["input_ids"] or [0])
            for words in examples.words
        ]
        return Sequences(
            np.array([len(tokens) for tokens in sentences]),
            1,
            self._network.config.hidden_size,
            lambda rows: self._embed([sentences[row] for row in rows]),
            slow=True,
        )

    @torch.no_grad()
    def _embed(self, sentences: Sequence[np.ndarray]) -> np.ndarray:
        tokens = torch.from_numpy(pad(sentences, np.int64)).to(best_device())
        real = token_mask(tokens.new_tensor([len(row) for row in sentences]), tokens.shape[1])
        states = self._network(input_ids=tokens, attention_mask=real.long()).last_hidden_state
        states = torch.nn.functional.layer_norm(states, states.shape[-1:]) * real[:, :, None]
        return states[:, :, None].cpu().numpy()

    def state(self) -> State:
        return encoder_state(self._tokeniser, self._network)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(*restore_encoder(state))
