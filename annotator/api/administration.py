"""For administrators: every account, and the whole log."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import access, inputs
from annotator.api.base import View
from annotator.api.projects import EventSerializer
from annotator.models import Event, User
from annotator.services.accounts import users
from annotator.web import links


class UserSerializer(serializers.ModelSerializer):
    uses_single_sign_on = serializers.BooleanField()

    class Meta:
        model = User
        fields = ["id", "username", "is_active", "is_superuser", "uses_single_sign_on", "last_login"]


class Users(View, generics.ListAPIView):
    serializer_class = UserSerializer
    queryset = User.objects.none()

    def get_queryset(self) -> QuerySet[User]:
        return access.all_users(self.user)


class UserDetail(View):
    serializer_class = UserSerializer

    @extend_schema(request=inputs.Rights)
    def patch(self, request: Request, pk: int) -> Response:
        person = access.get_user(self.user, pk)
        users.change_rights(user=person, by=self.user, **self.checked(inputs.Rights))
        return self.reply(person)


class PasswordReset(View):
    """Ends their password, single sign-on, sessions and tokens. The link sets a new password, once."""

    serializer_class = type(inline_serializer("ResetLink", {"url": serializers.URLField()}))

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        path = users.reset_password(user=access.get_user(self.user, pk), by=self.user)
        return self.reply({"url": links.shareable(request, path)})


class AllEvents(View, generics.ListAPIView):
    """The log of accounts and of every project, deleted ones too."""

    serializer_class = EventSerializer
    queryset = Event.objects.none()

    def get_queryset(self) -> QuerySet[Event]:
        return access.all_events(self.user)
