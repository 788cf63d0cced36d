"""JSON Lines and JSON arrays, including what doccano and Label Studio export."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import orjson

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import columns, fields, limits, rows
from extractor.readers.decoding import TextFile
from extractor.readers.documents import Document, Skipped, Source

_Object = tuple[int, dict[str, Any] | InputError]
_Objects = Callable[[Progress], Iterable[_Object]]

_ONE_VALUE = re.compile(r'\s*(?:\[|\{\s*\n|\{\s*"[^"]{1,40}"\s*:\s*\[\s*\{(?![^\n]*\n\s*\{))')
_SAMPLE_ROWS = 200


def read(source: Source) -> Iterator[Document | Skipped]:
    file = TextFile(source.path)
    objects: _Objects = (
        partial(_items, _array(file)) if _ONE_VALUE.match(file.head) else partial(_lines, file)
    )
    keys = _keys(list(islice(objects(silent), _SAMPLE_ROWS)))
    return rows.documents(
        source.name,
        lambda progress: _rows(objects(progress), keys),
        lambda: (_as_text(row.get(keys[1])) if isinstance(row, dict) else "" for _, row in objects(silent)),
        source.progress,
    )


def _lines(file: TextFile, progress: Progress) -> Iterator[_Object]:
    for number, line in enumerate(file.lines(progress), 1):
        try:
            yield number, _flatten(orjson.loads(line))
        except orjson.JSONDecodeError:
            if line := line.strip().strip("\ufeff\x1a,"):
                try:
                    yield number, _flatten(_parse(line, number))
                except InputError as error:
                    yield number, error


def _parse(text: str, first_line: int = 1) -> Any:
    """Slower than orjson, but takes what Python writes and JSON forbids: NaN and lone surrogates."""
    try:
        return json.loads(text, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError("Line %(line)s is not valid JSON. Export the file again.", line=line) from None


def _array(file: TextFile) -> list[Any]:
    limits.check_size(file.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    value = _parse(file.read())
    if isinstance(value, list):
        return value
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return lists[0] if len(lists) == 1 and not {"text", "annotations"} & value.keys() else [value]


def _items(items: list[Any], progress: Progress) -> Iterator[_Object]:
    for number, item in enumerate(items, 1):
        if not number % 1000:
            progress(number / len(items))
        yield number, _flatten(item)


def _flatten(value: Any) -> dict[str, Any] | InputError:
    if not isinstance(value, dict):
        return InputError('The row is not a JSON object such as {"text": "…"}.')
    if "data" in value and isinstance(value["data"], dict):
        return _label_studio_task(value)
    return value


def _label_studio_task(task: dict[str, Any]) -> dict[str, Any] | InputError:
    """The task's data with the label that people chose. A model's predictions are not labels."""
    try:
        done = [
            annotation for annotation in task.get("annotations") or [] if not annotation.get("was_cancelled")
        ]
        trusted = [annotation for annotation in done if annotation.get("ground_truth")] or done
        values = [result["value"] for annotation in trusted for result in annotation["result"]]
        chosen = {
            str(choice) for value in values for choice in value.get("choices") or value.get("labels") or []
        }
    except (AttributeError, KeyError, TypeError):
        return InputError("The annotations are not in Label Studio's form. Export the project again as JSON.")
    if len(chosen) > 1:
        return InputError(
            "The annotations disagree: %(labels)s. Settle them, then export again.",
            labels=fields.short(", ".join(sorted(chosen))),
        )
    return task["data"] | {"label": chosen.pop()} if chosen else task["data"]


def _keys(sample: list[_Object]) -> list[str]:
    """The key of each field. Other names are judged as a table's headers are, where ours are missing."""
    objects = [row for _, row in sample if isinstance(row, dict)]
    if not objects and sample and isinstance(error := sample[0][1], InputError):
        raise error
    names = list(dict.fromkeys(key for row in objects for key in row))[:100]
    others = [name for name in names if name not in rows.FIELDS]
    proposal = columns.propose(others, [[_as_text(row.get(name)) for name in others] for row in objects])
    if objects and "text" not in names and "text" not in proposal:
        raise InputError("No key of the rows seems to hold Japanese text. Name the right one “text”.")
    keys = {field: others[index] for field, index in proposal.items() if field not in names}
    return [keys.get(field, field) for field in rows.FIELDS]


def _rows(objects: Iterable[_Object], keys: list[str]) -> Iterator[rows.Row]:
    blanks = [""] * len(keys)
    for number, row in objects:
        if isinstance(row, InputError):
            yield number, row
        elif row and keys[0] not in row:
            yield number, InputError("The row has no “%(key)s”.", key=fields.short(keys[0]))
        elif isinstance(row.get(keys[0]), dict):
            yield (
                number,
                InputError(
                    "The row's “%(key)s” is an object, and must be a text.", key=fields.short(keys[0])
                ),
            )
        else:
            values = [
                value if type(value) is str else _as_text(value) for value in map(row.get, keys, blanks)
            ]
            yield number, values


def _as_text(value: Any) -> str:
    """A list is its items, a line each: doccano gives a label as a list of one."""
    if isinstance(value, list):
        return "\n".join(str(item) for item in value if item is not None)
    return "" if value is None else str(value)
