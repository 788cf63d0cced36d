from django.db import models
from django.utils.translation import gettext as _

from annotator.models.base import Record
from annotator.models.corpus import Sentence


class Extraction(Record):
    """One model's pass over the imports. It counts once finished, and the newest then takes in each new import."""

    model = models.ForeignKey("annotator.TrainedModel", models.RESTRICT)
    threshold = models.FloatField()
    clues = models.JSONField(null=True)  # The clue filter's list, or null when that was off.
    short_filter = models.BooleanField()
    full_model = models.BooleanField(default=False)  # Whether the fast path was declined.
    passes = models.JSONField(default=list)  # For each job that scored text: how much, and `Scorer.report`.
    import_ids = models.JSONField(default=list)  # Those that it has scored whole.
    is_finished = models.BooleanField(default=False)
    has_erasures = models.BooleanField(default=False)  # It is no longer whole, so no new audit may sample it.
    # Null is the one that ships.
    cause_model = models.ForeignKey("annotator.TrainedModel", models.RESTRICT, null=True, related_name="+")
    cause_import_ids = models.JSONField(default=list)  # Those whose causes it has found.

    sentence_count = models.BigIntegerField(default=0)
    filtered_count = models.BigIntegerField(default=0)
    extracted_count = models.BigIntegerField(default=0)

    @property
    def has_causes(self) -> bool:
        return set(self.import_ids) <= set(self.cause_import_ids)

    @property
    def title(self) -> str:
        """With all that can tell it from another extraction of the same model."""
        parts = [
            _("Extraction %(id)s") % {"id": self.pk},
            f"#{self.model.number} {self.model.method}",
            _("Threshold %(value).2f") % {"value": self.threshold},
        ]
        if self.clues is not None:
            parts.append(_("Clue filter"))
        if self.short_filter:
            parts.append(_("Short-sentence filter"))
        if self.full_model:
            parts.append(_("No fast path"))
        return " · ".join(parts)


class ExtractedSentence(models.Model):
    # Unchecked by the database: on PostgreSQL each check would lock, and so rewrite, a page of sentences.
    extraction = models.ForeignKey(Extraction, models.CASCADE, db_constraint=False, db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_constraint=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["extraction", "sentence"], name="extracted_once")]


class ScoreShard(models.Model):
    """Every score of a run of whole documents, packed: 13 bytes a sentence instead of a row."""

    extraction = models.ForeignKey(Extraction, models.CASCADE)
    import_id = models.BigIntegerField()
    first_id = models.BigIntegerField()
    last_id = models.BigIntegerField()
    sentence_ids = models.BinaryField()  # Little-endian int64.
    scores = models.BinaryField()  # Little-endian float16 pairs: p_factor, p_related.
    flags = models.BinaryField()  # One byte each: the sum of PASSED and EXTRACTED, where they hold.

    PASSED, EXTRACTED = 1, 2
