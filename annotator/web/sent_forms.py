"""A form that is sent twice acts once, and both copies get the same answer.

Django masks the CSRF token anew for each page that it draws, so the token and the fields identify one sending of
one form, and no form needs anything of its own.
"""

import base64
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import orjson
from cryptography.fernet import Fernet
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from annotator.services.accounts import sent_forms

WAIT_SECONDS = 60
POLL_SECONDS = 0.05

View = TypeVar("View", bound=Callable[..., Any])


def changes_nothing(view: View) -> View:
    """For a view that takes a POST and stores nothing: it may as well run again."""
    view.changes_nothing = True  # type: ignore[attr-defined]
    return view


class _Sending:
    """An answer can hold a one-time link, so it is stored under a key that only the same request gives."""

    def __init__(self, request: HttpRequest) -> None:
        files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
        content = ascii([request.path, sorted(request.POST.lists()), files])
        secret = salted_hmac(__name__, content, algorithm="sha512").digest()
        self.key = secret[:32].hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(secret[32:]))
        self._session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")

    def pack(self, response: HttpResponse) -> bytes:
        new_session = response.cookies.get(settings.SESSION_COOKIE_NAME)
        answer = {
            "sessions": [self._session, new_session.value if new_session else self._session],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "content": response.text,
        }
        return self._cipher.encrypt(orjson.dumps(answer))

    def unpack(self, packed: bytes) -> HttpResponse | None:
        """None for a browser that has been signed out since."""
        answer = orjson.loads(self._cipher.decrypt(packed))
        if self._session not in answer["sessions"]:
            return None
        response = HttpResponse(answer["content"], status=answer["status"], headers=answer["headers"])
        for cookie in answer[
            "cookies"
        ]:  # The browser gave up on the first answer, which may have signed it in.
            response.cookies.load(cookie)
        return response


class ActOnce:
    """It stands outside the session's middleware, so that the answer it keeps has its cookies."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.respond(request)
        if sending := getattr(request, "first_sending", None):
            with suppress(DatabaseError):  # What was done is done, and its answer matters more.
                if _may_have_acted(request, response):
                    sent_forms.keep_answer(sending.key, sending.pack(response))
                else:
                    sent_forms.forget(sending.key)
        return response

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        is_exempt = getattr(view, "csrf_exempt", False) or getattr(view, "changes_nothing", False)
        if request.method != "POST" or is_exempt:
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        sending = _Sending(request)
        deadline = time.monotonic() + WAIT_SECONDS
        while earlier := sent_forms.claim(sending.key):
            if not earlier.is_under_way or time.monotonic() > deadline:
                answer = sending.unpack(earlier.answer) if earlier.answer else None
                return answer or render(request, "sent_already.html", status=409)
            time.sleep(POLL_SECONDS)
        request.first_sending = sending
        return None


def _may_have_acted(request: HttpRequest, response: HttpResponse) -> bool:
    """A page for someone who is still not signed in is their form again, with its errors."""
    return response.status_code == 302 or (response.status_code == 200 and request.user.is_authenticated)
