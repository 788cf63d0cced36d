"""The two exchanges with the OpenID Connect provider. Authlib checks the state, signature, issuer, audience, expiry and nonce."""

import functools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotator.services.accounts.sso import Claims
from extractor.errors import InputError

TIMEOUT_SECONDS = 10
logger = logging.getLogger(__name__)


@functools.cache
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    from authlib.integrations.django_client import OAuth  # Nothing else waits for it to load.

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _provider() -> Iterator[Any]:
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError

    try:
        yield _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    except (AuthlibBaseError, JoseError, OSError, KeyError, ValueError) as error:
        logger.warning("Single sign-on failed: %s", repr(error))  # The provider never sees a project's text.
        raise InputError(
            "Single sign-on did not succeed. Try again; if it fails again, the server's log has the cause."
        ) from error


def begin(request: HttpRequest) -> str:
    """The provider's address to send the browser to."""
    with _provider() as provider:
        return provider.authorize_redirect(request, request.build_absolute_uri(reverse("sso-return"))).url


def finish(request: HttpRequest) -> Claims:
    with _provider() as provider:
        token = provider.authorize_access_token(request)["userinfo"]  # The checked ID token.
        if not token["sub"]:
            raise ValueError("The ID token has an empty subject.")
        name = token.get("preferred_username") or token.get("email") or token.get("name") or ""
        return Claims(token["iss"], str(token["sub"]), str(name))
