"""What replies and feedback take."""

from datetime import datetime

from rest_framework import serializers


class NewReply(serializers.Serializer):
    text = serializers.CharField(max_length=2000)
    request_id = serializers.UUIDField()


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return super().enforce_timezone(value)
        except OverflowError:  # DRF catches it only for a time that has a zone.
            self.fail("overflow")


class FeedbackSeen(serializers.Serializer):
    through = Moment(
        allow_null=True,
        default=None,
        help_text="The newest `updated_at` that you have read. By default, all.",
    )
