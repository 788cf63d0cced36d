"""Quicker forms of three things that the ORM does. Building a small query costs many times more than running it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models

M = TypeVar("M", bound=models.Model)


@models.ForeignKey.register_lookup
@models.IntegerField.register_lookup
class Among(models.Lookup):
    """`id__among=ids` is `id__in=ids` with the integers in one parameter, so it is quick for any number of them."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return self._test(compiler, "IN (SELECT value FROM json_each(%s))", "[]")

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self._test(compiler, "= ANY(%s::bigint[])", "{}")

    def _test(self, compiler: Any, test: str, brackets: str) -> Any:
        column, params = compiler.compile(self.lhs)
        return f"{column} {test}", [*params, brackets[0] + ",".join(map(str, self.rhs)) + brackets[1]]


@models.TextField.register_lookup
class HasText(models.Lookup):
    """`text__has_text=words` is a plain substring test: twice as quick as LIKE, and alike on both databases."""

    lookup_name = "has_text"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, params = compiler.compile(self.lhs)
        function = "strpos" if connection.vendor == "postgresql" else "instr"
        return f"{function}({column}, %s) > 0", [*params, self.rhs]


class _Slot(models.Expression):
    """Stands for an argument while a query is compiled."""

    def __init__(self, place: int) -> None:
        super().__init__(output_field=models.BigIntegerField())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class compiled(Generic[M]):
    """For the queries behind every label: build the SQL once, then only fill in the arguments (ids or strings)."""

    def __init__(self, build: Callable[..., models.QuerySet[M]]) -> None:
        self._build = build

    @functools.cached_property
    def _plan(self) -> tuple[Any, str, Any, Any]:
        slots = map(_Slot, range(len(inspect.signature(self._build).parameters)))
        compiler = self._build(*slots).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return compiler, sql, params, compiler.get_converters([column for column, *_ in compiler.select])

    def __call__(self, *arguments: int | str) -> list[M]:
        if any(isinstance(value, int) and value.bit_length() > 63 for value in arguments):
            return []  # No column holds it, and SQLite would raise.
        compiler, sql, params, converters = self._plan
        with connection.cursor() as cursor:
            cursor.execute(sql, [arguments[p.place] if isinstance(p, _Slot) else p for p in params])
            rows = cursor.fetchall()
        fields = [compiler.select[place][0].target.attname for place in compiler.klass_info["select_fields"]]
        found = []
        for row in compiler.apply_converters(rows, converters):
            found.append(
                instance := compiler.query.model.from_db(DEFAULT_DB_ALIAS, fields, row[: len(fields)])
            )
            for name, place in compiler.annotation_col_map.items():
                setattr(instance, name, row[place])
        return found
