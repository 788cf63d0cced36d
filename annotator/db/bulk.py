"""Write rows by the thousand, several times faster than `bulk_create`, and look after the database afterwards."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

from extractor.base.splits import chunks

LARGE_TABLE = 3000
SQLITE_ROWS = 100  # In one statement. Each statement also rewrites the table's id counter.


def insert(table: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Values go to the driver as they are, and rows get rising ids in the order given."""
    quote = connection.ops.quote_name
    column_of = {field.name: field.column for field in table._meta.fields}
    target = f"{quote(table._meta.db_table)} ({', '.join(quote(str(column_of[name])) for name in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            one = f"({', '.join('?' * len(fields))})"
            for group in chunks(rows, SQLITE_ROWS):
                sql = f"INSERT INTO {target} VALUES {', '.join([one] * len(group))}"
                connection.connection.execute(sql, list(itertools.chain.from_iterable(group)))


def update(table: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row gives the values of `fields`, and then an id."""
    quote = connection.ops.quote_name
    column_of = {field.name: field.column for field in table._meta.fields}
    changes = ", ".join(f"{quote(str(column_of[name]))} = %s" for name in fields)
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {quote(table._meta.db_table)} SET {changes} WHERE id = %s", rows)


def newest_id(table: type[models.Model]) -> int:
    return table._default_manager.aggregate(newest=models.Max("id", default=0))["newest"]


def refresh_statistics(*tables: type[models.Model]) -> None:
    """Until it has sampled new rows, a database plans as if they were few.

    SQLite never samples by itself, so it would go on believing that a small table is small. Those are left alone.
    """
    with connection.cursor() as cursor:
        for model in tables:
            table = connection.ops.quote_name(model._meta.db_table)
            if connection.vendor == "sqlite":
                if not cursor.execute(f"SELECT 1 FROM {table} LIMIT 1 OFFSET {LARGE_TABLE}").fetchone():
                    continue
                cursor.execute("PRAGMA analysis_limit=1000")
            cursor.execute(f"ANALYZE {table}")


def empty_write_ahead_log() -> None:
    """SQLite zeroes deleted rows, but its log keeps older copies. A long reader makes it give up, not wait."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            timeout = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
            for pragma in ("busy_timeout=500", "wal_checkpoint(TRUNCATE)", f"busy_timeout={timeout}"):
                cursor.execute(f"PRAGMA {pragma}")
