from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from annotator.runtime import health


@login_not_required
@require_safe
def report(request: HttpRequest) -> JsonResponse:
    found = health.report()
    return JsonResponse(found, status=200 if found["ok"] else 503)
