"""The sentence row: what readers produce, models consume and gold sets hold."""

import datetime
from dataclasses import dataclass, field
from typing import Any

FACTOR, RELATED, WRONG = LABELS = ("factor", "related", "wrong")
"""The three labels, in the order of the columns of every probability array."""

UP, DOWN = DIRECTIONS = ("up", "down")
"""Whether a cause helped the results or hurt them."""
DRIVERS = (
    "demand",
    "product",
    "initiative",
    "price",
    "input",
    "fx",
    "labour",
    "cost",
    "supply",
    "competition",
    "weather",
    "pandemic",
    "policy",
    "acquisition",
    "timing",
    "non-operating",
    "sales",
)
"""In the order of the cause model's outputs."""
DOUBTFUL_BELOW = 0.8


@dataclass(frozen=True, slots=True)
class Cause:
    """A phrase that says what moved the results. Its offsets count code points of the sentence's text."""

    start: int
    end: int
    direction: str
    driver: str
    confidence: float | None = field(default=None, compare=False)
    """A model's probability that this is a cause and has this direction. A person's cause has none."""

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL_BELOW

    def as_row(self) -> dict[str, Any]:
        row = {"start": self.start, "end": self.end, "direction": self.direction, "driver": self.driver}
        return row if self.confidence is None else row | {"confidence": self.confidence}


@dataclass(frozen=True, slots=True)
class Prediction:
    """The label that some model gave a sentence in a file. It is never the sentence's own label."""

    label: str
    score: float | None = None
    """The model's confidence in that label, from 0 to 1."""
    reason: str = ""
    source: str = ""
    """The model's name, where the file gives one."""


_OPTIONAL_FIELDS = ("label", "label_source", "p_factor", "code", "date", "section", "page")


@dataclass(slots=True)
class Sentence:
    """One sentence as it was written, and where it came from."""

    text: str
    document: str = ""
    position: int = 0
    company: str = ""
    code: str = ""
    date: datetime.date | None = None
    section: str = ""
    page: int | None = None
    label: str | None = None
    label_source: str = field(default="", compare=False)
    """It is "model" where a model gave the label, so that the row is not read back as a person's."""
    causes: tuple[Cause, ...] | None = None
    """In order, and never overlapping. Empty where a factor has none to point to, and None where not known."""
    p_factor: float | None = field(default=None, compare=False)
    """The score of the model that gave the label."""
    predictions: tuple[Prediction, ...] = field(default=(), compare=False)
    """What models said of it in the file that it was read from."""

    def as_row(self) -> dict[str, Any]:
        """The JSONL form. Optional fields appear only where they are known."""
        row: dict[str, Any] = {
            "document": self.document,
            "company": self.company,
            "position": self.position,
            "text": self.text,
        }
        for name in _OPTIONAL_FIELDS:
            if value := getattr(self, name):
                row[name] = value.isoformat() if name == "date" else value
        if self.causes is not None:
            row["causes"] = [cause.as_row() for cause in self.causes]
        return row
