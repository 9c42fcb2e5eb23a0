"""Answers for requests that the server cannot take just now. None of them needs the database."""

import logging
import math

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from lexicon.jobs.failures import DISK_FULL, is_disk_full

logger = logging.getLogger(__name__)

OUTAGE_RETRY_SECONDS = 5


def try_later(request: HttpRequest, reason: str, status: int, seconds: float) -> HttpResponse:
    """In the form that the sender shows: JSON for the API, text for htmx, and otherwise a page."""
    headers = {"Retry-After": str(math.ceil(seconds))}
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status, headers=headers)
    if "HX-Request" in request.headers:
        return HttpResponse(reason, "text/plain; charset=utf-8", status, headers=headers)
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status, headers=headers)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = settings.AXES_COOLOFF_TIME.total_seconds()
    reason = f"Too many wrong passwords for this account. Try again in {seconds / 60:.0f} minutes."
    return try_later(request, reason, 429, seconds)


class OutagesInWords(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_disk_full(error):
            reason, status = DISK_FULL, 507
        elif isinstance(error, OperationalError | InterfaceError):
            reason, status = "The database did not answer. Try again: an answer sent twice counts once.", 503
        else:
            return None
        logger.warning("A request failed: %s", " ".join(str(error).split()))
        return try_later(request, reason, status, OUTAGE_RETRY_SECONDS)
