"""The demo project: bank visit notes about companies that do not exist. No model was trained on them."""

from django.conf import settings

from annotator.models import Import, Job, Project
from annotator.services.extractions.start import start_extraction
from annotator.services.imports import uploads
from annotator.services.jobs import runner
from annotator.services.projects.settings import create_project

NOTES = settings.PACKAGE_DIR / "content" / "demo-notes.jsonl"


def ensure_demo() -> None:
    """Its jobs run here, before any worker has started, so that the first page has results."""
    if Project.objects.filter(is_demo=True).exists():
        return
    project = create_project(name="デモ（架空の企業の面談記録）", owner=None, is_demo=True)
    draft = uploads.draft_from_paths(project=project, paths=[NOTES], purpose=Import.Purpose.CORPUS)
    runner.run(uploads.start_import(draft=draft, user=None, send=False).pk)
    if not Import.objects.filter(project=project).corpus().exists():  # Its report says why.
        return
    runner.run(start_extraction(project=project, user=None).pk)
    for job in project.job_set.filter(kind=Job.Kind.CAUSES):
        runner.run(job.pk)
