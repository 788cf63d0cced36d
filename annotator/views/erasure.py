"""Erasing an import or a company: first what would go with it, and then the act."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Company, Import, Role
from annotator.services.companies.listing import attach_attributes
from annotator.services.erasure.impact import erasure_impact, left_out_copies, unrecorded_duplicates
from annotator.services.erasure.start import erase
from annotator.views.base import Request, action, page, show


def urls(table: type[Import | Company], *, name: str, back: str) -> list[URLPattern]:
    """The routes NAME-impact and erase-NAME. `back` is the route of the list that the row is in."""

    @page(Role.OWNER, table)
    def confirm(request: Request, target: Import | Company) -> HttpResponse:
        if isinstance(target, Import) and target.shown_status != Import.Status.READY:
            return redirect("import", target.pk)
        impact, listed = erasure_impact(target, request.user), target.listentry_set.count()
        if isinstance(target, Company):
            attach_attributes([target])
        context = {
            "unrecorded": unrecorded_duplicates(target) if isinstance(target, Import) else 0,
            "left_out": left_out_copies(target) if isinstance(target, Import) else [],
            "listed": listed,
            "is_only_list": listed and not (impact["documents"] or impact["kept_documents"]),
            "target": target,
            "impact": impact,
            "action": f"erase-{name}",
            "back": back,
        }
        return show(request, "erasure/confirm.html", target.project, **context)

    @action(Role.OWNER, table)
    def carry_out(request: Request, target: Import | Company) -> HttpResponse:
        erase(target=target, user=request.user, **inputs.checked(inputs.ErasureOptions, request.POST))
        messages.success(request, _("%(name)s is being erased.") % {"name": target.name})
        return redirect(back, target.project_id)

    return [path("impact/", confirm, name=f"{name}-impact"), path("erase/", carry_out, name=f"erase-{name}")]
