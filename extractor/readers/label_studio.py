"""The tasks of Label Studio's full JSON export."""

from typing import Any

from extractor.errors import InputError
from extractor.readers import fields


def as_row(task: dict[str, Any]) -> dict[str, Any] | InputError:
    """The task's data with the label that people chose. A model's predictions are not labels."""
    try:
        done = [
            annotation for annotation in task.get("annotations") or [] if not annotation.get("was_cancelled")
        ]
        trusted = [annotation for annotation in done if annotation.get("ground_truth")] or done
        values = [result.get("value", {}) for annotation in trusted for result in annotation["result"]]
        chosen = {str(choice) for value in values for choice in value.get("choices", [])}
    except (AttributeError, KeyError, TypeError):
        return InputError("The annotations are not in Label Studio's form. Export the project again as JSON.")
    if any("start" in value for value in values) and not chosen:
        return InputError(
            "The annotations mark parts of the text. Only a label for the whole text can be imported."
        )
    if len(chosen) > 1:
        return InputError(
            "The annotations disagree: %(labels)s. Settle them, then export again.",
            labels=fields.short(", ".join(sorted(chosen))),
        )
    return task["data"] | {"label": chosen.pop()} if chosen else task["data"]
