"""Try it: the starter model on pasted text or a file."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.errors import translate
from annotator.services.learning.trial import MAX_TRIAL_BYTES, try_out
from annotator.views.base import Request, error_messages
from annotator.web.sent_forms import changes_nothing
from extractor.errors import InputError
from extractor.sentences import FACTOR


@changes_nothing
def trial(request: Request) -> HttpResponse:
    context: dict[str, Any] = {"text": request.POST.get("text", ""), "max_bytes": MAX_TRIAL_BYTES}
    if request.method == "POST":
        try:
            found = try_out(**inputs.checked(inputs.Trial, {"text": context["text"], **request.FILES.dict()}))
        except InputError as error:
            context["error"] = translate(error)
        except ValidationError as error:
            context["error"] = " ".join(error_messages(error.detail))
        else:
            context |= {
                "found": found,
                "factors": [row for row in found["sentences"] if row["label"] == FACTOR],
            }
    return render(request, "trial/form.html", context)
