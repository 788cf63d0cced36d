"""Practice, and a project's own sentences for it."""

from typing import TypedDict

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.api.shapes import shaped
from annotator.models import Project, Role, Sentence, User
from annotator.services.labelling import practice, practice_set

ENTRY = shaped(practice_set.Entry)


class Standing(TypedDict):
    pass_mark: int | None
    must_pass: bool
    best: practice.Round | None
    latest: practice.Round | None


class Outcome(practice.Marked):
    round: practice.Round


def require_pass(project: Project, user: User) -> None:
    """For serving sentences only. An answer that has been given is never refused for this."""
    if practice.must_pass(project, user):
        message = _("This project asks you to pass its practice first, with at least %(mark)s%% right.")
        raise PermissionDenied({"detail": message % {"mark": project.pass_mark}, "code": "practice"})


class Practice(ProjectView):
    """GET gives your best and latest rounds. POST starts a round, or gives the one that you are in."""

    read_role = write_role = Role.ANNOTATOR

    @extend_schema(responses=shaped(Standing))
    def get(self, request: Request, pk: int) -> Response:
        project, user = self.project, self.user
        best, latest = practice.best_round(project, user), practice.latest_round(project, user)
        standing = Standing(
            pass_mark=project.pass_mark,
            must_pass=practice.must_pass(project, user),
            best=practice.describe(project, user, best) if best else None,
            latest=practice.describe(project, user, latest) if latest else None,
        )
        return Response(standing)

    @extend_schema(request=None, responses=shaped(practice.Round))
    def post(self, request: Request, pk: int) -> Response:
        current = practice.start(project=self.project, user=self.user)
        return Response(practice.describe(self.project, self.user, current))


class PracticeAnswers(ProjectView):
    """Gives the right answer and why, and the round with its next question. Your first answer stands."""

    write_role = Role.ANNOTATOR

    @extend_schema(request=inputs.PracticeAnswer, responses=shaped(Outcome))
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.PracticeAnswer)
        current, marked = practice.answer(
            project=self.project,
            user=self.user,
            number=given["round"],
            key=given["question"],
            label=given["label"],
        )
        return Response(Outcome(**marked, round=practice.describe(self.project, self.user, current)))


class PracticeSentences(ProjectView):
    """The project's own. One with no `label` is not served: it has no ruling now, or is blind to you."""

    read_role = Role.REVIEWER
    pagination_class = None

    @extend_schema(responses=ENTRY(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(practice_set.entries(self.project, self.user))


class PracticeSentenceDetail(RowView):
    """PUT adds a ruled sentence to the project's practice, or replaces its reason. DELETE takes it out."""

    table = Sentence
    write_role = Role.REVIEWER

    @extend_schema(request=inputs.PracticeReason, responses=ENTRY)
    def put(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.PracticeReason)
        return Response(practice_set.add(project=self.row.project, user=self.user, sentence_id=pk, **given))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        practice_set.remove(project=self.row.project, sentence_id=pk)
        return Response(status=204)
