from django.db import models
from django.utils import timezone


class Record(models.Model):
    """Something done in a project, by someone, at some time. It outlives the person's account."""

    project = models.ForeignKey("annotator.Project", models.CASCADE)
    user = models.ForeignKey("annotator.User", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
