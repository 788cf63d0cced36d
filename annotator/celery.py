"""The Celery application."""

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["filesystem"] = "annotator.runtime.broker:Transport"
app = Celery("youin", include=["annotator.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
