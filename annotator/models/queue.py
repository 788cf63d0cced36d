from django.db import models
from django.db.models import Q

from annotator.models.corpus import Sentence
from annotator.models.labels import LabelValue
from annotator.models.projects import Project, Strategy

LABEL_LINE, RULING_LINE, CAUSE_LINE = "labels", "rulings", "causes"
"""The lines that a sentence can wait in. Each re-check has one too; each audit has one, and another for its causes."""
RECHECK_LINES = "recheck-"


class QueueItem(models.Model):
    """A sentence waiting for a label, a ruling, a verdict or its causes. The lowest rank is served first."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    line = models.CharField(max_length=32, default=LABEL_LINE)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField()
    rank = models.IntegerField(default=0)
    strategy = models.CharField(max_length=16, choices=Strategy, default=Strategy.DIRECT)
    model = models.ForeignKey("annotator.TrainedModel", models.CASCADE, null=True, db_index=False)
    suggestion = models.CharField(max_length=8, choices=LabelValue, blank=True)

    is_deferred = models.BooleanField(default=False)  # Put off with "later".
    is_repeat = models.BooleanField(default=False)  # Labelled already, and waiting for another person.
    # In a re-check: not for anyone who has labelled it.
    is_for_others = models.BooleanField(default=False, db_default=False)
    is_stale = models.BooleanField(default=False)  # Leased, but no longer among the best picks.

    holder = models.ForeignKey("annotator.User", models.SET_NULL, null=True, db_index=False)
    screen = models.CharField(max_length=32, blank=True, default="")  # Which of the holder's windows has it.
    leased_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    card = models.JSONField(null=True)  # What the screen shows: built once when leased, read many times.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["digest", "project"], condition=Q(line=LABEL_LINE), name="text_queued_once"
            ),
            models.UniqueConstraint(fields=["project", "line", "sentence"], name="in_line_once"),
        ]
        # A line grows long when second labels are asked for after many first ones.
        indexes = [
            models.Index(fields=["project", "line", "rank", "id"]),
            models.Index(fields=["holder", "project", "line"]),
        ]


class Served(models.Model):
    """A sentence that has been leased to a person. An annotator may answer, and so read, no other."""

    user = models.ForeignKey("annotator.User", models.CASCADE, db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False)
    is_check = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "user"], name="served_once")]
