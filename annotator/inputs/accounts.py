"""What the actions on accounts take."""

import zoneinfo

from django.utils.translation import gettext as _
from rest_framework import serializers


class Rights(serializers.Serializer):
    is_active = serializers.BooleanField(
        allow_null=True, default=None, help_text="false ends their sessions and tokens. Their labels stay."
    )
    is_superuser = serializers.BooleanField(
        allow_null=True, default=None, help_text="An administrator owns every project, and manages accounts."
    )


class PasswordChange(serializers.Serializer):
    old_password = serializers.CharField(max_length=1000, trim_whitespace=False)
    new_password = serializers.CharField(max_length=1000, trim_whitespace=False)


class TimeZone(serializers.Serializer):
    time_zone = serializers.CharField(max_length=64, help_text="Such as Asia/Tokyo.")

    def validate_time_zone(self, name: str) -> str:
        if name not in zoneinfo.available_timezones():
            raise serializers.ValidationError(_("There is no such time zone."))
        return name
