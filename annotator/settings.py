"""Django settings. Everything that an operator changes is a YOUIN_* environment variable."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from annotator.runtime import database
from annotator.runtime.startup import SECRET_FILE, data_dir
from extractor.errors import InputError

DATA_DIR = data_dir()
PACKAGE_DIR = Path(__file__).parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DEBUG = False

# YOUIN_SECRET_KEY signs sessions and reset links. It is generated in the data folder unless given, and web
# machines that do not share that folder must be given the same one.
_secret = DATA_DIR / SECRET_FILE
SECRET_KEY = os.environ.get("YOUIN_SECRET_KEY") or (_secret.read_text() if _secret.exists() else "")
if 0 < len(os.environ.get("YOUIN_SECRET_KEY", "")) < 50:
    raise InputError("YOUIN_SECRET_KEY is too short. Give it at least 50 random characters.")

# YOUIN_BASE_URL is the address that people use. YOUIN_ALLOWED_HOSTS adds other names for this server.
BASE_URL = os.environ.get("YOUIN_BASE_URL", "").rstrip("/")
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, *os.environ.get("YOUIN_ALLOWED_HOSTS", "").replace(",", " ").split()]
if BASE_URL:
    ALLOWED_HOSTS.append(urlsplit(BASE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [BASE_URL]
if BASE_URL.startswith("https://"):  # `youin web` then takes every request to be secure.
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 0 if os.environ.get("YOUIN_HSTS") == "0" else 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Single sign-on is on when YOUIN_OIDC_ISSUER names an OpenID Connect provider. Register BASE_URL/sso/return/
# with it, and give what it issues as YOUIN_OIDC_CLIENT_ID and YOUIN_OIDC_CLIENT_SECRET.
OIDC_ISSUER = os.environ.get("YOUIN_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("YOUIN_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("YOUIN_OIDC_CLIENT_SECRET", "")
if len({bool(OIDC_ISSUER), bool(OIDC_CLIENT_ID), bool(OIDC_CLIENT_SECRET)}) > 1:
    raise InputError(
        "Set all of YOUIN_OIDC_ISSUER, YOUIN_OIDC_CLIENT_ID and YOUIN_OIDC_CLIENT_SECRET, or none."
    )
_issuer = urlsplit(OIDC_ISSUER)
if OIDC_ISSUER and _issuer.scheme != "https" and _issuer.hostname not in LOOPBACK_HOSTS:
    raise InputError("YOUIN_OIDC_ISSUER must start with https://.")

# YOUIN_ENCODER_DIR is the folder of a Hugging Face encoder. With the extra of that name, owners can train on it.
_encoder = os.environ.get("YOUIN_ENCODER_DIR")
ENCODER_DIR = Path(_encoder).expanduser().resolve() if _encoder else None

INSTALLED_APPS = [
    "annotator",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.web.middleware.confidential",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "annotator.web.sent_forms.ActOnce",
    "annotator.web.middleware.back_from_actions",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "annotator.web.middleware.SignInRequired",
    "annotator.web.middleware.local_time",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotator.templatetags.youin",
                "annotator.templatetags.causes",
                "annotator.templatetags.drivers",
            ],
        },
    }
]

DATABASES = {"default": database.configuration(os.environ.get("YOUIN_DATABASE_URL", ""), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "annotator.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
# Messages can name a company or a file, which must not travel in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

LANGUAGE_CODE = "ja"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE_DIR / "locale"]  # Also the home of the library's messages.
TIME_ZONE = "Asia/Tokyo"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # So that no collectstatic step is needed.
# Uploads, models and gold sets. Every machine of an installation must see the same folder.
CACHE_DIR = DATA_DIR / "cache"
MEDIA_ROOT = Path(os.environ.get("YOUIN_FILES_DIR") or DATA_DIR / "files")
STORAGES = {
    "default": {"BACKEND": "annotator.runtime.storage.SyncedStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # The preview has six fields for each sheet of each file.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.TokenAuthentication",
        "annotator.api.authentication.PageAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "annotator.api.parsers.BoundedJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "annotator.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Youin",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_NO_READ_ONLY_REQUIRED": True,  # Some fields go only to some roles.
    "POSTPROCESSING_HOOKS": [],  # Choices are listed where they are used, not as named components.
}

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL := os.environ.get("YOUIN_BROKER_URL", ""):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "broker"),
        "data_folder_out": str(DATA_DIR / "broker"),
        "polling_interval": 0.1,
    }
# The job table is the truth, so Celery keeps no results and retries nothing.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# YOUIN_LOG_DETAILS=1 logs the messages of errors and libraries too. They can quote confidential text.
_formatter = "plain" if os.environ.get("YOUIN_LOG_DETAILS") == "1" else "without_text"
LOGGING_CONFIG = "annotator.runtime.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "without_text": {"()": "annotator.runtime.logs.WithoutText"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _formatter}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
