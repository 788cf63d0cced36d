"""The answer to a request that raised an error, in a view or in any middleware. Nothing here uses the database."""

import sys

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.views import defaults

from annotator.runtime import outages
from annotator.web import refusals
from extractor.errors import InputError


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent):
        limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        reason = InputError("An upload holds up to %(limit)s files. Put them in a zip file.", limit=limit)
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        reason = InputError("The form holds too much. Send less at a time, or send text as a file.")
    else:
        return defaults.bad_request(request, exception)
    return refusals.explain(request, reason, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    reason = outages.describe(sys.exception())
    if reason is None:
        return defaults.server_error(request)
    return refusals.explain(request, reason, 503)
