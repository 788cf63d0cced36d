"""The conditions of a search."""

from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, serializers

from annotator.inputs.attributes import AttributeConditions
from annotator.inputs.base import Id, checked
from annotator.inputs.json_text import parse_json
from annotator.models import Direction, Driver, LabelValue, Project, Role
from annotator.services.results.conditions import FOR_REVIEWERS, UNLABELLED
from annotator.services.results.ordering import SORTS
from annotator.services.results.outcomes import CONFLICT

MAX_QUERY = 250


class Search(serializers.Serializer):
    q = serializers.CharField(max_length=200, allow_blank=True, default="")


class Scope(Search, AttributeConditions):
    """A search for sentences, as JSON that holds only the conditions given."""

    q = serializers.CharField(
        max_length=MAX_QUERY,
        allow_blank=True,
        default="",
        help_text='Words that must all occur. `OR`, `-word` and `"a phrase"` work.',
    )
    driver = serializers.ChoiceField(Driver.values, allow_blank=True, default="")
    direction = serializers.ChoiceField(
        Direction.values, allow_blank=True, default="", help_text="With `driver`: one cause that has both."
    )
    company = Id(allow_null=True, default=None)
    no_company = serializers.BooleanField(default=False, help_text="In documents that have no company.")
    document = Id(allow_null=True, default=None)
    date_from = serializers.DateField(allow_null=True, default=None)
    date_to = serializers.DateField(allow_null=True, default=None)
    section = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="A part of the heading."
    )
    label = serializers.ChoiceField(  # type: ignore[assignment]
        [*LabelValue.values, CONFLICT, UNLABELLED],
        allow_blank=True,
        default="",
        help_text="As people have decided.",
    )
    counts_as = serializers.ChoiceField(
        LabelValue.values,
        allow_blank=True,
        default="",
        help_text="The label by the model, unless people have decided otherwise.",
    )
    annotator = serializers.CharField(max_length=150, allow_blank=True, default="")
    factors = serializers.BooleanField(
        default=False, help_text="By the model, unless people have decided otherwise."
    )
    extracted = serializers.BooleanField(
        default=False, help_text="By the model, whatever people have decided."
    )
    score_from = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    score_to = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    extraction = Id(allow_null=True, default=None, help_text="Whose scores to use. Leave out for the newest.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        conditions = {}
        for name, value in given.items():
            if value or isinstance(value, float):  # A score of zero is a condition too.
                conditions[name] = value.isoformat() if isinstance(value, date) else value
        return conditions


class Order(serializers.Serializer):
    sort = serializers.ChoiceField(
        SORTS, allow_blank=True, default="", help_text="By date. Leave out for the order of import."
    )


def scope_for(project: Project, given: Any) -> Any:
    """The conditions, if the role that `project` was fetched with may search by them."""
    scope = checked(Scope, given)
    if not project.allows(Role.REVIEWER) and scope.keys() & set(FOR_REVIEWERS):
        raise exceptions.PermissionDenied
    return scope


@extend_schema_field(Scope)
class ScopeField(serializers.JSONField):
    """A search that is stored. A form sends it as JSON text."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, str):
            data = parse_json(data.encode(errors="replace"))
        return checked(Scope, data)
