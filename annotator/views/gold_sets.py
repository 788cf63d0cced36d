"""Freezing and downloading gold sets."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator.models import Project, Role
from annotator.services import gold_sets
from annotator.views.base import Request, action, page, show


@page(Role.REVIEWER)
def gold_set_list(request: Request, project: Project) -> HttpResponse:
    listed = project.goldset_set.defer("sentence_ids").select_related("user").order_by("-number")
    return show(request, "gold_sets/list.html", project, gold_sets=listed)


@action(Role.REVIEWER)
def freeze(request: Request, project: Project) -> str:
    gold = gold_sets.freeze(project=project, user=request.user)
    return _("Gold set %(number)s is frozen.") % {"number": gold.number}
