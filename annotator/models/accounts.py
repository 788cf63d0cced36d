from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from annotator.models.projects import Role


class User(AbstractUser):
    """A person. An administrator (`is_superuser`) acts as an owner of every project."""

    time_zone = models.CharField(max_length=64, default="Asia/Tokyo")
    session_epoch = models.PositiveIntegerField(default=0)  # Raising it signs them out everywhere.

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


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Invitation(models.Model):
    """A link that works once. With no project, it creates the first administrator."""

    project = models.ForeignKey("annotator.Project", models.CASCADE, null=True)
    role = models.CharField(max_length=16, choices=Role, default=Role.ANNOTATOR)
    secret_hash = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, null=True)
    expires_at = models.DateTimeField()
