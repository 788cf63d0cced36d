"""A trained method."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from extractor.base.context import with_context
from extractor.base.examples import Examples, labels_of
from extractor.base.settings import Settings
from extractor.base.tensors import State
from extractor.methods import METHODS
from extractor.metrics import Metrics, score
from extractor.models.decision import RawScores, decide
from extractor.models.storage import write_model
from extractor.parts import Filter, Member, part_class
from extractor.progress import Progress, portion, silent
from extractor.sentences import LABELS, Sentence
from extractor.text.analyser import Analyser

_CHUNK_SENTENCES = 1_000


@dataclass(eq=False)
class Model:
    method: str
    members: list[Member] = field(repr=False)
    filter: Filter | None = field(repr=False)
    analyser: Analyser
    settings: Settings
    """As asked for. What training chose is in the fields below."""
    seed: int
    shares: list[float]
    """Each member's weight in the ensemble. They add up to one."""
    threshold: float = 0.5
    window: int = 0
    """The sentences of context that it reads on each side."""
    context_weight: float = 0.0
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON values, saved in the manifest."""

    def predict(self, sentences: Iterable[Sentence | str], progress: Progress = silent) -> np.ndarray:
        """Probabilities (n, 3), in LABELS order. Document and position decide who is a neighbour."""
        given = [sentences] if isinstance(sentences, str) else sentences
        return self._predict([Sentence(item) if isinstance(item, str) else item for item in given], progress)

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        return self.score_alone(sentences, progress).combine(self.shares, self.window, self.context_weight)

    def score_alone(self, sentences: Sequence[Sentence], progress: Progress = silent) -> RawScores:
        """What each member and the filter say of each sentence by itself."""
        count = len(sentences)
        raw = RawScores(
            sentences, np.empty((len(self.members), count, len(LABELS)), np.float32), np.ones(count, bool)
        )
        by_length = np.argsort([len(sentence.text) for sentence in sentences])  # Less padding in each batch.
        for start in range(0, count, _CHUNK_SENTENCES):
            rows = by_length[start : start + _CHUNK_SENTENCES]
            step_progress = portion(progress, start / count, (start + len(rows)) / count)
            chunk = [sentences[row] for row in rows]
            examples = Examples(chunk, self.analyser, portion(step_progress, 0, 0.7))
            raw.by_member[:, rows] = [member.predict(examples) for member in self.members]
            if self.filter:
                raw.passes[rows] = self.filter.passes(examples)
            step_progress(1)
        return raw

    def in_context(self, alone: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
        """Very nearly what `predict` gives, from what it would give each sentence with no neighbours."""
        return with_context(alone, sentences, self.window, self.context_weight)

    def decide(self, probabilities: np.ndarray) -> list[str]:
        """Factor at or above the threshold; otherwise the likelier of related and wrong."""
        return decide(probabilities, self.threshold)

    def save(self, folder: str | Path) -> None:
        """Write a new folder, or replace the model in one. The folder needs no pretrained weights."""
        write_model(Path(folder), self.manifest(), self.state())

    def manifest(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "analyser": self.analyser.name,
            "user_words": self.analyser.words,
            "seed": self.seed,
            "shares": self.shares,
            "threshold": self.threshold,
            "window": self.window,
            "context_weight": self.context_weight,
            "settings": asdict(self.settings),
            "notes": self.notes,
        }

    def state(self) -> State:
        return {
            "members": [member.state() for member in self.members],
            "filter": self.filter and self.filter.state(),
        }

    @classmethod
    def restore(cls, manifest: dict[str, Any], state: State, **more: Any) -> Self:
        """The reverse of `manifest` and `state`. `more` holds the fields of a subclass."""
        chosen = Settings.checked(
            {name: manifest[name] for name in ("threshold", "window", "context_weight")}
        )
        filter_name = state["filter"] and METHODS[manifest["method"]].filter
        return cls(
            method=manifest["method"],
            members=[Member.restore(member) for member in state["members"]],
            filter=part_class(filter_name).restore(state["filter"]) if filter_name else None,
            shares=np.reshape(manifest["shares"], len(state["members"])).astype(float).tolist(),
            analyser=Analyser(manifest["analyser"], manifest["user_words"]),
            settings=Settings.checked(manifest["settings"]),
            seed=manifest["seed"],
            threshold=float(manifest["threshold"]),
            window=chosen.window,
            context_weight=float(manifest["context_weight"]),
            notes=dict(manifest["notes"]),
            **more,
        )


def evaluate(model: Model, sentences: Iterable[Sentence], progress: Progress = silent) -> Metrics:
    """The figures of `metrics.score`. Sentences with no label serve as context, and are not counted."""
    sentences = list(sentences)
    counted = [row for row, sentence in enumerate(sentences) if sentence.label is not None]
    truth = labels_of(sentences[row] for row in counted)
    return score(truth, model.decide(model.predict(sentences, progress)[counted]))
