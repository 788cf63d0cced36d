"""A frozen ELMo's three layers for each word. The classifier learns how to mix them."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch

from extractor.base.examples import Examples, TrainingData
from extractor.base.networks import best_device, token_mask
from extractor.base.settings import OWN_EMBEDDINGS
from extractor.base.tensors import State
from extractor.embeddings.elmo import BOUNDARY, LAYERS, Elmo
from extractor.embeddings.pretrained import ELMO, read_pretrained
from extractor.embeddings.sequences import Sequences, pad
from extractor.errors import InputError
from extractor.progress import Progress


class ElmoFeatures:
    def __init__(self, elmo: Elmo) -> None:
        self.elmo = elmo.to(best_device())

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        if data.settings.embeddings == OWN_EMBEDDINGS:
            raise InputError("ELMo takes too long to train along with a model. Run youin pretrain first.")
        return read_pretrained(ELMO, data.settings.embeddings, cls.restore)

    def transform(self, examples: Examples) -> Sequences:
        sentences = [words or [BOUNDARY] for words in examples.words]
        lengths = np.array([len(words) for words in sentences])
        return Sequences(
            lengths,
            LAYERS,
            2 * self.elmo.size,
            lambda rows: self._embed([sentences[row] for row in rows]),
            slow=True,
        )

    @torch.no_grad()
    def _embed(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        distinct = {BOUNDARY: 0}
        rows = [
            np.array([0, *(distinct.setdefault(w, len(distinct)) for w in words), 0]) for words in sentences
        ]
        encoded = self.elmo.encoder(self.elmo.encode_characters(list(distinct)))
        lengths = torch.tensor([len(row) for row in rows], device=encoded.device)
        layers = self.elmo(encoded[torch.from_numpy(pad(rows, np.int64))], lengths)
        states = torch.stack([side[:, 1:-1] for layer in layers for side in layer], dim=2)
        # Each word is normalised alone, so that the layers are comparable and no sentence affects another.
        states = torch.nn.functional.layer_norm(states, states.shape[-1:])
        states *= token_mask(lengths - 2, states.shape[1])[:, :, None, None]
        return states.view(*states.shape[:2], LAYERS, -1).cpu().numpy()

    def state(self) -> State:
        return self.elmo.state()

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(Elmo.restore(state))
