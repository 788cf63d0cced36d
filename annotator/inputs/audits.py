"""What drawing an audit takes."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.models import Audit
from annotator.services.audits.draw import MAX_AUDIT_SIZE


class NewAudit(serializers.Serializer):
    kind = serializers.ChoiceField(Audit.Kind.choices, default=Audit.Kind.PRECISION)
    size = serializers.IntegerField(
        min_value=1,
        max_value=MAX_AUDIT_SIZE,
        allow_null=True,
        default=None,
        help_text="Sentences, or companies.",
    )
    extraction = Id(allow_null=True, default=None, help_text="Leave out for the newest.")
    rival = Id(allow_null=True, default=None, help_text="A second extraction, to share the audit.")
    seed = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, allow_null=True, default=None, help_text="As a preview gave it."
    )
