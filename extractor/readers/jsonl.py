"""JSON Lines and JSON arrays, including what doccano and Label Studio export."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import orjson

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import columns, fields, label_studio, rows
from extractor.readers.documents import Document, Skipped, Source
from extractor.text.decoding import TextFile

_Object = dict[str, Any] | InputError

# An array, an object laid out over several lines, or one object around an array.
_ONE_VALUE = re.compile(r'\s*(?:\[|\{\s*\n|\{\s*"[^"]{1,40}"\s*:\s*\[\s*\{(?![^\n]*\n\s*\{))')
_SAMPLE_ROWS = 200
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
"""Slower than orjson, but takes what Python writes and JSON forbids: NaN and lone surrogates."""


def read(source: Source) -> Iterator[Document | Skipped]:
    file = TextFile(source.path)
    objects: Callable[[Progress], Iterable[_Object]]
    objects = partial(_items, _array(file)) if _ONE_VALUE.match(file.head) else partial(_lines, file)
    keys = _keys(list(islice(filter(None, objects(silent)), _SAMPLE_ROWS)))
    document_key = keys[rows.DOCUMENT]
    return rows.documents(
        source.name,
        lambda progress: _rows(objects(progress), keys),
        lambda: (row.get(document_key) if isinstance(row, dict) else None for row in objects(silent)),
        source.progress,
    )


def _lines(file: TextFile, progress: Progress) -> Iterator[_Object]:
    return chain.from_iterable(map(_parse_lines, file.batches(progress)))


def _parse_lines(lines: list[str]) -> list[_Object]:
    try:
        values = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        values = list(map(_parse_line, lines))
    return [value if type(value) is dict and "data" not in value else _flatten(value) for value in values]


def _parse_line(line: str) -> Any:
    try:
        return _LENIENT.decode(line.strip().strip("\ufeff\x1a,") or "{}")
    except (ValueError, RecursionError):
        return InputError("The row is not valid JSON. Each line must be one whole object.")


def _array(file: TextFile) -> list[Any]:
    limits.check_size(file.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    text = file.read()
    try:
        value = _LENIENT.decode(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(
            "The JSON is broken or cut short at line %(line)s. Export it again.", line=line
        ) from None
    if isinstance(value, list):
        return value
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return lists[0] if len(lists) == 1 and not {"text", "annotations"} & value.keys() else [value]


def _items(items: list[Any], progress: Progress) -> Iterator[_Object]:
    for index, item in enumerate(items):
        if not index % 1000:
            progress(index / len(items))
        yield _flatten(item)


def _flatten(value: Any) -> _Object:
    if isinstance(value, InputError):
        return value
    if not isinstance(value, dict):
        return InputError('The row is not a JSON object such as {"text": "…"}.')
    if isinstance(value.get("data"), dict) and "text" not in value:
        return label_studio.as_row(value)
    return value


def _keys(sample: list[_Object]) -> list[str]:
    """The key of each field. Where ours is missing, the others are judged as a table's headers are."""
    objects = [row for row in sample if isinstance(row, dict)]
    if sample and not objects:
        raise InputError('The file is not JSON Lines. Each line must be an object such as {"text": "…"}.')
    names = list(dict.fromkeys(key for row in objects for key in row))[:100]
    cells = [[rows.as_text(row.get(name)) for name in names] for row in objects]
    proposal = columns.propose(names, cells)
    if objects and "text" not in names and "text" not in proposal:
        raise InputError("No key of the rows seems to hold Japanese text. Name the right one “text”.")
    proposed = {field: names[index] for field, index in proposal.items()}
    keys = {field: key for field, key in proposed.items() if field not in names and key not in rows.FIELDS}
    return [keys.get(field, field) for field in rows.FIELDS]


def _rows(objects: Iterable[_Object], keys: list[str]) -> Iterator[rows.Row]:
    text = keys[rows.TEXT]
    places = {key: index for index, key in enumerate(keys)}
    blanks = [""] * len(keys)
    for number, row in enumerate(objects, 1):
        if isinstance(row, InputError):
            yield number, row
        elif text in row and type(row[text]) is not dict:
            values = blanks.copy()
            for key, value in row.items():
                if key in places:
                    values[places[key]] = value if type(value) is str else rows.as_text(value)
            yield number, values
        elif row:
            yield number, InputError("The row has no text under “%(key)s”.", key=fields.short(text))
