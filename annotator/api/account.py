"""The caller's own account and tokens."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import View
from annotator.models import ApiToken, User
from annotator.services import accounts


class AccountSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "is_superuser", "time_zone"]


class Account(View):
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        return self.reply(self.user)

    @extend_schema(request=inputs.TimeZone)
    def patch(self, request: Request) -> Response:
        accounts.set_time_zone(user=self.user, **self.checked(inputs.TimeZone))
        return self.reply(self.user)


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


class Tokens(TokenView, generics.ListAPIView):
    @extend_schema(request=inputs.Name)
    def post(self, request: Request) -> Response:
        token, secret = accounts.make_token(user=self.user, **self.checked(inputs.Name))
        return Response({**self.get_serializer(token).data, "secret": secret}, status=201)


class TokenDetail(TokenView, generics.DestroyAPIView):
    def perform_destroy(self, instance: Any) -> None:
        accounts.revoke_token(token=instance)
