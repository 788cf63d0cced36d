"""The answer to a request that raised an error, in a view or in any middleware. Nothing here uses the database."""

import sys

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotator import errors
from annotator.runtime import outages
from extractor.errors import InputError

RETRY_SECONDS = 5


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent):
        limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        reason = InputError("An upload holds up to %(limit)s files. Put them in a zip file.", limit=limit)
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        reason = InputError("The form holds too much. Send less at a time, or send text as a file.")
    else:
        return defaults.bad_request(request, exception)
    return _explained(request, reason, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    reason = outages.describe(sys.exception())
    if reason is None:
        return defaults.server_error(request)
    response = _explained(request, reason, 503)
    response["Retry-After"] = RETRY_SECONDS
    return response


def _explained(request: HttpRequest, reason: InputError, status: int) -> HttpResponse:
    detail = {"detail": errors.translate(reason)}
    if request.path.startswith("/api/"):
        return JsonResponse(detail, status=status)
    return HttpResponse(render_to_string("500.html", detail), status=status)
