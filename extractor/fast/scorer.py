"""What scores a corpus: the fast path where it passed its check, and otherwise the full model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from extractor.model import Model
from extractor.model_folder import open_model, write_model
from extractor.progress import Progress, silent
from extractor.sentences import Sentence


@dataclass(eq=False)
class Scorer:
    model: Model
    report: dict[str, Any]
    """JSON values: `is_fast`, `reason`, `checked` and `agreement`."""

    def predict(self, sentences: Sequence[Sentence], progress: Progress = silent) -> np.ndarray:
        """Probabilities (n, 3) for whole documents in order. No document affects another's."""
        return self.model.predict(sentences, progress)

    def save(self, folder: str | Path) -> None:
        """Write everything but the full model."""
        write_model(Path(folder), {"report": self.report}, {})


def load(folder: str | Path, model: Model) -> Scorer:
    """The scorer that was prepared for `model` and saved in `folder`."""
    with open_model(Path(folder)) as (manifest, _):
        return Scorer(model, manifest["report"])
