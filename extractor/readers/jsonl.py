"""JSON Lines and JSON arrays."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import orjson

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import grids, objects
from extractor.readers.documents import Document, Skipped, Source
from extractor.readers.labels import label_studio
from extractor.readers.labels.tally import Object
from extractor.readers.table import Table
from extractor.text.decoding import TextFile

# An array, an object laid out over several lines, or one object around an array.
_ONE_VALUE = re.compile(r'\s*(?:\[|\{\s*\n|\{\s*"[^"]{1,40}"\s*:\s*\[\s*\{(?![^\n]*\n\s*\{))')
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
"""Slower than orjson, but takes what Python writes and JSON forbids: NaN and lone surrogates."""


def read(source: Source) -> Iterator[Document | Skipped]:
    file = TextFile(source.path)
    rows = partial(_items, _array(file)) if _ONE_VALUE.match(file.head) else partial(_lines, file)
    if source.lists != "all":
        return objects.documents(source.name, rows, source.progress, source.labels_by)
    limits.check_size(file.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    records = objects.as_records(rows(source.progress))
    return grids.read(
        Table("", lambda progress: records),
        source.name,
        None,
        source.progress,
        source.lists,
        source.labels_by,
    )


def _lines(file: TextFile, progress: Progress) -> Iterator[Object]:
    return chain.from_iterable(map(_parse_lines, file.batches(progress)))


def _parse_lines(lines: list[str]) -> list[Object]:
    try:
        values = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        values = list(map(_parse_line, lines))
    return [value if type(value) is dict else _as_object(value) for value in values]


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
    is_one_row = "text" in value or label_studio.recognises(value)
    return lists[0] if len(lists) == 1 and not is_one_row else [value]


def _items(items: list[Any], progress: Progress) -> Iterator[Object]:
    for index, item in enumerate(items):
        if not index % 1000:
            progress(index / len(items))
        yield _as_object(item)


def _as_object(value: Any) -> Object:
    if isinstance(value, dict | InputError):
        return value
    return InputError('The row is not a JSON object such as {"text": "…"}.')
