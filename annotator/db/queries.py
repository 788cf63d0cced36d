"""Quicker forms of some things that the ORM does. Building a small query costs many times more than running it."""

import functools
import inspect
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.query import ModelIterable
from django.db.models.sql import DeleteQuery, UpdateQuery

from annotator.db.lookups import Placeholder, id_list
from extractor.base.splits import chunks

R = TypeVar("R")
PLAN_SECONDS = 10
ROWS_AT_ONCE = 200


class _Statement(NamedTuple):
    compiler: Any
    sql: str
    argument_order: list[int]  # Which argument fills each %s.
    converters: Any
    makes_models: bool


class compiled(Generic[R]):
    """For the queries behind every label: build the SQL once, then only fill in the arguments.

    `build` returns a query for models, a `values_list` (whose rows are always tuples), `updating` or `deleting`.
    An argument is a number, a string, a time, or a list of ids for `among`.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Any, R]]) -> None:
        self._build = build

    @functools.cached_property
    def _statement(self) -> _Statement:
        argument_count = len(inspect.signature(self._build).parameters)
        built: Any = self._build(*(Placeholder(index) for index in range(argument_count)))
        compiler = built.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        # Constants go into the text, or a plan that is kept could not use a partial index.
        quote = connection.schema_editor().quote_value
        filling = ("%s" if isinstance(p, Placeholder) else quote(p).replace("%", "%%") for p in params)
        return _Statement(
            compiler=compiler,
            sql=sql.replace("%%", "%%%%") % tuple(filling),
            argument_order=[p.index for p in params if isinstance(p, Placeholder)],
            converters=compiler.get_converters([column for column, *_ in compiler.select or ()]),
            makes_models=built._iterable_class is ModelIterable,
        )

    def __call__(self, *arguments: Any, limit: int | None = None) -> list[R]:
        if any(isinstance(value, int) and value.bit_length() > 63 for value in arguments):
            return []  # No column holds it, and SQLite would raise.
        compiler, sql, argument_order, converters, makes_models = self._statement
        database = connections[DEFAULT_DB_ALIAS]
        values = [_adapt(arguments[index], database) for index in argument_order]
        rows = _execute(database, sql if limit is None else f"{sql} LIMIT {limit:d}", values)
        if converters:
            rows = [tuple(row) for row in compiler.apply_converters(rows, converters)]
        return _as_models(compiler, rows) if rows and makes_models else rows

    def first(self, *arguments: Any) -> R | None:
        """For a query that finds one row at most."""
        rows = self(*arguments)
        return rows[0] if rows else None


def columns(rows: models.QuerySet[Any], fields: Sequence[str]) -> dict[str, list[Any]]:
    """A list for each field. Making a named tuple of each row would take as long as the query."""
    found = list(rows.values_list(*fields))
    return {field: list(map(itemgetter(index), found)) for index, field in enumerate(fields)}


def updating(rows: models.QuerySet[Any], **values: Any) -> models.QuerySet[Any]:
    """For `compiled`: what `rows.update(**values)` would do."""
    rows.query = query = rows.query.chain(UpdateQuery)
    query.add_update_values(values)  # type: ignore[attr-defined]
    return rows


def deleting(rows: models.QuerySet[Any]) -> models.QuerySet[Any]:
    """For `compiled`: what `rows.delete()` would do, in a table that nothing refers to."""
    rows.query = rows.query.chain(DeleteQuery)
    return rows


def insert(row: models.Model) -> None:
    """`row.save(force_insert=True)`, at a third of the cost. No signal is sent."""
    database = connections[DEFAULT_DB_ALIAS]
    start, slots, fields = _insert_statement(type(row))
    values = [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]
    ((row.pk,),) = _execute(database, f"{start} {slots} RETURNING id", values)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def insert_missing(table: type[models.Model], rows: Iterable[dict[str, Any]]) -> None:
    """`bulk_create(ignore_conflicts=True)`, from plain values by column, for a table whose defaults are plain too."""
    start, slots, fields = _insert_statement(table)
    defaults = {field.column: field.get_default() for field in fields}
    with connection.cursor() as cursor:
        for batch in chunks(rows, ROWS_AT_ONCE):
            values = [value for row in batch for value in (defaults | row).values()]
            cursor.execute(f"{start} {', '.join([slots] * len(batch))} ON CONFLICT DO NOTHING", values)


@functools.cache
def _insert_statement(table: Any) -> tuple[str, str, list[Any]]:
    """The statement up to VALUES, the placeholders of one row, and the fields that fill them."""
    quote = connection.ops.quote_name
    fields = [field for field in table._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(quote(field.column) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES", f"({slots})", fields


def _adapt(value: Any, database: Any) -> Any:
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    return id_list(value, database) if isinstance(value, list) else value


def _execute(database: Any, sql: str, values: Sequence[Any]) -> list[Any]:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.cursor = _preparing_cursor(database)
        cursor.execute(sql, values)
        return cursor.fetchall() if sql.startswith(("SELECT", "INSERT")) else []


def _preparing_cursor(database: Any) -> Any:
    """Planning one of these queries takes PostgreSQL several times as long as running it, so plans are kept.

    But not for long: one made for a small table is ruinous once an import has filled it.
    """
    if time.monotonic() > getattr(database, "plans_expire", 0):
        with database.wrap_database_errors:
            database.connection.execute("DISCARD PLANS")
        database.plans_expire = time.monotonic() + PLAN_SECONDS
    database.connection.prepare_threshold = 0  # Django's own cursors never prepare, whatever this says.
    return database.Database.Cursor(database.connection)


def _as_models(compiler: Any, rows: list[Any]) -> list[Any]:
    fields = [compiler.select[place][0].target.attname for place in compiler.klass_info["select_fields"]]
    found = [compiler.query.model.from_db(DEFAULT_DB_ALIAS, fields, row[: len(fields)]) for row in rows]
    for name, place in compiler.annotation_col_map.items():
        for instance, row in zip(found, rows, strict=True):
            setattr(instance, name, row[place])
    return found
