"""Clearing away what expired sessions and killed processes leave behind."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from lexicon.models import WorkerHeartbeat

ABANDONED_AFTER = timedelta(days=1)


def _is_abandoned(path: Path) -> bool:
    try:
        last_change = max(each.lstat().st_mtime for each in (path, *path.rglob("*")))
    except FileNotFoundError:
        return False  # its owner has just cleared up
    return last_change < time.time() - ABANDONED_AFTER.total_seconds()


def clear_leftovers() -> None:
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    WorkerHeartbeat.objects.filter(seen_at__lt=timezone.now() - ABANDONED_AFTER).delete()
    home = settings.TERMLOOM_HOME
    for path in filter(_is_abandoned, [*home.glob("tmp/tmp*"), *home.glob("projects/*/resources/*/*.part")]):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(PermissionError):  # still open, on Windows
                path.unlink(missing_ok=True)
