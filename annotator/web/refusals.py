"""Say why a request was turned away, as a page or as JSON. It needs no database and no session."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotator import errors
from extractor.errors import InputError

RETRY_SECONDS = 5


def explain(request: HttpRequest, reason: InputError, status: int) -> HttpResponse:
    detail = {"detail": errors.translate(reason)}
    headers = {"Retry-After": RETRY_SECONDS} if status == 503 else {}
    if request.path.startswith("/api/"):
        return JsonResponse(detail, status=status, headers=headers)
    return HttpResponse(render_to_string("500.html", detail), status=status, headers=headers)
