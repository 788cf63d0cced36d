"""A model that another kind of model can extend, and save along with its own parts."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from extractor.methods import METHODS
from extractor.model import Model
from extractor.model_folder import write_model
from extractor.parts import Member, part
from extractor.progress import Progress, silent
from extractor.sentences import Sentence
from extractor.settings import Settings
from extractor.tensors import State
from extractor.text.analyser import Analyser


@dataclass(eq=False)
class Extensible(Model):
    def predict(self, sentences: Iterable[Sentence | str], progress: Progress = silent) -> np.ndarray:
        given = [sentences] if isinstance(sentences, str) else sentences
        return self._predict([Sentence(item) if isinstance(item, str) else item for item in given], progress)

    def _predict(self, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
        return self.score_alone(sentences, progress).finish(self.shares, self.window, self.context_weight)

    def save(self, folder: str | Path) -> None:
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
        chosen = Settings.checked(
            {name: manifest[name] for name in ("threshold", "window", "context_weight")}
        )
        filter_name = state["filter"] and METHODS[manifest["method"]].filter
        return cls(
            method=manifest["method"],
            members=[Member.restore(member) for member in state["members"]],
            filter=part(filter_name).restore(state["filter"]) if filter_name else None,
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
