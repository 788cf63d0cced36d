"""Back up an installation while it runs. The backup is what a power cut at one instant would have left."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotator.models import Event, Project
from annotator.services import events
from annotator.services.installation import archive, files, rows, schema
from extractor.errors import InputError
from extractor.progress import Progress, silent

ATTEMPTS = 20


def back_up(*, path: Path, progress: Progress = silent) -> Path:
    """To a new file, or to one named after the time if `path` is a folder. Returns the file."""
    if path.is_dir():
        path /= f"youin-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
    if path.exists():
        raise InputError("%(path)s exists already. Choose a new name.", path=str(path))
    if not path.parent.is_dir():
        raise InputError("There is no folder %(path)s.", path=str(path.parent))
    if path.resolve().is_relative_to(files.root().resolve()):
        raise InputError("A backup cannot go inside %(path)s, which it copies.", path=str(files.root()))
    with schema.locked():
        if not schema.holds_data():
            raise InputError(
                "There is nothing to back up in %(path)s. Check --data-dir and YOUIN_DATABASE_URL.",
                path=str(settings.DATA_DIR),
            )
        if schema.has_rows(Project) and not files.contents():  # Every project has a model.
            raise InputError(
                "The projects' files are not in %(path)s. Check --data-dir and YOUIN_FILES_DIR.",
                path=str(files.root()),
            )
        write(path, progress)
        if schema.applied() == schema.known():  # An older release's log may have other columns.
            log(path)
    return path


def log(path: Path) -> None:
    events.record(project=None, user=None, action=Event.Action.BACK_UP, subject=str(path.resolve()))


def write(path: Path, progress: Progress = silent) -> None:
    migrations = schema.applied()
    tables = schema.tables(migrations)
    with archive.writing(path) as writer:
        with _snapshot_with_files(writer) as stored_files:
            created_at = timezone.now()
            stored_tables = _add_tables(writer, tables, progress)
        writer.finish(
            {
                "release": version("youin"),
                "created_at": created_at.isoformat(timespec="seconds"),
                "migrations": sorted(migrations),
                "formats": files.formats(),
                # Read last, so that no id is given out again that names a folder made since the snapshot.
                "counters": {name: last for name, last in schema.counters().items() if name in tables},
                "secret": writer.add([settings.SECRET_KEY.encode()]),
                "tables": stored_tables,
                "files": stored_files,
            }
        )


def _add_tables(
    writer: archive.BackupWriter, tables: dict[str, schema.Table], progress: Progress
) -> dict[str, archive.TableStream]:
    total, done = 1 + sum(schema.counters().values()), 0

    def lines(table: schema.Table) -> Iterator[bytes]:
        nonlocal done
        for count, line in rows.dump(table):
            done += count
            progress(min(1, done / total))
            yield line

    return {
        name: {**writer.add(lines(table)), "columns": rows.columns(table)} for name, table in tables.items()
    }


@contextmanager
def _snapshot_with_files(writer: archive.BackupWriter) -> Iterator[dict[str, archive.Stream]]:
    """One view of the database, and a copy of every file that it names.

    A file is whole before a row names it, and is removed only after no row does. So the files needed are those
    seen just before or just after the snapshot. If one goes before it has been copied, a new snapshot is taken.
    """
    copies: dict[tuple[str, tuple[int, int]], archive.Stream] = {}

    def copy(listing: files.Listing) -> bool:
        for name, stamp in listing.items() - copies.keys():
            try:
                file = (files.root() / name).open("rb")
            except FileNotFoundError:
                continue
            with file:
                copies[name, stamp] = writer.add(iter(functools.partial(file.read, archive.BLOCK_BYTES), b""))
        return listing.items() <= copies.keys()

    for attempt in range(ATTEMPTS):
        copy(files.list_files())  # Nearly all of the work, so that little is left to race for.
        before = files.list_files()
        with _snapshot():
            after = files.list_files()
            # What went in between may be erased text, so it is restored only where files never stop going.
            is_clear = before.keys() <= after.keys() or attempt >= ATTEMPTS // 2
            needed = before | after
            if is_clear and copy(needed):
                yield {name: copies[name, stamp] for name, stamp in sorted(needed.items())}
                return
    raise InputError(
        "Files kept changing faster than they could be copied. Try again when fewer jobs are running."
    )


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `transaction.atomic`, which on SQLite would keep every writer out."""
    schema.query("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
    try:
        schema.query("SELECT 1 FROM django_migrations LIMIT 1")  # The first read fixes the view.
        yield
    finally:
        schema.query("ROLLBACK")
