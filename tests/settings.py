"""The site's settings, in a throwaway home."""

import atexit
import os
import shutil
import tempfile

os.environ["SITUATE_HOME"] = tempfile.mkdtemp(prefix="situate-test-")
atexit.register(shutil.rmtree, os.environ["SITUATE_HOME"], ignore_errors=True)

from webapp.settings import *  # noqa: F403
from webapp.settings import DATABASES, HOME

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in production: threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
