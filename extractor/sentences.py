"""The sentence row: what readers produce, models consume and gold sets hold."""

import datetime
from dataclasses import dataclass, field
from typing import Any

FACTOR, RELATED, WRONG = LABELS = ("factor", "related", "wrong")
"""The three labels, in the order of the columns of every probability array."""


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

    def as_row(self) -> dict[str, Any]:
        """The JSONL form. Optional fields appear only where they are known."""
        known = {
            "label": self.label,
            "label_source": self.label_source,
            "code": self.code,
            "date": self.date and self.date.isoformat(),
            "section": self.section,
            "page": self.page,
        }
        row = {
            "document": self.document,
            "company": self.company,
            "position": self.position,
            "text": self.text,
        }
        return row | {name: value for name, value in known.items() if value}
