from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def shareable(request: HttpRequest, path: str) -> str:
    """An address that a colleague can open, even when its maker sits at the server itself."""
    is_local = split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
    return settings.BASE_URL + path if is_local and settings.BASE_URL else request.build_absolute_uri(path)


def origin(request: HttpRequest) -> str:
    """The page of this site that the request came from, or else the list of projects."""
    referer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referer, request.get_host()):
        path = urlsplit(referer)._replace(scheme="", netloc="").geturl()
        if path.startswith("/") and url_has_allowed_host_and_scheme(path, None):
            return path
    return reverse("projects")
