"""The locks that services take."""

from annotator.db.queries import compiled
from annotator.models import Project

_locked = compiled(lambda pk: Project.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk"))


def lock_project(project: Project) -> None:
    """The project's one lock: for its queue, its members and its numbering. Saving a label does not take it."""
    if not _locked(project.pk):
        raise Project.DoesNotExist
