"""The starter: ordinary members, whose votes a learned stack combines with those of the neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from extractor.base.tensors import State
from extractor.models.model import Model
from extractor.progress import Progress
from extractor.sentences import Sentence
from extractor.starter.stack import apply_context, apply_stack, mean_logits

STARTER = "starter"


@dataclass(eq=False, kw_only=True)
class Starter(Model):
    stack: np.ndarray = field(repr=False)

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        votes = self.score_alone(sentences, progress).by_member
        return apply_stack(self.stack, mean_logits(votes, self.shares), sentences)

    def in_context(self, alone: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
        return apply_context(self.stack, alone, sentences)

    def state(self) -> State:
        return super().state() | {"stack": self.stack}

    @classmethod
    def restore(cls, manifest: dict[str, Any], state: State, **more: Any) -> Self:
        return super().restore(manifest, state, stack=state["stack"], **more)
