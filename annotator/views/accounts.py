"""Joining by invitation, and a person's own settings and tokens."""

import zoneinfo
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import inputs
from annotator.errors import Conflict
from annotator.models import User
from annotator.services.accounts import api_tokens, invitations, users
from annotator.views.base import Request, with_messages
from annotator.views.sign_in import remember_browser


class NewAccountForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User

    def clean_username(self) -> str:
        self.cleaned_data["username"] = User.normalize_username(self.cleaned_data["username"])
        return super().clean_username()


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    found = invitations.find_invitation(secret)
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    if found and request.method == "POST" and (isinstance(request.user, User) or form.is_valid()):
        user = request.user if isinstance(request.user, User) else form.save(commit=False)
        try:
            is_used = invitations.accept(invitation=found, user=user)
        except Conflict:
            found = None
        else:
            login(request, user)
            if not is_used:
                messages.info(
                    request,
                    _(
                        "You are a member already, and keep your role. The link is still unused. "
                        "If you need another role, ask an owner."
                    ),
                )
            home = redirect("project", found.project_id) if found.project_id else redirect("projects")
            return remember_browser(home, user)
    return render(
        request,
        "accounts/invitation.html",
        {"invitation": found, "secret": secret, "form": form},
        status=200 if found else 404,
    )


def account(request: Request, **context: Any) -> HttpResponse:
    tokens = request.user.apitoken_set.order_by("id")
    zones = sorted(zoneinfo.available_timezones())
    return render(request, "accounts/account.html", {"tokens": tokens, "zones": zones, **context})


@require_POST
@with_messages
def set_time_zone(request: Request) -> HttpResponse:
    users.set_time_zone(user=request.user, **inputs.checked(inputs.TimeZone, request.POST))
    messages.success(request, _("The settings have been saved."))
    return redirect("account")


@require_POST
@with_messages
def make_token(request: Request) -> HttpResponse:
    """The secret is shown in this one response, and stored nowhere."""
    given = inputs.checked(inputs.Name, request.POST)
    _token, secret = api_tokens.make_token(user=request.user, by=request.user, **given)
    return account(request, secret=secret)


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    api_tokens.revoke_token(token=get_object_or_404(request.user.apitoken_set, pk=pk))
    return redirect("account")
