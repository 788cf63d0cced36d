"""What the actions on accounts take."""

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
