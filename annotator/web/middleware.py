"""What every request and response goes through."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotator.web import links, sessions

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def confidential(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Keep pages out of caches and frames, and let them load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["Content-Security-Policy"] = CONTENT_POLICY
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def local_time(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        is_page = not request.path.startswith(("/api/", "/health/"))  # Those must not look the user up.
        with timezone.override(getattr(request.user, "time_zone", None) if is_page else None):
            return respond(request)

    return middleware


def back_from_actions(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A browser comes to a form's address after a change of language, or from its history. Show the page above."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if response.status_code != 405 or request.method != "GET" or request.path.startswith("/api/"):
            return response
        above = (f"{parent}/" for parent in PurePosixPath(request.path).parents)
        return HttpResponseRedirect(next(filter(is_valid_path, above), "/"), status=303)

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: Any, *arguments: Any) -> Any:
        # Django looks the user up first, which the health check must not wait for.
        is_guarded = getattr(view_func, "login_required", True)
        return super().process_view(request, view_func, *arguments) if is_guarded else None

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if sessions.is_deactivated(request):
            messages.error(request, sessions.DEACTIVATED)
        elif request.method == "POST":
            messages.error(
                request, _("You had been signed out, so nothing was done. Sign in, and try again.")
            )
        is_page = request.method == "GET" and "HX-Request" not in request.headers
        back = request.get_full_path() if is_page else links.origin(request)
        response = redirect_to_login(back)
        # htmx would follow a redirect, and paste the sign-in page into the middle of another.
        return HttpResponseClientRedirect(response.url) if "HX-Request" in request.headers else response
