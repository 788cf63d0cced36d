"""Causes: confirming them, finding an extraction's, and the models that find them."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import CauseSerializer, JobSerializer, ProjectView, accepted
from annotator.api.labelling import SAVED, LabellingView
from annotator.api.projects import ProjectSerializer
from annotator.models import Confirmation, Role, TrainedModel
from annotator.models.labels import Answer
from annotator.services.audits.cause_verdicts import save_cause_verdict
from annotator.services.extractions.start import start_finding_causes
from annotator.services.labelling import confirmations
from annotator.services.learning import cause_models
from annotator.services.results import causes, scores
from extractor.sentences import FACTOR


class ConfirmationSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="sentence.text")
    causes = CauseSerializer(many=True)

    class Meta:
        model = Confirmation
        fields = ["id", "sentence", "text", "causes", "created_at", "duration_ms"]


class Confirmations(LabellingView, generics.ListAPIView):
    """GET lists the caller's own current confirmations. POST saves a sentence's causes, or an audit's, once."""

    serializer_class = ConfirmationSerializer

    def get_queryset(self) -> QuerySet[Confirmation]:
        return confirmations.current_of(self.project, self.user).select_related("sentence")

    @extend_schema(request=inputs.NewConfirmation, responses={201: SAVED})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.NewConfirmation)
        _, audit = self.line(given)
        reply = inputs.reply_of(self.user, given | {"label": None if given["causes"] is None else FACTOR})
        marked = causes.from_rows(given["causes"] or ())
        saved: Answer
        if audit:
            saved = save_cause_verdict(audit=audit, reply=reply, given=marked)
        else:
            saved = confirmations.save(project=self.project, reply=reply, given=marked)
        return Response({"id": saved.pk, "sentence": given["sentence"]}, status=201)


class CauseSearches(ProjectView):
    write_role = Role.REVIEWER

    @extend_schema(request=inputs.CauseSearch, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Find an extraction's causes with the cause model in use. What that has found already is not done again."""
        chosen = self.checked(inputs.CauseSearch)["extraction"]
        extraction = chosen and get_object_or_404(scores.finished_extractions(self.project), pk=chosen)
        return accepted(start_finding_causes(project=self.project, user=self.user, extraction=extraction))


class CauseModelSerializer(serializers.ModelSerializer):
    can_find_causes = serializers.BooleanField()

    class Meta:
        model = TrainedModel
        fields = [
            "id",
            "number",
            "created_at",
            "trained_on",
            "seconds",
            "outcome",
            "check_result",
            "compared_with",
            "figures",
            "rival_figures",
            "is_erased",
            "can_find_causes",
        ]


class CauseModels(ProjectView, generics.ListAPIView):
    serializer_class = CauseModelSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return cause_models.all_of(self.project)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Adapt the cause model to the confirmed causes now."""
        return accepted(cause_models.retrain(project=self.project, user=self.user))


class PinnedCauseModel(ProjectView):
    serializer_class = ProjectSerializer

    @extend_schema(request=inputs.CauseModelChoice)
    def put(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.CauseModelChoice)
        model = given["model"] and get_object_or_404(cause_models.all_of(self.project), pk=given["model"])
        cause_models.pin(project=self.project, model=model, is_pinned=given["pinned"])
        return self.reply(self.project)
