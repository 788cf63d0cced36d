"""An administrator's pages: every account, and the whole log."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import access, inputs
from annotator.services.accounts import users
from annotator.views.base import Request, paged, query_of, with_messages
from annotator.web import links


def user_list(request: Request) -> HttpResponse:
    found = access.all_users(request.user).filter(username__icontains=query_of(request))
    return render(request, "accounts/users.html", {"page": paged(request, found), "query": query_of(request)})


@require_POST
@with_messages
def change_rights(request: Request, pk: int) -> HttpResponse | str:
    person = access.get_user(request.user, pk)
    users.change_rights(user=person, by=request.user, **inputs.checked(inputs.Rights, request.POST))
    return redirect("projects") if person == request.user else _("The account has been changed.")


@with_messages
def reset_password(request: Request, pk: int) -> HttpResponse:
    """Ask first. The link is then shown in this one response, and stored nowhere."""
    person = access.get_user(request.user, pk)
    context = {"person": person, "hours": settings.PASSWORD_RESET_TIMEOUT // 3600}
    if request.method == "POST":
        context["link"] = links.shareable(request, users.reset_password(user=person, by=request.user))
    return render(request, "accounts/reset.html", context)


def log(request: Request) -> HttpResponse:
    return render(request, "accounts/log.html", {"page": paged(request, access.all_events(request.user))})
