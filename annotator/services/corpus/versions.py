"""Tell what is cached about a project's documents that it is out of date."""

import uuid

from annotator.models import Project


def documents_changed(project: Project) -> None:
    """Call it in the transaction in which documents go, or get another company, date or causes."""
    Project.objects.filter(pk=project.pk).update(documents_version=uuid.uuid4())
