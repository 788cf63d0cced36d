"""The caller's own account, password and tokens."""

from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import View
from annotator.models import ApiToken, User
from annotator.services.accounts import api_tokens, users


class AccountSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "is_superuser", "time_zone"]


class Account(View):
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        return self.reply(self.user)

    @extend_schema(request=inputs.TimeZone)
    def patch(self, request: Request) -> Response:
        users.set_time_zone(user=self.user, **self.checked(inputs.TimeZone))
        return self.reply(self.user)


class Password(View):
    """Signs you out of every browser. Your tokens stay."""

    @extend_schema(request=inputs.PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        given = self.checked(inputs.PasswordChange)
        users.confirm_password(user=self.user, password=given["old_password"])
        try:
            validate_password(given["new_password"], self.user)
        except ValidationError as error:
            raise serializers.ValidationError({"new_password": error.messages}) from error
        users.set_password(user=self.user, password=given["new_password"])
        return Response(status=204)


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(required=False, help_text="Given only once, when the token is made.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "secret"]


class TokenView(View):
    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return self.user.apitoken_set.order_by("id")


class ApiTokens(TokenView, generics.ListAPIView):
    @extend_schema(request=inputs.Name, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        token, secret = api_tokens.make_token(user=self.user, by=self.user, **self.checked(inputs.Name))
        return Response({**self.get_serializer(token).data, "secret": secret}, status=201)


class TokenDetail(TokenView, generics.DestroyAPIView):
    def perform_destroy(self, instance: Any) -> None:
        api_tokens.revoke_token(token=instance)
