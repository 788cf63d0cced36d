from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import Conflict, explain
from extractor.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": explain(error)}, status=409 if isinstance(error, Conflict) else 400)
    return exception_handler(error, context)
