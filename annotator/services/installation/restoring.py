"""Restore a backup into an empty installation, on either database."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction

from annotator.db import bulk
from annotator.models import Event
from annotator.services import events
from annotator.services.installation import archive, files, rows, schema, upgrades
from extractor.errors import InputError
from extractor.progress import Progress, silent


def restore(*, path: Path, progress: Progress = silent) -> archive.Manifest:
    """The tables arrive in one transaction. Until it commits, a marker keeps every other command from starting."""
    marker = files.root() / files.RESTORING
    with schema.locked():
        _check_empty(may_hold_files=marker.exists())
        with archive.reading(path) as backup:
            migrations = {(app, name) for app, name in backup.manifest["migrations"]}
            if not (migrations <= schema.known() and files.can_read(backup.manifest["formats"])):
                raise archive.too_new(path)
            with _one_transaction():
                marker.touch()
                archive.flush_folder(files.root())
                _restore_files(backup)
                _restore_tables(backup, migrations, progress)
        marker.unlink(missing_ok=True)
        upgrades.migrate()
        events.record(project=None, user=None, action=Event.Action.RESTORE, subject=str(path.resolve()))
    return backup.manifest


def _check_empty(may_hold_files: bool) -> None:
    if schema.holds_data():
        raise InputError(
            "This installation has users or projects already. Restore into a new data folder and an empty database."
        )
    if files.contents() and not may_hold_files:
        raise InputError(
            "%(path)s holds another installation's files. Restore into a new or empty folder.",
            path=str(files.root()),
        )


def _restore_files(backup: archive.VerifiedBackup) -> None:
    for left in files.contents():  # By a restore that died.
        if left.is_dir():
            shutil.rmtree(left)
        else:
            left.unlink()
    places = {files.root() / name: part for name, part in backup.manifest["files"].items()}
    places[settings.DATA_DIR / settings.SECRET_FILE] = backup.manifest["secret"]
    for place, part in places.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        with backup.open(part) as source, place.open("wb") as copy:
            shutil.copyfileobj(source, copy)
            archive.flush(copy)
    for folder in {files.root() / up for name in backup.manifest["files"] for up in Path(name).parents}:
        archive.flush_folder(folder)


def _restore_tables(
    backup: archive.VerifiedBackup, migrations: set[schema.Migration], progress: Progress
) -> None:
    schema.rebuild(migrations)
    tables, parts = schema.tables(migrations), backup.manifest["tables"]
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    # A migration may have written rows of its own.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))
    total, done = 1 + sum(part["size"] for part in parts.values()), 0

    def lines(part: archive.Stream) -> Iterator[bytes]:
        nonlocal done
        with backup.open(part) as source:
            for line in source:
                done += len(line)
                progress(done / total)
                yield line

    with schema.unindexed(tables):
        for name, part in parts.items():
            rows.load(tables[name], part["columns"], lines(part))
    schema.raise_counters(backup.manifest["counters"])
    bulk.refresh_statistics(*tables.values())


@contextmanager
def _one_transaction() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            schema.query("SET LOCAL maintenance_work_mem = '256MB'")
            yield
        return
    # WAL would write everything twice. Leaving it also fails, as it should, if Youin is running here.
    schema.query("PRAGMA journal_mode=DELETE")
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
    schema.query("PRAGMA journal_mode=WAL")
