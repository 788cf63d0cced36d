"""Signing in with a password, and choosing a new one.

Guesses are counted for each name, and apart for each browser that has signed in under that name (OWASP's device
cookies). So a stranger cannot lock people out of their own browsers.
"""

import hashlib
import secrets
from contextlib import AbstractContextManager
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator.errors import Conflict, translate
from annotator.models import User
from annotator.services.accounts import throttle, users
from annotator.views.base import Request
from annotator.web import sessions
from extractor.errors import InputError

KNOWN_FOR_SECONDS = 365 * 24 * 3600


def _cookie_name(user: User) -> str:
    return f"browser-{hashlib.sha256(user.username.encode()).hexdigest()[:12]}"


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    """The cookie is tied to the password, so someone who knew an old one has no stock of them."""
    response.set_signed_cookie(
        _cookie_name(user),
        secrets.token_hex(16),
        salt=user.get_session_auth_hash(),
        max_age=KNOWN_FOR_SECONDS,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _throttled(request: Any, name: str) -> AbstractContextManager[None]:
    user = User.objects.filter(username=name).first()
    browser = user and request.get_signed_cookie(_cookie_name(user), None, user.get_session_auth_hash())
    if browser:
        return throttle.attempt(f"browser {browser}")
    # X-Forwarded-For can be forged, so behind a proxy all strangers count as one address.
    return throttle.attempt_by_stranger(name=name, address=request.META["REMOTE_ADDR"])


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])

    def clean(self) -> dict[str, Any]:
        if self.errors:  # No password will be checked, which must not pass for a right one.
            return self.cleaned_data
        try:
            with _throttled(self.request, self.cleaned_data["username"]):
                return super().clean()
        except Conflict as error:
            raise forms.ValidationError(translate(error)) from error

    def get_invalid_login_error(self) -> forms.ValidationError:
        """Only someone who knows the password learns that the account is deactivated."""
        deactivated = User.objects.filter(username=self.cleaned_data["username"], is_active=False).first()
        if deactivated and deactivated.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(sessions.DEACTIVATED)
        return super().get_invalid_login_error()


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return remember_browser(super().form_valid(form), form.get_user())


class ChangeForm(SetPasswordForm):
    old_password = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password", "autofocus": True}),
    )
    field_order = ["old_password"]


def change_password(request: Request) -> HttpResponse:
    form = ChangeForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            users.confirm_password(user=request.user, password=form.cleaned_data["old_password"])
            users.set_password(user=request.user, password=form.cleaned_data["new_password1"])
        except InputError as error:
            form.add_error("old_password", translate(error))
        else:
            update_session_auth_hash(request, request.user)
            messages.success(request, _("The password has been changed, and other browsers are signed out."))
            return remember_browser(redirect("account"), request.user)
    return render(request, "accounts/password.html", {"person": request.user, "form": form})


@login_not_required
def new_password(request: HttpRequest, pk: int, secret: str) -> HttpResponse:
    """Where the link from a reset leads."""
    if user := users.find_reset(pk, secret):
        form = SetPasswordForm(user, request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/password.html", {"person": user, "form": form})
        try:
            users.set_password(user=user, password=form.cleaned_data["new_password1"])
        except Conflict:
            pass
        else:
            login(request, user)
            return remember_browser(redirect("projects"), user)
    return render(request, "accounts/password.html", status=404)
