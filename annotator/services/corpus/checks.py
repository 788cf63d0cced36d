"""Refuse work that needs text which the project does not have."""

from annotator.models import Import, Project
from extractor.errors import InputError


def require_corpus(project: Project) -> None:
    if not Import.objects.filter(project=project).corpus().sentence_total():
        raise InputError("This project has no text yet. Import some first.")


def require_reference(project: Project) -> None:
    if not Import.objects.filter(project=project).reference().sentence_total():
        raise InputError("Import the Economy Watchers files as reference text first.")
