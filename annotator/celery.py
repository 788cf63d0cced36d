"""The Celery application."""

from celery import Celery

app = Celery("youin", include=["annotator.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
