"""The product's settings, and the places where its processes wait to be killed."""

from annotator.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "tests.crashes.pauses.Pauses"]  # noqa: F405
