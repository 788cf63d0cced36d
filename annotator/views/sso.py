"""Single sign-on: to sign in, to accept an invitation, or to switch an account over from its password."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotator.errors import Conflict, translate
from annotator.services.accounts import invitations, sso, users
from annotator.views.base import Request, with_messages
from annotator.web import oidc
from extractor.errors import InputError

PURPOSE = "sso-purpose"


def _require_provider() -> None:
    if not settings.OIDC_ISSUER:
        raise Http404


def _leave(request: HttpRequest, **purpose: Any) -> HttpResponse:
    """A page that moves on by itself: the policy `form-action 'self'` would block a redirect after a form."""
    address = oidc.begin(request)
    request.session[PURPOSE] = purpose
    response = render(request, "accounts/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@require_POST
@with_messages
def start(request: HttpRequest) -> HttpResponse:
    _require_provider()
    invitation = invitations.find_invitation(request.POST.get("invitation", ""))
    if "invitation" in request.POST and not invitation:
        raise Conflict("This link has expired or has been used.")
    wanted = request.POST.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, request.get_host())
    return _leave(request, invitation=invitation and invitation.pk, next=wanted if is_ours else "projects")


@require_POST
@with_messages
def connect(request: Request) -> HttpResponse:
    _require_provider()
    users.confirm_password(user=request.user, password=request.POST.get("password", ""))
    return _leave(request, connect=request.user.pk)


@login_not_required
@require_GET
def come_back(request: Request) -> HttpResponse:
    _require_provider()
    purpose = request.session.pop(PURPOSE, {})
    try:
        claims = oidc.finish(request)
        if request.user.is_authenticated and purpose.get("connect") == request.user.pk:
            sso.connect(user=request.user, claims=claims)
            update_session_auth_hash(request, request.user)
            request.session.set_expiry(sso.SESSION_LIFE)
            messages.success(request, _("You sign in by single sign-on, and have no password here."))
            return redirect("account")
        invitation = invitations.open_invitations().filter(pk=purpose.get("invitation")).first()
        login(request, sso.admit(claims=claims, invitation=invitation))
        request.session.set_expiry(sso.SESSION_LIFE)  # From now, however much it is used.
    except InputError as error:
        messages.error(request, translate(error))
        return redirect("account" if request.user.is_authenticated else "sign-in")
    if invitation and invitation.project_id:
        return redirect("project", invitation.project_id)
    return redirect(purpose.get("next", "projects"))
