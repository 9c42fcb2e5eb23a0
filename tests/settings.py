"""The real settings, on a data folder and a database that belong to this test process alone."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

os.environ["TERMLOOM_HOME"] = tempfile.mkdtemp(prefix="termloom-test-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Without stored bytecode, every process that a test starts would compile the product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ.pop("PYTHONWARNDEFAULTENCODING", None)  # those processes would print their libraries' warnings
gc.set_threshold(50_000, 20, 100)
atexit.register(shutil.rmtree, os.environ["TERMLOOM_HOME"], ignore_errors=True)

from termloom.settings import *  # noqa: E402, F403
from termloom.settings import DATABASES, TERMLOOM_HOME  # noqa: E402

# A file, not memory, so that threads and worker processes see it.
_is_sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {
    "NAME": str(TERMLOOM_HOME / "test.sqlite3") if _is_sqlite else f"termloom_{os.getpid()}",
    "MIGRATE": False,  # as in a new installation; the tests of backups replay migrations
}
if _is_sqlite:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
WHITENOISE_AUTOREFRESH = True  # or every new client would list all the static files
TERMLOOM_REQUESTS_PER_MINUTE = 0  # every test client has the same address
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
