from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record
from annotator.models.corpus import Sentence
from annotator.models.labels import Answer


class Audit(Record):
    """A random sample of a frozen extraction, for reviewers to judge blind."""

    class Kind(models.TextChoices):
        PRECISION = "precision", _("Precision sample")

    kind = models.CharField(max_length=16, choices=Kind)
    extraction = models.ForeignKey("annotator.Extraction", models.RESTRICT)
    seed = models.PositiveIntegerField()
    population = models.BigIntegerField()
    size = models.PositiveIntegerField()
    is_withdrawn = models.BooleanField(default=False)


class AuditItem(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="items", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField(db_index=True)  # Keeps the same text out of the queue and of training.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "sentence"], name="drawn_once")]


class Verdict(Answer):
    """A reviewer's answer in an audit. It is not a label, and is never trained on."""

    item = models.ForeignKey(AuditItem, models.CASCADE)

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["item"], condition=Q(is_current=True), name="one_current_verdict"
            ),
        ]
