from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import pgettext_lazy

from annotator.models.corpus import Document, Sentence
from annotator.models.extractions import Extraction
from annotator.models.imports import Import
from annotator.models.labels import Answer, ImportableQuerySet, PersonalAnswer
from annotator.models.learning import TrainedModel


class Direction(models.TextChoices):
    UP = "up", pgettext_lazy("direction", "Helped")
    DOWN = "down", pgettext_lazy("direction", "Hurt")


class Driver(models.TextChoices):
    DEMAND = "demand", pgettext_lazy("driver", "Demand")
    PRODUCT = "product", pgettext_lazy("driver", "Products")
    INITIATIVE = "initiative", pgettext_lazy("driver", "Sales initiatives")
    PRICE = "price", pgettext_lazy("driver", "Selling prices")
    INPUT = "input", pgettext_lazy("driver", "Materials and energy")
    FX = "fx", pgettext_lazy("driver", "Exchange rates")
    LABOUR = "labour", pgettext_lazy("driver", "Labour")
    COST = "cost", pgettext_lazy("driver", "Costs and efficiency")
    SUPPLY = "supply", pgettext_lazy("driver", "Supply")
    COMPETITION = "competition", pgettext_lazy("driver", "Competition")
    WEATHER = "weather", pgettext_lazy("driver", "Weather")
    PANDEMIC = "pandemic", pgettext_lazy("driver", "Pandemic")
    POLICY = "policy", pgettext_lazy("driver", "Policy")
    ACQUISITION = "acquisition", pgettext_lazy("driver", "Acquisitions")
    TIMING = "timing", pgettext_lazy("driver", "Timing")
    NON_OPERATING = "non-operating", pgettext_lazy("driver", "Non-operating items")
    SALES = "sales", pgettext_lazy("driver", "Total sales")


_UNCHECKED: dict[str, Any] = {
    "db_constraint": False,
    "related_name": "+",
}  # Written by the million, as sentences are.


class FoundCause(models.Model):
    """A cause as a model found it. A sentence in which it found none has one row, with a blank driver."""

    # Null where the sentence was read by itself, because a person made it a factor or it waits to be confirmed.
    extraction = models.ForeignKey(Extraction, models.CASCADE, null=True, db_index=False, **_UNCHECKED)
    # Null is the one that ships.
    model = models.ForeignKey(TrainedModel, models.DO_NOTHING, null=True, db_index=False, **_UNCHECKED)
    sentence = models.ForeignKey(Sentence, models.CASCADE, **_UNCHECKED)
    # So that counting companies reads no sentence.
    document = models.ForeignKey(Document, models.DO_NOTHING, db_index=False, **_UNCHECKED)
    start = models.IntegerField()
    end = models.IntegerField()
    direction = models.CharField(max_length=4, choices=Direction, blank=True)
    driver = models.CharField(max_length=16, choices=Driver, blank=True)
    confidence = models.FloatField()

    class Meta:
        indexes = [
            models.Index(
                fields=["extraction", "driver", "direction", "document", "sentence"], name="causes_by_driver"
            )
        ]


class Confirmation(PersonalAnswer):
    """All the causes of a sentence, as a person gave them. Its value is "factor", or blank for an undo."""

    class Authority(models.IntegerChoices):
        IMPORTED = 0
        ANNOTATOR = 1
        REVIEWER = 2

    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField()
    causes = models.JSONField(default=list)  # As `Cause.as_row`. Empty: there is no phrase to point to.
    authority = models.PositiveSmallIntegerField(choices=Authority)  # Its author's, at the time.
    imported_in = models.ForeignKey(Import, models.CASCADE, null=True)

    objects = ImportableQuerySet.as_manager()

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["sentence", "user"], condition=Q(is_current=True), name="one_current_confirmation"
            ),
        ]
        indexes = [models.Index(fields=["digest", "project"]), models.Index(fields=["project", "id"])]
