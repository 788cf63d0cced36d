from typing import Any

from django.http import Http404
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import Conflict, NotFound, translate
from extractor.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, NotFound):
        error = Http404()
    if isinstance(error, InputError):
        return Response({"detail": translate(error)}, status=409 if isinstance(error, Conflict) else 400)
    return exception_handler(error, context)
