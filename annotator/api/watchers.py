"""The steps of labelling what reads like the Economy Watchers survey."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, accepted
from annotator.api.shapes import shaped
from annotator.services.learning import reports, schedule


class WatchersPath(ProjectView):
    @extend_schema(responses=shaped(reports.WatchersPath))
    def get(self, request: Request, pk: int) -> Response:
        return Response(reports.watchers_path(self.project, self.user))


class WatchersSimilarity(ProjectView):
    @extend_schema(request=inputs.Similarity, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Similarity)
        return accepted(schedule.train_similarity(project=self.project, user=self.user, **given))


class WatchersFinal(ProjectView):
    @extend_schema(request=inputs.Preset, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(
            schedule.train_mixed(project=self.project, user=self.user, **self.checked(inputs.Preset))
        )
