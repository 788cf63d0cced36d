"""Prepare the data folder and start Django, for the commands that need a database."""

import argparse
import gc
import os
import secrets
from pathlib import Path

import platformdirs

from extractor.errors import InputError


def data_dir() -> Path:
    return Path(os.environ.get("YOUIN_DATA_DIR") or platformdirs.user_data_dir("youin", False)).resolve()


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, help=f"where Youin keeps its files (default: {data_dir()})")


def start_django(folder: Path | None = None) -> None:
    import django

    if folder:
        os.environ["YOUIN_DATA_DIR"] = str(folder.resolve())  # Child processes inherit it.
    os.umask(0o077)  # Everything that Youin writes is confidential.
    (data_dir() / "broker").mkdir(parents=True, exist_ok=True)
    secret = data_dir() / "secret-key"
    if not secret.exists():
        secret.write_text(secrets.token_urlsafe(50))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    django.setup()
    # Imports make millions of short-lived objects, and at its default pace the collector takes a fifth of the time.
    gc.set_threshold(50_000)


def start_and_migrate(folder: Path | None) -> None:
    from django.core.management import call_command
    from django.db import OperationalError

    start_django(folder)
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        raise InputError("The database cannot be opened: %(cause)s", cause=str(error)) from error
