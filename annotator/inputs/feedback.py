"""What replies and feedback take."""

from rest_framework import serializers


class NewReply(serializers.Serializer):
    text = serializers.CharField(max_length=2000)
    request_id = serializers.UUIDField()


class FeedbackSeen(serializers.Serializer):
    through = serializers.DateTimeField(
        allow_null=True,
        default=None,
        help_text="The newest `updated_at` that you have read. By default, all.",
    )
