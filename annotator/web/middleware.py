"""What every request and response goes through."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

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


class SignInRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: Any, *arguments: Any) -> Any:
        # Django looks the user up first, which the health check must not wait for.
        is_guarded = getattr(view_func, "login_required", True)
        return super().process_view(request, view_func, *arguments) if is_guarded else None

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # htmx would follow a redirect, and paste the sign-in page into the middle of another.
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect(resolve_url("sign-in"))
        return super().handle_no_permission(request, view_func)
