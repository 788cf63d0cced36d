"""Bring an older release's data up to date, and keep clear of a newer one's."""

from collections.abc import Callable

from django.core.management import call_command
from django.db import connection, transaction

from annotator.runtime.terminal import gettext
from annotator.services.erasure.backups import upgrade_backup
from annotator.services.installation import backups, files, schema
from extractor.errors import InputError


def refuse_newer() -> None:
    unknown = schema.applied() - schema.known()
    if unknown or not files.can_read(files.formats()):
        raise InputError(
            "This data is from a newer Youin (%(sign)s). Upgrade, or restore an earlier backup into a new folder.",
            sign=".".join(max(unknown)) if unknown else str(files.root() / files.FORMATS_FILE),
        )


def refuse_half_restored() -> None:
    marker = files.root() / files.RESTORING
    if not marker.exists():
        return
    if not schema.holds_data():
        raise InputError("A restore into this installation has not finished. Run youin restore again.")
    marker.unlink(missing_ok=True)  # It died just after its commit, so everything is there.


def upgrade(say: Callable[[str], None]) -> None:
    """Any number of processes may call this at once: one does the work, and the others wait for it."""
    if _is_current():
        return
    with schema.locked():
        refuse_newer()  # Whoever held the lock may have changed anything.
        refuse_half_restored()
        if _is_current():
            return
        backup = None
        if connection.vendor == "sqlite" and schema.applied() != schema.known() and schema.holds_data():
            last = max(name for app, name in schema.applied() if app == "annotator")
            backup = upgrade_backup(last)
            say(gettext("Upgrading the data. First it is backed up to %(path)s") % {"path": backup})
            backup.parent.mkdir(exist_ok=True)
            backups.write(backup)
        migrate()
        if backup:
            backups.log(backup)


def _is_current() -> bool:
    return schema.applied() == schema.known() and files.formats() == files.FORMATS


def migrate() -> None:
    files.record_formats()
    if (applied := schema.applied()) == schema.known():
        return
    # To alter a table, SQLite copies it, and so forgets the ids of the newest rows if they were deleted.
    counters = schema.counters() if applied else {}
    call_command("migrate", verbosity=0, skip_checks=True)
    with transaction.atomic():
        schema.raise_counters(counters)
