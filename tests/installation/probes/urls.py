import hashlib
import threading

from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from annotator import urls

ROW = b"x" * 999 + b"\n"
seen = []
released = threading.Event()


def digest(request, name):
    seen.append(f"{name} ran")
    body = request.FILES.get("file", request)
    found = hashlib.sha256()
    while chunk := body.read(2**16):
        found.update(chunk)
    return JsonResponse({"sha256": found.hexdigest()})


def endless(request, name):
    def rows():
        try:
            while True:
                yield ROW
        finally:
            seen.append(f"{name} closed")

    return StreamingHttpResponse(rows())


def numbered(request, name):
    def rows():
        yield from (b"%999d\n" % number for number in range(12_000))
        seen.append(f"{name} written")

    return StreamingHttpResponse(rows())


def broken(request, name):
    def rows():
        yield from [ROW] * 1000
        raise KeyError(name)

    return StreamingHttpResponse(rows())


def wait(request, name):
    seen.append(f"{name} waits")
    return JsonResponse({"released": released.wait(200)})


def release(request, name):
    released.set()
    return JsonResponse({})


def report(request, name):
    return JsonResponse({"count": seen.count(name)})


urlpatterns = [
    *(
        path(f"api/probe/{view.__name__}/<name>", csrf_exempt(login_not_required(view)))
        for view in (digest, endless, numbered, broken, wait, release, report)
    ),
    *urls.urlpatterns,
]
