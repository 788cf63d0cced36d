from django.db import models

from annotator.models.base import Record
from annotator.models.corpus import Company
from annotator.models.imports import Import


class Erasure(Record):
    """An erasure that is not finished. A worker tries again for as long as this row exists."""

    source = models.OneToOneField(Import, models.CASCADE, null=True, related_name="+")
    company = models.OneToOneField(Company, models.SET_NULL, null=True)
    subject = models.CharField(max_length=255)
    import_ids = models.JSONField(default=list)  # Those that it takes text from.
    # Text that shares an import with text that stays is moved here, out of sight, until it is deleted.
    bin = models.OneToOneField(Import, models.CASCADE, related_name="+")
    keeps_models = models.BooleanField(default=False)
    impact = models.JSONField(default=dict)  # For the log.
