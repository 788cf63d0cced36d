"""The Japanese catalogue is complete, and its compiled form is current."""

import gettext
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
CATALOGUE = Path("annotator/locale/ja/LC_MESSAGES")


def compiled(root):
    with (root / CATALOGUE / "django.mo").open("rb") as file:
        return {source: text for source, text in gettext.GNUTranslations(file)._catalog.items() if source}


def test_every_message_is_in_japanese(find_program, tmp_path):
    for folder in ("annotator", "extractor", "templates"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("weights", "__pycache__")
        )
    environment = os.environ | {
        "YOUIN_DATA_DIR": str(tmp_path / "data"),
        "DJANGO_SETTINGS_MODULE": "annotator.settings",
    }
    shutil.copy(ROOT / "manage.py", tmp_path)
    collect = ["makemessages", "--locale", "ja", "--no-obsolete", "--ignore", "annotator/commands/*"]
    fmt = [
        find_program("msgfmt"),
        "--statistics",
        "--check-format",
        "-o",
        CATALOGUE / "django.mo",
        CATALOGUE / "django.po",
    ]
    subprocess.run(
        [sys.executable, "manage.py", *collect],
        cwd=tmp_path,
        env=environment,
        check=True,
        capture_output=True,
    )
    counts = subprocess.run(
        fmt, cwd=tmp_path, env=os.environ | {"LC_ALL": "C"}, check=True, capture_output=True, text=True
    ).stderr
    assert counts.strip() == f"{len(compiled(ROOT))} translated messages."
    assert compiled(tmp_path) == compiled(ROOT)
