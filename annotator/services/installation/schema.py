"""What the database holds now, which may be the tables of an older or a newer release."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from filelock import FileLock

from annotator.models import Project, User

Migration = tuple[str, str]
"""An app's label and a migration's name."""
Table = type[Model]

_ADVISORY_LOCK = int.from_bytes(b"youin")


class _Index(NamedTuple):
    """An index or a key, as the statements that drop and create it."""

    drop: str
    create: str


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def tables(migrations: Collection[Migration]) -> dict[str, Table]:
    """Every table of every app by its name, as it stands after these migrations."""
    registry = MigrationLoader(None).project_state(sorted(migrations)).apps
    found = registry.get_models(include_auto_created=True)
    return {table._meta.db_table: table for table in found if table._meta.managed and not table._meta.proxy}


def holds_data() -> bool:
    """Whether there is a user or a project. A start that nobody followed up leaves neither."""
    return has_rows(User) or has_rows(Project)


def has_rows(table: Table) -> bool:
    name = table._meta.db_table
    return name in connection.introspection.table_names() and bool(
        query(f"SELECT 1 FROM {quote(name)} LIMIT 1")
    )


def rebuild(migrations: Collection[Migration]) -> None:
    """Replace whatever tables Youin has with those that these migrations make."""
    if current := applied():
        with connection.schema_editor() as editor:
            for name in [*tables(current), MigrationRecorder.Migration._meta.db_table]:
                editor.execute(editor.sql_delete_table % {"table": quote(name)})
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, backwards) for step, backwards in everything if (step.app_label, step.name) in migrations]
    executor.migrate(None, plan)


@contextmanager
def locked() -> Iterator[None]:
    """One process at a time, on any machine. The lock goes with a process that dies."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "schema.lock"):
            yield
        return
    query("SELECT pg_advisory_lock(%s)", _ADVISORY_LOCK)
    try:
        yield
    finally:
        connection.close()


def counters() -> dict[str, int]:
    """The last id that each table gave out, which is above its newest row if that was deleted."""
    if connection.vendor == "sqlite":
        return dict(query("SELECT name, seq FROM sqlite_sequence"))
    last = {
        name: query("SELECT pg_sequence_last_value(%s)", sequence)[0][0] for name, sequence in _sequences()
    }
    return {name: value for name, value in last.items() if value}


def raise_counters(least: Mapping[str, int]) -> None:
    now, present = counters(), connection.introspection.table_names()
    behind = {name: value for name, value in least.items() if name in present and value > now.get(name, 0)}
    if connection.vendor == "sqlite":
        for name, value in behind.items():
            query("DELETE FROM sqlite_sequence WHERE name = %s", name)
            query("INSERT INTO sqlite_sequence VALUES (%s, %s)", name, value)
        return
    for name, sequence in _sequences():
        if name in behind:
            query("SELECT setval(%s, %s)", sequence, behind[name])


def _sequences() -> list[tuple[str, str]]:
    return query(
        "SELECT relname, pg_get_serial_sequence(attrelid::regclass::text, attname)"
        " FROM pg_attribute JOIN pg_class ON oid = attrelid WHERE attidentity <> '' AND pg_table_is_visible(oid)"
    )


@contextmanager
def unindexed(names: Collection[str]) -> Iterator[None]:
    """Inside a transaction. Building indexes and checking references once is far quicker than row by row."""
    indexes = [index for name in names for index in _indexes_and_keys(name)]
    indexes.sort(key=lambda index: "FOREIGN KEY" in index.create)  # These rest on the other tables' keys.
    for index in reversed(indexes):
        query(index.drop)
    yield
    for index in indexes:
        query(index.create)
    connection.check_constraints()


def _indexes_and_keys(table: str) -> list[_Index]:
    if connection.vendor == "sqlite":
        found = query("SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s", table)
        return [_Index(f"DROP INDEX {quote(name)}", create) for name, create in found if create]
    keys = query(
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"
        " WHERE conrelid = %s::regclass AND contype IN ('p', 'u', 'f')",
        quote(table),
    )
    indexes = query(
        "SELECT relname, pg_get_indexdef(oid) FROM pg_index JOIN pg_class ON oid = indexrelid"
        " WHERE indrelid = %s::regclass",
        quote(table),
    )
    alter = f"ALTER TABLE {quote(table)}"
    found = []
    for name, definition in keys:
        found.append(
            _Index(
                f"{alter} DROP CONSTRAINT {quote(name)}", f"{alter} ADD CONSTRAINT {quote(name)} {definition}"
            )
        )
    for name, create in indexes:
        if name not in dict(keys):  # A key's own index goes and comes with it.
            found.append(_Index(f"DROP INDEX {quote(name)}", create))
    return found


def quote(name: str) -> str:
    return connection.ops.quote_name(name)


def query(sql: str, *params: str | int) -> list:
    with connection.cursor() as cursor:
        cursor.execute(sql, params or None)
        return cursor.fetchall() if cursor.description else []
