"""Views that have fetched and authorised their subject before any handler runs."""

from typing import Any, ClassVar

from django.db.models import Model
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import access, errors, inputs
from annotator.inputs.causes import GivenCause
from annotator.models import Job, Project, Role
from extractor.sentences import DOUBTFUL_BELOW


class View(GenericAPIView):
    # `serializer_class` shapes the reply. A docstring here would describe every call in the schema.
    read_role: Role | None = Role.OWNER
    write_role = Role.OWNER
    is_download = False  # If so, the role is not enough: it takes the right to download too.

    @property
    def user(self) -> Any:
        return self.request.user

    @property
    def role(self) -> Role | None:
        return self.read_role if self.request.method in SAFE_METHODS else self.write_role

    def checked(self, kind: type[serializers.Serializer]) -> dict[str, Any]:
        return inputs.checked(kind, self.request.data)

    def reply(self, subject: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(subject).data, status=status)


class ProjectView(View):
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = access.get_project(request.user, kwargs["pk"], self.role)
        if self.is_download:
            access.require_download_right(self.project)


class RowView(View):
    table: ClassVar[type[Model]]
    row: Any

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.row = access.get_in_project(self.table, request.user, kwargs["pk"], self.role)
        if self.is_download:
            access.require_download_right(self.row.project)

    def get_object(self) -> Any:
        return self.row


@extend_schema_field(serializers.CharField(allow_null=True))
class ErrorField(serializers.ReadOnlyField):
    def to_representation(self, value: Any) -> str:
        return errors.translate(value)


class CauseSerializer(GivenCause):
    confidence = serializers.FloatField(
        required=False,
        help_text=f"Only a model's cause has one. Below {DOUBTFUL_BELOW}, pages mark it as doubtful.",
    )


class JobSerializer(serializers.ModelSerializer):
    error = ErrorField()

    class Meta:
        model = Job
        fields = [
            "id",
            "project",
            "kind",
            "state",
            "progress",
            "params",
            "result",
            "error",
            "created_at",
            "finished_at",
        ]


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)
