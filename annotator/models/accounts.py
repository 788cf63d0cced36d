from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from annotator.models.projects import Role


class User(AbstractUser):
    """A person. An administrator (`is_superuser`) acts as an owner of every project."""

    time_zone = models.CharField(max_length=64, default="Asia/Tokyo")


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
