"""Settings come from the environment; docs/deployment.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.utils.csp import CSP

from webapp import home

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package, and a checkout beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = home.prepare(Path(env.str("SITUATE_HOME", "") or platformdirs.user_data_path("situate")))
MEDIA_ROOT = HOME / "files"

DEBUG = False
SECRET_KEY = home.secret_key(HOME)
ROOT_URLCONF = "webapp.urls"
TIME_ZONE = env.str("SITUATE_TIME_ZONE", "UTC")
USE_I18N = False

INSTALLED_APPS = [
    "annotation",
    "webapp.accounts",
    "webapp.events",
    "webapp.jobs",
    "webapp.operations",
    "webapp.places",
    "webapp.projects",
    "webapp.training",
    "webapp.user_geolocation",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "webapp.middleware.refusals",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.middleware.ExpectedFailures",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "annotation.templatetags.situate",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotation.access.current_project",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"  # so that templates/django/forms/ count

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that nobody has to run collectstatic

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL") | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "situate.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA cache_size=-32000",
            },
        }
    }

BROKER_URL = env.str("CELERY_BROKER_URL", "") or f"sqlite:///{HOME / 'broker.sqlite3'}"
# How long a worker may be silent before its job goes to another.
JOB_TIMEOUT = timedelta(seconds=env.float("SITUATE_JOB_TIMEOUT", 45))
# Jobs are stored under these names, so a name never changes. Only a worker imports the handlers.
JOBS = {
    "add_places": "webapp.places.gazetteer.import_upload",
    "erase": "webapp.erasure.work.erase",
    "extract": "webapp.events.runs.share_out",
    "extract_finish": "webapp.events.runs.finish",
    "extract_part": "webapp.events.runs.extract_part",
    "fill_sample": "webapp.projects.sample.fill",
    "import_corpus": "webapp.importing.work.corpus",
    "import_documents": "webapp.importing.work.documents",
    "import_entities": "webapp.user_geolocation.import_jobs.entities",
    "import_labels": "webapp.importing.work.labels",
    "import_points": "webapp.events.nearby.read_upload",
    "import_posts": "webapp.user_geolocation.import_jobs.posts",
    "import_wnut": "webapp.user_geolocation.import_jobs.wnut",
    "link": "webapp.training.linker.asking.link_sentences",
    "locate": "webapp.user_geolocation.locating.locate_job",
    "prepare": "webapp.suggestions.preparing.prepare",
    "preview_type": "webapp.events.codebook.find_matches",
    "reveal": "webapp.user_geolocation.locating.reveal_job",
    "run_experiment": "webapp.training.linker.experiments.study_job",
    "score": "webapp.training.linker.rescoring.scoring_job",
    "store_sentence": "webapp.events.labelling.store_sentence",
    "study_entities": "webapp.user_geolocation.study.tag",
    "study_entities_finish": "webapp.user_geolocation.study.measure",
    "study_entities_part": "webapp.user_geolocation.tagging.tag_part",
    "train": "webapp.training.runs.training_job",
    "try_sentence": "webapp.training.linker.asking.try_sentence",
}
# Quick functions without arguments that each worker calls every second or two.
CHORES = [
    "webapp.events.runs.forget_old_runs",
    "webapp.jobs.recovery.retry_abandoned_jobs",
    "webapp.jobs.recovery.resend_lost_jobs",
    "webapp.jobs.recovery.forget_quick_jobs",
    "webapp.suggestions.window.keep_ahead",
    "webapp.training.linker.retraining.retrain_when_due",
]

# What each app that trains models supplies; see webapp/training/purposes.py.
MODEL_PURPOSES = [
    "webapp.training.linker.purpose.Linking",
    "webapp.user_geolocation.locator_purpose.Locating",
    "webapp.user_geolocation.tagger_purpose.Tagging",
]

MAX_UPLOAD_BYTES = env.int("SITUATE_MAX_UPLOAD_MB", 4096) * 2**20

# Street tiles are fetched only for someone who ticks the box on a map. An empty address removes the box.
TILE_URL = env.str("SITUATE_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
TILE_CREDIT = env.str("SITUATE_TILE_CREDIT", "© OpenStreetMap contributors")

SITE_URL = env.str("SITUATE_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
CSRF_FAILURE_VIEW = "webapp.errors.stale_form"
BEHIND_TLS_PROXY = SITE_URL.startswith("https://")
if BEHIND_TLS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# No inline script or style, and no other host. A view that needs more, such as a map, sets its own header.
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "form-action": [CSP.SELF],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}
# Cookies ignore ports, and researchers run other Django sites on 127.0.0.1.
SESSION_COOKIE_NAME = "situate_session"
CSRF_COOKIE_NAME = "situate_csrf"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "webapp.accounts.views.client_address"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "webapp.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["webapp.api.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "webapp.api.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Situate",
    "DESCRIPTION": "Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"GoldUseEnum": "annotation.models.GoldItem.Use"},
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Its warnings quote addresses, and those of one-time links are secrets.
    "loggers": {"django.request": {"level": "ERROR"}},
}
