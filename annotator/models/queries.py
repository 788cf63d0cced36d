"""Two ways round the cost of building SQL, which for a small query is many times that of running it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import models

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


class _Slot(models.Expression):
    """Stands for an argument while a query is compiled."""

    def __init__(self, place: int) -> None:
        super().__init__(output_field=models.BigIntegerField())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def compiled(build: Callable[..., models.QuerySet[M]]) -> Callable[..., list[M]]:
    """For the queries behind every label: build the SQL once, then only fill in the arguments (ids or strings)."""

    @functools.cache
    def prepare() -> tuple[type[M], str, Any]:
        rows = build(*map(_Slot, range(len(inspect.signature(build).parameters))))
        return rows.model, *rows.query.sql_with_params()

    def run(*arguments: int | str) -> list[M]:
        if any(isinstance(value, int) and value.bit_length() > 63 for value in arguments):
            return []  # No column holds it, and SQLite would raise.
        table, sql, params = prepare()
        filled = [arguments[param.place] if isinstance(param, _Slot) else param for param in params]
        return list(table._default_manager.raw(sql, filled))

    return run
