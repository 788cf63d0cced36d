"""What exclusions and re-checks take."""

from rest_framework import serializers

from annotator.inputs.base import Name
from annotator.inputs.search import ScopeField


class NewExclusion(serializers.Serializer):
    user = serializers.CharField(max_length=150, help_text="A user name.")
    since = serializers.DateField(
        allow_null=True,
        default=None,
        help_text="From the start of this day, in your time zone. By default, all.",
    )


class Removal(serializers.Serializer):
    exclude = serializers.BooleanField(default=False, help_text="Exclude all of their labels too.")


class OlderLabels(serializers.Serializer):
    before_guideline = serializers.IntegerField(
        min_value=1,
        max_value=2**31 - 1,
        allow_null=True,
        default=None,
        help_text="Only sentences whose answers all followed an earlier version of the guideline.",
    )


class NewRecheck(Name, OlderLabels):
    scope = ScopeField(default=dict, help_text="A search.")
    by_others = serializers.BooleanField(
        default=False, help_text="Serve nobody a sentence that they have labelled already."
    )
