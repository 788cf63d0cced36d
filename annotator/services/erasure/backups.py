"""The backups that Youin makes by itself before an upgrade. Nobody asked for them, so they go with erased text."""

from datetime import datetime
from pathlib import Path

from django.conf import settings


def upgrade_backup(migration: str) -> Path:
    return settings.DATA_DIR / "backups" / f"before-upgrade-from-{migration}.zip"


def made_since(moment: datetime) -> list[Path]:
    pattern = upgrade_backup("*")
    return sorted(
        path for path in pattern.parent.glob(pattern.name) if path.stat().st_mtime >= moment.timestamp()
    )


def remove_since(moment: datetime) -> None:
    for path in made_since(moment):
        path.unlink(missing_ok=True)
