"""Rows as a file, in any of the formats that a table downloads in."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from extractor import exports
from extractor.base.splits import chunks


def write(
    extension: str, rows: Iterable[dict[str, Any]], columns: Sequence[str], **more_sheets: Any
) -> Iterable[bytes]:
    """jsonl and csv are streamed; xlsx is made whole, so that its limits are met before anything is sent."""
    if extension == "jsonl":
        return write_jsonl(rows)
    if extension == "csv":
        return exports.write_csv(rows, columns)
    table = (columns, ([row.get(column) for column in columns] for row in rows))
    file = io.BytesIO()
    exports.write_xlsx({"rows": table, **more_sheets}, file)
    return [file.getvalue()]


def write_jsonl(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for chunk in chunks(rows, 1000):
        yield b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in chunk])
