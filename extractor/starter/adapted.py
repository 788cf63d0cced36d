"""A model that was built on the starter."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from extractor.base.tensors import State
from extractor.models.model import Model
from extractor.progress import Progress, portion
from extractor.sentences import Sentence
from extractor.starter.model import Starter


@dataclass(eq=False, kw_only=True)
class Adapted(Model):
    """The method's own members, and a starter that was fine-tuned on the same labels."""

    base: Starter = field(repr=False)
    base_share: float
    sharpness: float = 1.0
    """The power that calibrates the mixture. A method that has learnt little pulls every score to the middle."""

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        own = super()._predict(sentences, portion(progress, 0, 0.7))
        base = self.base.predict(sentences, portion(progress, 0.7, 1))
        mixed = own + np.float32(self.base_share) * (base - own)
        return mixed if self.sharpness == 1 else sharpened(mixed, self.sharpness)

    def in_context(self, alone: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
        own = super().in_context(alone, sentences)
        return own + self.base_share * (self.base.in_context(alone, sentences) - own)

    def manifest(self) -> dict[str, Any]:
        mixture = {"base": self.base.manifest(), "base_share": self.base_share, "sharpness": self.sharpness}
        return super().manifest() | mixture

    def state(self) -> State:
        return super().state() | {"base": self.base.state()}

    @classmethod
    def restore(cls, manifest: dict[str, Any], state: State, **more: Any) -> Self:
        base = Starter.restore(manifest["base"], state["base"])
        base_share, sharpness = float(manifest["base_share"]), float(manifest.get("sharpness", 1))
        return super().restore(manifest, state, base=base, base_share=base_share, sharpness=sharpness, **more)


def sharpened(scores: np.ndarray, sharpness: float) -> np.ndarray:
    powers = scores.clip(min=0) ** np.float32(sharpness)
    return powers / powers.sum(axis=1, keepdims=True)
