"""The product's settings, with a throwaway data folder and no broker."""

from annotator.settings import *  # noqa: F403

SECRET_KEY = "only-for-tests"
LOGGING_CONFIG = "logging.config.dictConfig"  # Leave warnings and the errors of threads to pytest.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = {}
if DATABASES["default"]["ENGINE"] == "annotator.db.sqlite":  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405  (pytest-django knows only Django's own backend.)
MIDDLEWARE = [*MIDDLEWARE, "tests.replies.as_documented"]  # noqa: F405
