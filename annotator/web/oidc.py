"""The two exchanges with the OpenID Connect provider. Authlib checks the state, signature, issuer, audience, expiry and nonce."""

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
NAME_CLAIMS = ("preferred_username", "email", "upn", "unique_name", "name")  # ADFS gives the third or fourth.
logger = logging.getLogger(__name__)


def _client() -> Any:
    """A new one each time. A client keeps the provider's keys for ever, even one that has been withdrawn."""
    from authlib.integrations.django_client import OAuth  # Nothing else waits for it to load.

    return OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration",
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
        yield _client()
    except (AuthlibBaseError, JoseError, OSError, KeyError, ValueError) as error:
        logger.warning("Single sign-on failed: %s", _cause(error))
        raise InputError(
            "Single sign-on did not succeed. Try again; if it fails again, the server's log has the cause."
        ) from error


def _cause(error: Exception) -> str:
    """For the log. The provider never sees a project's text, so its words are safe there."""
    cause = f"{type(error).__name__} {str(error)!r}"
    claim = getattr(error.__cause__, "claim", None)
    return f"the ID token's claim {claim!r}: {cause}" if claim else cause


def begin(request: HttpRequest) -> str:
    """The provider's address to send the browser to."""
    with _provider() as provider:
        return provider.authorize_redirect(request, request.build_absolute_uri(reverse("sso-return"))).url


def finish(request: HttpRequest) -> Claims:
    with _provider() as provider:
        token = provider.authorize_access_token(request)["userinfo"]  # The checked ID token.
        if not token["sub"]:
            raise ValueError("The claim 'sub' is empty.")
        name = next((str(token[claim]) for claim in NAME_CLAIMS if token.get(claim)), "")
        name = name.rpartition("\\")[2]  # A unique_name is like DOMAIN\sato.
        return Claims(token["iss"], str(token["sub"]), name)
