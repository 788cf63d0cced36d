"""A person's feedback, and a reviewer's reply."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.inputs.feedback import NewReply
from annotator.models import Project, Role, Sentence
from annotator.services.labelling import feedback
from annotator.services.labelling.comments import save_reply
from annotator.services.results import sentence_details
from annotator.views.base import Request, action, page, paged, show


@page(Role.ANNOTATOR)
def feedback_list(request: Request, project: Project) -> HttpResponse:
    """What is shown has been read."""
    listed = paged(request, feedback.updates(project, request.user))
    found = feedback.describe(project, request.user, list(listed))
    sources = sentence_details.sources([each["sentence"] for each in found])
    feedback.mark_read(
        user=request.user,
        through={each["sentence"]: each["updated_at"] for each in found if each["is_unread"]},
    )
    return show(
        request,
        "team/feedback.html",
        project,
        page=listed,
        rows=[(sources[each["sentence"]], each) for each in found if each["sentence"] in sources],
        unread_elsewhere=feedback.unread_count(project, request.user) if listed.has_other_pages() else 0,
    )


@action(Role.REVIEWER, Sentence)
def reply(request: Request, sentence: Any) -> str:
    given = inputs.checked(NewReply, request.POST)
    save_reply(project=sentence.project, user=request.user, sentence_id=sentence.pk, **given)
    return _("Your reply is on the Feedback page of those who commented.")
