"""Two lookups that are quicker than Django's own, and alike on both databases."""

from collections.abc import Iterable
from typing import Any

from django.db import models


class Placeholder(models.Expression):
    """Stands for an argument while a query is `compiled`."""

    def __init__(self, index: int) -> None:
        super().__init__(output_field=models.BigIntegerField())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def id_list(ids: Iterable[int], database: Any) -> str:
    """As a PostgreSQL array, or as JSON for SQLite."""
    inner = ",".join(map(str, ids))
    return f"{{{inner}}}" if database.vendor == "postgresql" else f"[{inner}]"


@models.ForeignKey.register_lookup
@models.IntegerField.register_lookup
class Among(models.Lookup):
    """`id__among=ids` is `id__in=ids` with the integers in one parameter, so it is quick for any number of them."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return self._test(compiler, "IN (SELECT value FROM json_each(%s))")

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self._test(compiler, "= ANY(%s::bigint[])")

    def _test(self, compiler: Any, test: str) -> Any:
        column, params = compiler.compile(self.lhs)
        ids = self.rhs if isinstance(self.rhs, Placeholder) else id_list(self.rhs, compiler.connection)
        return f"{column} {test}", [*params, ids]


@models.TextField.register_lookup
class HasText(models.Lookup):
    """`text__has_text=words` is a plain substring test: twice as quick as LIKE, and alike on both databases."""

    lookup_name = "has_text"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, params = compiler.compile(self.lhs)
        words, words_params = self.process_rhs(compiler, connection)
        function = "strpos" if connection.vendor == "postgresql" else "instr"
        return f"{function}({column}, {words}) > 0", [*params, *words_params]
