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

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        own = super()._predict(sentences, portion(progress, 0, 0.7))
        base = self.base.predict(sentences, portion(progress, 0.7, 1))
        return own + np.float32(self.base_share) * (base - own)

    def in_context(self, alone: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
        own = super().in_context(alone, sentences)
        return own + self.base_share * (self.base.in_context(alone, sentences) - own)

    def manifest(self) -> dict[str, Any]:
        return super().manifest() | {"base": self.base.manifest(), "base_share": self.base_share}

    def state(self) -> State:
        return super().state() | {"base": self.base.state()}

    @classmethod
    def restore(cls, manifest: dict[str, Any], state: State, **more: Any) -> Self:
        base = Starter.restore(manifest["base"], state["base"])
        return super().restore(manifest, state, base=base, base_share=float(manifest["base_share"]), **more)
