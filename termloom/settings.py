from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

import environ

from curation.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from termloom import job_kinds
from termloom.environment import public_address, whole_number
from termloom.home import data_folder, stored_secret
from termloom.server import logs

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

TERMLOOM_HOME = data_folder()
TERMLOOM_JOB_KINDS = job_kinds.JOB_KINDS
TERMLOOM_CHORES = job_kinds.CHORES
TERMLOOM_CELERY_APP = "termloom.celery.app"
TERMLOOM_MAX_UPLOAD_BYTES = whole_number("TERMLOOM_MAX_UPLOAD_MB", 20 * 1024, least=1) * 2**20
TERMLOOM_REQUESTS_PER_MINUTE = whole_number("TERMLOOM_REQUESTS_PER_MINUTE", 6000)

SECRET_KEY = env("SECRET_KEY", default="") or stored_secret(TERMLOOM_HOME)
DEBUG = False
TERMLOOM_URL, _public_host = public_address()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _public_host, *env.list("ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [TERMLOOM_URL] if TERMLOOM_URL else []

# Server mode: a proxy ends HTTPS, and says in its headers who is asking and how.
TERMLOOM_BEHIND_PROXY = TERMLOOM_URL.startswith("https:")
if TERMLOOM_BEHIND_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = TERMLOOM_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
    # Under the year that browsers' preload lists ask for, so nobody else can enter the domain in them.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "lexicon",
    "curation",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "termloom.server.logs.log_requests",
    "csp.middleware.CSPMiddleware",
    "termloom.server.rate_limit.RateLimit",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "termloom.server.refusals.OutagesInWords",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "termloom.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "lexicon.views.context.project_context",
            ],
            "builtins": ["lexicon.templatetags.terms", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
FORM_RENDERER = "lexicon.views.forms.FormRenderer"

if env("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": TERMLOOM_HOME / "termloom.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A deferred transaction that later writes fails at once when another writer is active; an immediate one waits.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
    }
else:
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10} | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env("REDIS_URL", default="")
TERMLOOM_BROKER_FILE = TERMLOOM_HOME / "broker.sqlite3"
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{quote(str(TERMLOOM_BROKER_FILE))}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
if REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5, "socket_keepalive": True}
CELERY_TASK_IGNORE_RESULT = True
# The job table is the truth, and lost messages are sent again from it, so they are acknowledged early.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# KiB. A child is replaced after the job that passes it, which takes seconds, so it lies above what a shard needs.
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 1_500_000
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60

AUTH_USER_MODEL = "lexicon.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By account and address together, so that one person's typing locks out neither the office nor, from afar, a colleague.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "termloom.server.rate_limit.client_address"
AXES_LOCKOUT_CALLABLE = "termloom.server.refusals.locked_out"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

FILE_UPLOAD_HANDLERS = ["lexicon.views.uploads.ClosingUploadHandler"]
FILE_UPLOAD_TEMP_DIR = TERMLOOM_HOME / "tmp"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a bulk decision names each member
DATA_UPLOAD_MAX_NUMBER_FILES = 5_000

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = logs.configuration(as_json=env("TERMLOOM_LOG_FORMAT", default="text") == "json")
