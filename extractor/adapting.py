"""A project's model: a method trained on the project's labels, built on the starter."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from extractor.decision import member_shares
from extractor.examples import labels_of
from extractor.model import Model
from extractor.model_folder import open_model
from extractor.model_state import Extensible
from extractor.post_steps import RawScores
from extractor.progress import Progress, portion, silent
from extractor.sentences import Sentence
from extractor.starter import load_starter
from extractor.starter.model import STARTER, Starter
from extractor.starter.teaching import taught, weigh_evidence
from extractor.tensors import State
from extractor.text.analyser import Analyser
from extractor.training import divide, train_on_split

_FIRST_RETRAIN, _LONGEST_WAIT = 20, 1_000
_HALFWAY_EVIDENCE = 300
"""With no labels to validate on, the method's share grows towards one half, and is a quarter at this much."""


@dataclass(eq=False, kw_only=True)
class Adapted(Extensible):
    """The method's own members, and a starter that was taught the same labels."""

    base: Starter = field(repr=False)
    base_share: float

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        own = super()._predict(sentences, portion(progress, 0, 0.7))
        return own + np.float32(self.base_share) * (
            self.base.predict(sentences, portion(progress, 0.7, 1)) - own
        )

    def manifest(self) -> dict[str, Any]:
        return super().manifest() | {"base": self.base.manifest(), "base_share": self.base_share}

    def state(self) -> State:
        return super().state() | {"base": self.base.state()}

    @classmethod
    def restore(cls, manifest: dict[str, Any], state: State, **more: Any) -> Self:
        base = Starter.restore(manifest["base"], state["base"])
        return super().restore(manifest, state, base=base, base_share=float(manifest["base_share"]), **more)


def adapt(
    sentences: Iterable[Sentence],
    method: str = "ensemble",
    *,
    base: Starter | Literal["starter"] | None = "starter",
    validation: Iterable[Sentence] = (),
    analyser: Analyser | None = None,
    seed: int = 0,
    preset: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """`train`, on top of `base`. With no base, it is `train`."""
    training, held_out = split = divide(list(sentences), list(validation), seed)
    report = portion(progress, 0, 0.6) if base else progress
    own = train_on_split(
        split, method, analyser=analyser or Analyser(), seed=seed, preset=preset, progress=report, **options
    )
    if base is None:
        return own
    starter = load_starter() if isinstance(base, str) else base
    evidence = weigh_evidence(starter, training)
    starter = taught(starter, split, evidence, seed, portion(progress, 0.6, 0.98))
    model = Adapted(**vars(own), base=starter, base_share=_base_share(starter, own, evidence, held_out))
    model.window = max(own.window, starter.window)
    model.threshold = own.settings.threshold or starter.threshold
    progress(1)
    return model


def _base_share(starter: Starter, own: Model, evidence: float, held_out: Sequence[Sentence]) -> float:
    if not held_out:
        return 1 - evidence**2 / (evidence**2 + _HALFWAY_EVIDENCE**2) / 2
    votes = np.array([starter.predict(held_out), own.predict(held_out)])
    return member_shares(RawScores(held_out, votes, np.ones(len(held_out), bool)), labels_of(held_out))[0]


def load(folder: str | Path) -> Model:
    """Open a folder that any kind of model saved."""
    with open_model(Path(folder)) as (manifest, state):
        kind = Starter if manifest["method"] == STARTER else Adapted if "base" in manifest else Extensible
        return kind.restore(manifest, state)


def labels_between_retrains(total: int) -> int:
    """How many more labels to wait for, when the last training had `total`: 20, then half as many again."""
    return min(max(math.ceil(total / 2), _FIRST_RETRAIN), _LONGEST_WAIT)
