"""Fetch and authorise in one step. What a user may not know of is a 404; what their role forbids is a 403."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet, Value
from django.shortcuts import get_object_or_404

from annotator.models import Project, Role

M = TypeVar("M", bound=Model)


def projects_of(user: Any) -> QuerySet[Project]:
    """The user's projects, each with `role` set."""
    if user.is_superuser:
        return Project.objects.annotate(role=Value(Role.OWNER.value))  # type: ignore[no-redef]
    mine = Project.objects.filter(membership__user=user)
    return mine.annotate(role=F("membership__role"))  # type: ignore[no-redef]


def get_project(user: Any, project_id: int, role: Role) -> Project:
    project = get_object_or_404(projects_of(user), pk=project_id)
    if not project.allows(role):
        raise PermissionDenied
    return project


def get_in_project(table: type[M], user: Any, pk: int, role: Role) -> M:
    """A row of any table that has a `project`."""
    row: Any = get_object_or_404(table, pk=pk)
    row.project = get_project(user, row.project_id, role)
    return row
