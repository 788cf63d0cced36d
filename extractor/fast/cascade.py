"""The fast path itself: the student for every sentence, and the full model for the closest calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from extractor.base.tensors import State
from extractor.fast.passages import isolated
from extractor.fast.student import Student, margins
from extractor.models.model import Model
from extractor.progress import Progress, portion, silent
from extractor.sentences import Sentence


@dataclass(frozen=True, eq=False)
class Cascade:
    student: Student
    threshold: float
    band: float = 0.0
    """The full model reads the sentences within this margin of the threshold.

    A quota would bound its cost as well, but would make a score depend on the rest of its batch.
    """

    def predict(self, model: Model, sentences: Sequence[Sentence], progress: Progress = silent) -> np.ndarray:
        alone = self.student.predict([s.text for s in sentences], self.threshold, portion(progress, 0, 0.7))
        scores = model.in_context(alone, sentences)
        close = np.flatnonzero(np.abs(margins(scores, self.threshold)) < self.band).tolist()
        if close:
            alone[close] = model.predict(
                isolated([sentences[row]] for row in close), portion(progress, 0.7, 1)
            )
            scores = model.in_context(alone, sentences)
        progress(1)
        return scores.astype(np.float32)

    def state(self) -> State:
        return {"student": self.student.state(), "threshold": self.threshold, "band": self.band}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(Student.restore(state["student"]), state["threshold"], state["band"])
