from django.db import models

from annotator.models.base import Record
from annotator.models.corpus import Sentence
from annotator.models.labels import Label, LabelValue
from annotator.models.queue import RECHECK_LINES


class Exclusion(Record):
    """While it stands, a person's labels and confirmed causes are set aside. `user` is the owner who made it."""

    person = models.ForeignKey("annotator.User", models.CASCADE, related_name="+")
    since = models.DateTimeField(null=True)  # Null is all of them.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "project"], name="excluded_once")]

    def covers(self, answer: Record) -> bool:
        return answer.user_id == self.person_id and (self.since is None or answer.created_at >= self.since)


class Recheck(Record):
    """A named batch of sentences to be labelled again, blind."""

    name = models.CharField(max_length=100)
    by_others = models.BooleanField(default=False)  # Nobody is served a sentence that they have labelled.
    closed_at = models.DateTimeField(null=True)

    @property
    def line(self) -> str:
        return f"{RECHECK_LINES}{self.pk}"


class RecheckItem(models.Model):
    recheck = models.ForeignKey(Recheck, models.CASCADE, db_index=False, related_name="items")
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    # What people had decided, if anything.
    before = models.CharField(max_length=8, choices=LabelValue, blank=True)
    label = models.ForeignKey(Label, models.SET_NULL, null=True, related_name="+")  # The new one.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recheck", "sentence"], name="rechecked_once")]
