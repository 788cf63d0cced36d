from django.db import models

from annotator.models.base import Record
from annotator.models.corpus import Sentence
from annotator.models.labels import LabelValue


class PracticeSentence(Record):
    """A ruled sentence that newcomers practise on. Its right answer is whatever its ruling is now."""

    sentence = models.OneToOneField(Sentence, models.CASCADE)
    reason = models.TextField(max_length=2000)
    explains = models.CharField(max_length=8, choices=LabelValue)  # The ruling when the reason was written.


class PracticeRound(Record):
    """One person's pass through some practice sentences. It holds no text, so an erasure need not touch it."""

    number = models.PositiveIntegerField(default=1)  # Among this person's.
    # For each place in the round, the keys of the sentences that may fill it. The first that still can, does.
    places = models.JSONField(default=list)
    answers = models.JSONField(default=dict)  # The label given, by key.
    right = models.PositiveSmallIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user", "number"], name="numbered_rounds")]

    @property
    def total(self) -> int:
        return len(self.places)

    def place_of(self, key: str) -> int:
        """From 1."""
        return next(place for place, keys in enumerate(self.places, 1) if key in keys)

    def reaches(self, pass_mark: int) -> bool:
        return 100 * self.right >= pass_mark * self.total
