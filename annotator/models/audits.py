from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record
from annotator.models.corpus import Sentence
from annotator.models.extractions import Extraction
from annotator.models.labels import Answer
from annotator.models.projects import Project
from annotator.models.queue import CAUSE_LINE


class Audit(Record):
    """A random sample of one or two frozen extractions, for reviewers to judge blind."""

    class Kind(models.TextChoices):
        PRECISION = "precision", _("Precision sample")
        COMPANIES = "companies", _("Recall by company")
        STRATIFIED = "stratified", _("Stratified sample")

    kind = models.CharField(max_length=16, choices=Kind)
    extraction = models.ForeignKey(Extraction, models.RESTRICT)
    rival = models.ForeignKey(Extraction, models.RESTRICT, null=True, related_name="rival_audits")
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    design = models.JSONField()  # As in `extractor.audits.Plan`.

    finished_at = models.DateTimeField(null=True)
    final_report = models.JSONField(null=True)
    is_released = models.BooleanField(default=False)  # Its verdicts have become labels.
    is_withdrawn = models.BooleanField(default=False)  # By an erasure, or because it was discarded.
    is_discarded = models.BooleanField(default=False)
    judges_causes = models.BooleanField(default=False)

    @property
    def line(self) -> str:
        return f"audit-{self.pk}"

    @property
    def cause_line(self) -> str:
        return f"{self.line}-{CAUSE_LINE}"

    @staticmethod
    def id_in(line: str) -> int:
        return int(line.split("-")[1])

    @property
    def extractions(self) -> list[Extraction]:
        return [self.extraction, self.rival] if self.rival else [self.extraction]

    @property
    def is_open(self) -> bool:
        return not (self.finished_at or self.is_withdrawn)


class AuditItemQuerySet(models.QuerySet["AuditItem"]):
    def reserved(self, project: Project) -> Self:
        """Those whose text stays out of the queue and of training. Once an audit has ended, only the judged."""
        is_judged = Exists(Verdict.objects.filter(item=OuterRef("pk"), is_current=True))
        held = self.filter(audit__project=project, audit__is_withdrawn=False, audit__is_released=False)
        return held.filter(Q(audit__finished_at=None) | Q(is_judged))


class AuditItem(models.Model):
    """Ids rise in the order of review. The lists have a value for each of the audit's extractions."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="items", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField(db_index=True)
    group = models.BigIntegerField()
    extracted = models.JSONField()
    counts_for = models.JSONField()
    was_trained_on = models.BooleanField()  # By either model.
    was_labelled = models.BooleanField()  # Before the draw. That label may still be trained on.
    # Both are null unless its causes are judged.
    causes = models.JSONField(null=True)  # The models', as they then stood.
    causes_were_trained_on = models.BooleanField(null=True)

    objects = AuditItemQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "sentence"], name="drawn_once")]

    @property
    def is_audited(self) -> list[bool]:
        """Whether it counts in the precision of each extraction."""
        return [all(both) for both in zip(self.extracted, self.counts_for, strict=True)]


class Verdict(Answer):
    """A reviewer's answer in an audit. It is not a label, and is not trained on unless it is released."""

    item = models.ForeignKey(AuditItem, models.CASCADE)

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["item"], condition=Q(is_current=True), name="one_current_verdict"
            ),
        ]


class CauseVerdict(Answer):
    """A factor's causes, as an audit's reviewer corrected them. Its value is "factor", or blank for an undo."""

    item = models.ForeignKey(AuditItem, models.CASCADE)
    causes = models.JSONField(default=list)

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["item"], condition=Q(is_current=True), name="one_current_cause_verdict"
            ),
        ]
