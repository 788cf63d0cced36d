from django.db import models

from annotator.models.base import Record


class GuidelineVersion(Record):
    """The guideline as someone saved it. Version 1 gets its row only when it is first replaced."""

    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)  # Blank: the standard one.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="numbered_guidelines")]
