from django.db import models

from annotator.models.corpus import Sentence


class FeedbackRead(models.Model):
    """How far a person has read the replies and rulings on a sentence."""

    user = models.ForeignKey("annotator.User", models.CASCADE, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False)
    through = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "user"], name="feedback_read_once")]
