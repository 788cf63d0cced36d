"""The demo project: bank visit notes about companies that do not exist."""

from pathlib import Path

from annotator.models import Import, Project
from annotator.services import imports, jobs, projects

NOTES = Path(__file__).parent.parent / "content" / "demo-notes.jsonl"


def ensure_demo() -> None:
    if Project.objects.filter(is_demo=True).exists():
        return
    project = projects.create(name="デモ（架空の企業の面談記録）", owner=None, is_demo=True)
    draft = imports.draft_from_paths(project=project, paths=[NOTES], purpose=Import.Purpose.CORPUS)
    jobs.run(imports.start(draft=draft, user=None, send=False).pk)
