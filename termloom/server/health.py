"""Whether the parts that the server relies on are working. It needs no sign-in, so it gives no details."""

import logging
import shutil
from collections.abc import Callable

from django.conf import settings
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from lexicon.jobs.liveness import worker_is_alive
from lexicon.models import Project
from termloom.celery import app

logger = logging.getLogger(__name__)

LEAST_FREE_BYTES = 50 * 2**20


def _database() -> bool:
    Project.objects.exists()
    return True


def _broker() -> bool:
    with app.connection_for_write() as broker:
        return broker.ensure_connection(max_retries=0).connected


def _disk() -> bool:
    return shutil.disk_usage(settings.TERMLOOM_HOME).free >= LEAST_FREE_BYTES


PROBES = {"database": _database, "broker": _broker, "worker": worker_is_alive, "disk": _disk}


def _state(name: str, probe: Callable[[], bool]) -> str:
    try:
        return "ok" if probe() else "failing"
    except Exception as error:
        logger.warning("The %s check failed: %s", name, " ".join(str(error).split()))
        return "failing"


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """All the parts, or those named by `only`."""
    names = dict.fromkeys(request.GET.getlist("only") or PROBES)
    if not names.keys() <= PROBES.keys():
        raise Http404
    states = {name: _state(name, PROBES[name]) for name in names}
    is_well = "failing" not in states.values()
    return JsonResponse({"status": "ok" if is_well else "failing", **states}, status=200 if is_well else 503)
