"""Django's settings, from the environment that `startup.configure` or an administrator has set."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfoNotFoundError

import dj_database_url
from tzlocal import get_localzone_name

from secondreader.errors import UserError
from secondreader.web import folder

HERE = Path(__file__).parent
DATA = folder.chosen()
PUBLIC_URL = os.environ.get("SECONDREADER_URL", "").rstrip("/")
LOOPBACK_ONLY = not PUBLIC_URL and not os.environ.get("SECONDREADER_EXPOSED")
DEMO = bool(os.environ.get("SECONDREADER_DEMO"))

# Tests and Django's own commands run without a data folder, and sign nothing that must last.
SECRET_KEY = folder.secret_key(DATA) or secrets.token_urlsafe(50)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
elif not LOOPBACK_ONLY:
    ALLOWED_HOSTS = ["*"]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "secondreader.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        # Readers never wait, a commit is on the disk, and what is deleted is overwritten.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASES = {"default": SQLITE}
if (database_url := os.environ.get("DATABASE_URL")) and not DEMO:
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise UserError("DATABASE_URL must begin with postgres://. Unset it to use SQLite.")
    try:
        postgres = dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)
    except ValueError:
        raise UserError("DATABASE_URL cannot be read. Percent-encode its password.") from None
    DATABASES["default"] = dict(postgres)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "secondreader.web.accounts",
    "secondreader.web.courses",
    "secondreader.web.drafts",
    "secondreader.web.marking",
    "django_tasks",
    "django_tasks_db",
]
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "secondreader.web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "secondreader.web.middleware.users_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "secondreader.web.middleware.limit_size",
    "django.middleware.csrf.CsrfViewMiddleware",
    "secondreader.web.middleware.LoginRequired",
    "secondreader.web.middleware.ExplainUserErrors",
]
ROOT_URLCONF = "secondreader.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [HERE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {"environment": "secondreader.web.templating.environment"},
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"

# Served from where they lie in the package, so that there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [HERE / "static", ("reports", HERE.parent / "reports" / "static")]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 12 * 3600
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # school computers are shared
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "secondreader.web.errors.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20  # a form's text; files have limits of their own

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("sv", "Svenska")]
try:
    TIME_ZONE = get_localzone_name() or "UTC"
except ZoneInfoNotFoundError:
    raise UserError("The time zone is unclear. Set TZ to one such as Europe/Stockholm.") from None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # a refusal's address may hold a token
        "waitress.queue": {"level": "ERROR"},
    },
}
