"""Label Studio's exports: a task with its annotations (JSON), an annotation with its task (cloud storage),
and the flat forms (JSON-MIN, CSV), which have a row for each annotation and a column for each control.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from extractor.readers import fields
from extractor.readers.labels import regions, unread
from extractor.readers.labels.answers import Answer
from extractor.readers.labels.predictions import read_prediction
from extractor.sentences import Prediction

_Object = dict[str, Any]


def recognises(row: _Object) -> bool:
    task = row["task"] if isinstance(row.get("task"), dict) else row
    return isinstance(task.get("data"), dict) and "text" not in row


def answer(row: _Object) -> Answer:
    if isinstance(row.get("task"), dict):
        found = _task_answer(row["task"]["data"], [row])
        return found._replace(task=row["task"].get("id"), predictions=tuple(_predictions(row["task"], [row])))
    data = row["data"]
    if not row.keys() & {"annotations", "completions", "predictions"} and "label" in data:
        return Answer(data, set(_choices(data["label"])), is_checked=False)  # A file that was made to import.
    annotations = row.get("annotations") or row.get("completions") or []
    return _task_answer(data, annotations)._replace(predictions=tuple(_predictions(row, annotations)))


def _predictions(task: _Object, annotations: list[_Object]) -> Iterator[Prediction]:
    """An export may give only the ids of a task's predictions, and then its unseen copies of them have to do."""
    listed = task.get("predictions")
    given = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    for each in given or [each for each in annotations if _is_prediction(each) and not _is_withdrawn(each)]:
        listed = each.get("result")
        results = (
            [result for result in listed if isinstance(result, dict)] if isinstance(listed, list) else []
        )
        labels = {fields.known_label(label) for label in _labels(results)}
        scores = (part["score"] for part in (each, *results) if part.get("score") is not None)
        typed = (result["value"].get("text") for result in results if _is_typed(result))
        label = labels.pop() if len(labels) == 1 else None
        found = read_prediction(label or "", next(scores, None), next(typed, None), each.get("model_version"))
        if found:
            yield found


def _is_typed(result: _Object) -> bool:
    """Whether it is what a TextArea control holds for the whole text."""
    value = result.get("value")
    return isinstance(value, dict) and "text" in value and "start" not in value


def _task_answer(data: _Object, annotations: list[_Object]) -> Answer:
    submitted = [annotation for annotation in annotations if not _is_withdrawn(annotation)]
    done = [annotation for annotation in submitted if not _is_prediction(annotation)]
    trusted = [annotation for annotation in done if annotation.get("ground_truth")] or done
    results = [result for annotation in trusted for result in annotation["result"]]
    spans = [regions.spans_of(result.get("value") for result in each["result"]) for each in trusted]
    if chosen := _labels(results):
        return Answer(data, chosen, spans=spans)
    if results:
        return Answer(data, unread=unread.other_kind, spans=spans)
    if len(done) < len(submitted):
        return Answer(data, unread=unread.from_prediction, spans=spans)
    return Answer(data, unread=unread.not_annotated if data.get("label") else None, spans=spans)


def _is_withdrawn(annotation: _Object) -> bool:
    is_skipped = annotation.get("was_cancelled") or annotation.get("skipped")
    return bool(is_skipped) or annotation.get("last_action") == "rejected"


def _is_prediction(annotation: _Object) -> bool:
    """One click turns all predictions into annotations, on which nobody has spent any time."""
    is_copy = annotation.get("parent_prediction") and not annotation.get("lead_time")
    return bool(is_copy) or "model_version" in annotation


def _labels(results: list[_Object]) -> set[str]:
    """The choices in the controls that offer labels. Another control may ask how sure the annotator is."""
    controls: dict[str, set[str]] = {}
    for result in results:
        controls.setdefault(result.get("from_name", ""), set()).update(_choices(result.get("value")))
    of_labels = [choices for choices in controls.values() if any(map(fields.known_label, choices))]
    return set().union(*(of_labels or controls.values()))


def _choices(value: Any) -> list[str]:
    """What the value of a Choices or Taxonomy control says of the whole text."""
    if isinstance(value, list):
        return [choice for item in value for choice in _choices(item)]
    if not isinstance(value, dict):
        return [] if value is None or fields.is_blank(str(value)) else [str(value)]
    if "start" in value:
        return []
    paths = value.get("taxonomy", [])
    in_paths = [next(filter(fields.known_label, path[::-1]), path[-1]) for path in paths if path]
    return _choices(value.get("choices")) + in_paths


def is_flat(names: Collection[str]) -> bool:
    return "annotation_id" in names or ("annotator" in names and "lead_time" in names)


def possible_controls(names: Sequence[str], holding_labels: Sequence[str]) -> list[str]:
    """The columns of a flat export that may be the annotators' control. Several mean that it cannot be told.

    JSON-MIN lists the task's own data, then `id`, the controls and `annotator`. A CSV may be in any order.
    """
    controls: Sequence[str] = []
    if "id" in names and "annotator" in names:
        controls = names[names.index("id") + 1 : names.index("annotator")]
    if chosen := [name for name in holding_labels if name in controls]:
        return chosen
    return [*holding_labels, *controls]


def flat_answer(row: _Object, column: str) -> Answer:
    spans, span_columns = regions.flat_spans(row)
    data = {key: value for key, value in row.items() if key != column and key not in span_columns}
    value = fields.structured(row.get(column))
    if not (_choices(row.get("annotation_id")) or _choices(row.get("annotator"))):
        reason = unread.not_annotated if value else None
        return Answer(data, unread=reason, task=row.get("id"), shown_spans=spans)
    chosen = set(_choices(value))
    reason = unread.other_kind if value and not chosen else None
    # A control named "label" shares its column with any label that came with the task.
    return Answer(
        data, chosen, unread=reason, task=row.get("id"), is_checked=column != "label", spans=[spans]
    )
