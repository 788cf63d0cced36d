"""Fetch and authorise in one step. What a user may not know of is a 404; what their role forbids is a 403."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet, Value
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotator.db.queries import compiled
from annotator.models import Company, Document, Event, Import, Project, Role, Sentence, User

M = TypeVar("M", bound=Model)

ANY_ROLE = None  # No one role stands for every member: neither a viewer nor an annotator includes the other.

_VISIBLE: dict[Any, Any] = {
    table: table._default_manager.filter(imported_in__in=Import.objects.corpus()).annotate(
        project_id=F("imported_in__project")
    )
    for table in (Sentence, Document)
} | {Import: Import.objects.listed(), Company: Company.objects.filter(erasure=None)}


def _as_administrator() -> QuerySet[Project]:
    return Project.objects.annotate(role=Value(Role.OWNER.value))  # type: ignore[no-redef]


def _as_member(user_id: int) -> QuerySet[Project]:
    mine = Project.objects.filter(membership__user=user_id)
    return mine.annotate(role=F("membership__role"), download_choice=F("membership__can_download"))  # type: ignore[no-redef]


_one_as_administrator = compiled(lambda pk: _as_administrator().filter(pk=pk))
_one_as_member = compiled(lambda pk, user_id: _as_member(user_id).filter(pk=pk))


def projects_of(user: Any) -> QuerySet[Project]:
    """The user's projects, each with their `role` and `can_download`."""
    return _as_administrator() if user.is_superuser else _as_member(user.pk)


def get_project(user: Any, pk: int, role: Role | None) -> Project:
    found = _one_as_administrator(pk) if user.is_superuser else _one_as_member(pk, user.pk)
    if not found:
        raise Http404
    if role and not found[0].allows(role):
        raise PermissionDenied
    return found[0]


def get_in_project(table: type[M], user: Any, pk: int, role: Role | None) -> M:
    """A sentence, a document, or a row of any table that has a `project`."""
    row: Any = get_object_or_404(_VISIBLE.get(table, table), pk=pk)
    row.project = get_project(user, row.project_id, role)
    return row


def require_download_right(project: Project) -> None:
    if not project.can_download:
        raise PermissionDenied(_("You do not have the right to download. An owner can grant it."))


def _require_administrator(user: Any) -> None:
    if not user.is_superuser:
        raise PermissionDenied


def all_users(user: Any) -> QuerySet[User]:
    _require_administrator(user)
    return User.objects.select_related("identity").order_by("username")


def get_user(user: Any, pk: int) -> User:
    return get_object_or_404(all_users(user), pk=pk)


def all_events(user: Any) -> QuerySet[Event]:
    _require_administrator(user)
    return Event.objects.order_by("-id")
