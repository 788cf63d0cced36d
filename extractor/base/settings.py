"""Every choice that a method leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from extractor.errors import InputError

OWN_EMBEDDINGS = "corpus"
"""The value of `embeddings` that trains word2vec on the spot."""

_WHOLE_NUMBERS = {
    "equal_shares": (0, 1),
    "window": (0, 10),
    "ngrams": (1, 3),
    "clusters": (1, 200),
    "units": (1, 2048),
    "epochs": (1, 1000),
    # These are arguments of training, tuning and pretraining rather than fields of Settings.
    "seed": (0, 2**32 - 1),
    "trials": (1, 10_000),
    "size": (16, 4096),
    "sample": (1, 10**9),
}
_NUMBERS = {
    "threshold": (0.001, 1),
    "context_weight": (0, 1),
    "regularisation": (0.0001, 10_000),
    "dropout": (0, 0.9),
    "learning_rate": (0.000001, 0.1),
}
_CHOSEN_IF_NONE = ("threshold", "context_weight")


@dataclass(frozen=True)
class Settings:
    """Each part reads the settings that concern it. docs/library.md describes them."""

    threshold: float | None = None
    window: int = 2
    context_weight: float | None = None
    equal_shares: bool = False
    embeddings: str = ""
    ngrams: int = 2
    clusters: int = 60
    regularisation: float = 0.1
    units: int = 100
    dropout: float = 0.3
    learning_rate: float = 0.003
    epochs: int = 8

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name, value in values.items():
            if name not in names:
                raise InputError(
                    "There is no setting called %(name)s. Choose from: %(names)s.",
                    name=name,
                    names=", ".join(names),
                )
            if name != "embeddings" and not (value is None and name in _CHOSEN_IF_NONE):
                check_number(name, value)
        embeddings = values.get("embeddings") or ""
        return cls(**{**values, "embeddings": str(embeddings)})


def check_number(name: str, value: Any) -> None:
    low, high = (_WHOLE_NUMBERS | _NUMBERS)[name]
    if not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(
            "The setting %(name)s must be a number from %(low)s to %(high)s.",
            name=name,
            low=str(low),
            high=str(high),
        )
    if name in _WHOLE_NUMBERS and not isinstance(value, int):
        raise InputError("The setting %(name)s must be a whole number.", name=name)
