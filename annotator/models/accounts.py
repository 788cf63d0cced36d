from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Grant, Role

USERNAME_RULE = _("A user name has up to 150 letters, digits, spaces and @ . + - _ ・")


class User(AbstractUser):
    """A person. An administrator (`is_superuser`) acts as an owner of every project."""

    username = models.CharField(
        _("User name"),
        max_length=150,
        unique=True,
        validators=[RegexValidator(r"^[\w.@+・ -]+\Z", USERNAME_RULE)],
        help_text=_("Colleagues see this name. Japanese and spaces are fine."),
        error_messages={"unique": _("Someone has this name already.")},
    )
    time_zone = models.CharField(max_length=64, default="Asia/Tokyo")
    session_epoch = models.PositiveIntegerField(default=0)  # Raising it signs them out everywhere.

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        """One spelling, whatever the width or the number of the spaces typed."""
        return " ".join(super().normalize_username(username).split())

    @property
    def uses_single_sign_on(self) -> bool:
        return hasattr(self, "identity")

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}-{self.session_epoch}"


class Identity(models.Model):
    """Who a user is to an OpenID Connect provider. No other claim is both unique and lasting."""

    user = models.OneToOneField(User, models.CASCADE)
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]


class PasswordTries(models.Model):
    """Recent guesses at a password, counted here so that every web process sees them."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveSmallIntegerField(default=0)
    first_at = models.DateTimeField(default=timezone.now, db_index=True)


class SentForm(models.Model):
    """One sending of a page's form, so that a second copy of it does nothing."""

    key = models.CharField(max_length=64, primary_key=True)
    answer = models.BinaryField(null=True)  # Encrypted. Null while the view runs, and emptied soon after.
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Invitation(Grant):
    """A link that works once. With no project, it creates the first administrator."""

    project = models.ForeignKey("annotator.Project", models.CASCADE, null=True)
    role = models.CharField(max_length=16, choices=Role, default=Role.ANNOTATOR)
    secret_hash = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, null=True)
    expires_at = models.DateTimeField()
