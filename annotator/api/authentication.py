"""Programs sign in with a token; the pages' own scripts use the session."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.authentication import SessionScheme, TokenScheme
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotator.services.accounts import api_tokens
from annotator.web import sessions


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, None]:
        user = api_tokens.find_token_holder(key)
        if user is None:
            raise AuthenticationFailed(_("This token is not valid."))
        return user, None


class PageAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        """A page says whose work it is sending, since someone else may have signed in from another tab."""
        found = super().authenticate(request)
        if found is None and sessions.is_deactivated(request._request):
            raise AuthenticationFailed({"detail": sessions.DEACTIVATED, "code": "deactivated"})
        author = request.headers.get("X-Youin-User")
        return None if found and author and author != str(found[0].pk) else found


class _TokenScheme(TokenScheme):
    target_class = f"{__name__}.TokenAuthentication"


class _PageScheme(SessionScheme):
    target_class = f"{__name__}.PageAuthentication"
