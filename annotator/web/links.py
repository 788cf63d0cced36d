from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def shareable(request: HttpRequest, path: str) -> str:
    """An address that a colleague can open, even when its maker sits at the server itself."""
    is_local = split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
    return settings.BASE_URL + path if is_local and settings.BASE_URL else request.build_absolute_uri(path)
