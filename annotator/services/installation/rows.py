"""A table as lines of JSON, each a list of rows, in a form that is the same for SQLite and PostgreSQL."""

import base64
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import orjson
from django.db import connection

from annotator.db import bulk
from annotator.services.installation.schema import Table, query, quote

BATCH_ROWS = 2000
BATCH_BYTES = 4 * 2**20  # Of binary values, which range from a few bytes to a megabyte.
_JSON_OPTIONS = orjson.OPT_NAIVE_UTC | orjson.OPT_APPEND_NEWLINE  # SQLite keeps times in UTC, with no zone.

Conversions = dict[str, Callable[[Any], Any]]
_DUMP: Conversions = {
    "BinaryField": lambda value: base64.b64encode(value).decode(),
    "FloatField": lambda value: value if math.isfinite(value) else str(value),  # JSON would make it null.
}
_LOAD: Conversions = {
    "BinaryField": base64.b64decode,
    "FloatField": float,
    "DateTimeField": lambda value: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(value)),
    "UUIDField": lambda value: value.replace("-", ""),
}


def columns(table: Table) -> list[str]:
    return [field.name for field in table._meta.local_concrete_fields]


def dump(table: Table) -> Iterator[tuple[int, bytes]]:
    """Each line, with its number of rows."""
    fields: list[Any] = [table._meta.get_field(name) for name in columns(table)]
    kinds = [field.get_internal_type() for field in fields]
    source = f"FROM {quote(table._meta.db_table)}"
    binary = [field.column for field, kind in zip(fields, kinds, strict=True) if kind == "BinaryField"]
    widest = sum(query(f"SELECT max(length({quote(column)})) {source}")[0][0] or 0 for column in binary)
    size = min(BATCH_ROWS, 1 + BATCH_BYTES // (1 + widest))
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(quote(f.column) for f in fields)} {source}")
        while batch := cursor.fetchmany(size):
            yield len(batch), orjson.dumps(_converted(batch, kinds, _DUMP), option=_JSON_OPTIONS)


def load(table: Table, names: Sequence[str], lines: Iterable[bytes]) -> None:
    kinds = [table._meta.get_field(name).get_internal_type() for name in names]
    bulk.insert(table, names, (row for line in lines for row in _converted(orjson.loads(line), kinds, _LOAD)))


def _converted(batch: list[Any], kinds: Sequence[str], conversions: Conversions) -> list[Any]:
    if conversions.keys().isdisjoint(kinds):
        return batch
    by_column: list[Any] = list(zip(*batch, strict=True))
    for place, kind in enumerate(kinds):
        if convert := conversions.get(kind):
            by_column[place] = [None if value is None else convert(value) for value in by_column[place]]
    return list(zip(*by_column, strict=True))
