"""The fast path itself: the student for every sentence, and the full model for the doubtful ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from extractor.base.tensors import State
from extractor.fast.passages import isolated
from extractor.fast.student import KINDS, Draft, Student, margins
from extractor.models.model import Model
from extractor.progress import Progress, portion, silent
from extractor.sentences import Sentence


@dataclass(frozen=True, eq=False)
class Cascade:
    student: Student
    threshold: float
    bands: np.ndarray
    """For each of KINDS: the full model reads the sentences within this margin of the threshold.

    A quota would bound its cost as well, but would make a score depend on the rest of its batch.
    """

    def predict(self, model: Model, sentences: Sequence[Sentence], progress: Progress = silent) -> np.ndarray:
        draft = self.student.predict([s.text for s in sentences], self.threshold, portion(progress, 0, 0.6))
        distances = distances_of(draft, model, sentences, self.threshold)
        doubtful = np.flatnonzero(distances < self.bands[draft.kinds]).tolist()
        draft.scores[doubtful] = score_singly(
            model, [sentences[row] for row in doubtful], portion(progress, 0.6, 1)
        )
        progress(1)
        return model.in_context(draft.scores, sentences).astype(np.float32)

    def state(self) -> State:
        return {"student": self.student.state(), "threshold": self.threshold, "band": self.bands}

    @classmethod
    def restore(cls, state: State) -> Self:
        bands = np.broadcast_to(state["band"], len(KINDS))  # 0.1.0 saved one for all kinds.
        return cls(Student.restore(state["student"]), state["threshold"], bands)


def distances_of(draft: Draft, model: Model, sentences: Sequence[Sentence], threshold: float) -> np.ndarray:
    """How far from the threshold the student puts each sentence, once its neighbours have had their say."""
    return np.abs(margins(model.in_context(draft.scores, sentences), threshold))


def score_singly(model: Model, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
    """With no neighbours, but each with its company, which some methods read."""
    return model.predict(isolated([sentence] for sentence in sentences), progress)
