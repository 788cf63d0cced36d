"""Drawing an audit, reviewing it, and its report."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotator import inputs
from annotator.models import Audit, Project, Role, Verdict
from annotator.services import audits, extractions
from annotator.views.base import Request, action, page, show
from annotator.views.labelling import show_screen


@page(Role.REVIEWER)
def audit_list(request: Request, project: Project) -> HttpResponse:
    listed = project.audit_set.select_related("extraction__model").order_by("-id")
    return show(
        request,
        "audits/list.html",
        project,
        audits=[(audit, audits.report(audit)) for audit in listed],
        extractions=extractions.finished(project).select_related("model"),
        default_size=audits.DEFAULT_SIZE,
        max_size=audits.MAX_SIZE,
    )


@action(Role.REVIEWER)
def draw(request: Request, project: Project) -> HttpResponse:
    given = inputs.checked(inputs.NewAudit, request.POST)
    chosen = given["extraction"] and get_object_or_404(extractions.finished(project), pk=given["extraction"])
    return redirect(
        "audit", audits.draw(project=project, user=request.user, size=given["size"], extraction=chosen).pk
    )


@page(Role.REVIEWER, Audit)
def report(request: Request, audit: Audit) -> HttpResponse:
    return show(request, "audits/report.html", audit.project, audit=audit, **audits.report(audit))


@page(Role.REVIEWER, Audit)
def review(request: Request, audit: Audit) -> HttpResponse:
    done = Verdict.objects.filter(item__audit=audit, user=request.user, is_current=True).count()
    return show_screen(request, audit.project, done=done, scope={"audit": audit.pk}, audit=audit)
