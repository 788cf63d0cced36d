"""What scores a corpus: the fast path where it passed its check, and otherwise the full model."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict

import numpy as np

from extractor.fast.passages import CorpusSampler, Draw, isolated
from extractor.models.model import Model
from extractor.models.storage import open_model, write_model
from extractor.progress import Progress, silent
from extractor.sentences import Sentence

if TYPE_CHECKING:  # It brings in torch, which a linear model on a small input does without.
    from extractor.fast.cascade import Cascade

SMALLEST_CORPUS = 10_000
"""Below this, the check would cost much of what the fast path saves."""
PATIENCE = 30.0
"""Seconds. The full model reads all of a corpus that takes it less."""

_WARM_UP, _TIMED = 50, 800


class FastPathReport(TypedDict):
    """docs/fast-path.md describes the keys. The last three are absent where nothing was checked."""

    is_fast: bool
    reason: str
    checked: int
    agreement: float | None
    loss: NotRequired[float]
    full_share: NotRequired[float]
    taught: NotRequired[int]


@dataclass(eq=False)
class Scorer:
    model: Model
    report: FastPathReport
    cascade: "Cascade | None" = None
    """After a failed check it scores nothing, and is only where the next `prepare` starts from."""

    def predict(self, sentences: Sequence[Sentence], progress: Progress = silent) -> np.ndarray:
        """Probabilities (n, 3) for whole documents in order. No document affects another's."""
        if self.cascade and self.report["is_fast"]:
            return self.cascade.predict(self.model, sentences, progress)
        return self.model.predict(sentences, progress)

    def save(self, folder: str | Path) -> None:
        """Write everything but the full model."""
        write_model(Path(folder), {"report": self.report}, {"cascade": self.cascade and self.cascade.state()})


def load(folder: str | Path, model: Model) -> Scorer:
    """The scorer that was prepared for `model` and saved in `folder`."""
    from extractor.fast.cascade import Cascade

    with open_model(Path(folder)) as (manifest, state):
        return Scorer(model, manifest["report"], state["cascade"] and Cascade.restore(state["cascade"]))


def prepare(
    model: Model,
    draw: Draw,
    total: int,
    *,
    known: Scorer | None = None,
    patience: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Scorer:
    """The scorer for a corpus of `total` sentences. `known` is one prepared earlier for the same model."""
    sampler, patience = CorpusSampler(draw, total, seed), PATIENCE if patience is None else patience
    if total < SMALLEST_CORPUS or total < sentences_within(patience, model, sampler):
        progress(1)
        return Scorer(model, {"is_fast": False, "reason": "small", "checked": 0, "agreement": None})
    from extractor.fast.fine_tuning import check_and_fine_tune
    from extractor.fast.shipped import load_shipped

    student = known.cascade.student if known and known.cascade else load_shipped()
    if not student.kinds.any():  # One from 0.1.0 cannot tell kinds of text apart.
        student = load_shipped()
    result, taught = check_and_fine_tune(student, model, sampler, progress)
    figures = result.fidelity
    report: FastPathReport = {
        "is_fast": result.reason == "passed",
        "reason": result.reason,
        "checked": result.checked,
        "agreement": round(figures.agreement, 4) if figures.factor_share else None,
        "loss": round(figures.loss, 4),
        "full_share": round(result.full_share, 4),
        "taught": taught,
    }
    progress(1)
    return Scorer(model, report, result.cascade)


def sentences_within(patience: float, model: Model, sampler: CorpusSampler) -> float:
    """How many sentences of this corpus the full model would read in so many seconds."""
    if not patience:
        return 0
    sentences = isolated(sampler.peek(_WARM_UP + _TIMED))
    model.predict(sentences[:_WARM_UP])
    timed = sentences[_WARM_UP:] or sentences
    wall, processor = time.perf_counter(), time.process_time()
    model.predict(timed)
    # A busy moment lengthens the first, and must not decide how the corpus is read.
    seconds = min(time.perf_counter() - wall, time.process_time() - processor)
    return patience * len(timed) / max(seconds, 1e-6)
