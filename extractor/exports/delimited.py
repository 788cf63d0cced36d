"""CSV that Japanese Excel opens correctly."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

from extractor.base.splits import chunks
from extractor.exports.cells import as_text, with_objects_as_json
from extractor.text.cells import protect


def write_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Iterator[bytes]:
    """UTF-8 in blocks. Without the byte order mark, Japanese Excel would read it as Shift_JIS."""
    yield codecs.BOM_UTF8 + _block([columns])
    for chunk in chunks(rows, 1000):
        yield _block(with_objects_as_json(columns, (list(map(row.get, columns)) for row in chunk)))


def _block(records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, so that spaces around it survive, and no locale's delimiter can start a new cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, record) for record in records)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if type(value) is str:
        return protect(value)
    return value if value is None or isinstance(value, int | Real) else protect(as_text(value))
