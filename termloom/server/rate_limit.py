"""A limit on the rate of requests: for each person who is signed in, and for each address otherwise.

It is kept in the memory of each web process, so a refusal costs no query and works while the database is down.
"""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from termloom.server.refusals import try_later

REMEMBERED = 20_000
# What a request counts for. A stranger's form is a sign-in, and checking a password is slow by design.
STRANGER_COST, STRANGER_FORM_COST = 5, 50


def _remember(recent: OrderedDict[Any, Any], key: object, value: object) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > REMEMBERED:
        recent.popitem(last=False)


def client_address(request: HttpRequest) -> str | None:
    """Behind a proxy, waitress has already put the forwarded address here."""
    return request.META.get("REMOTE_ADDR")


def _credential(request: HttpRequest) -> bytes | None:
    given = request.META.get("HTTP_AUTHORIZATION"), request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    return hashlib.sha256(ascii(given).encode()).digest() if any(given) else None


class RateLimit:
    """Middleware. A cookie or token counts as its owner's only once it has worked, so making them up gains nothing."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.owners: OrderedDict[bytes, str] = OrderedDict()
        self.paid_until: OrderedDict[str, float] = OrderedDict()
        self.lock = threading.Lock()

    def _charge(self, client: str, cost: int) -> float:
        """Seconds to wait, or 0. A client may run up to a minute ahead of the steady rate."""
        if not settings.TERMLOOM_REQUESTS_PER_MINUTE:
            return 0
        with self.lock:
            now, seconds = time.monotonic(), min(60, cost * 60 / settings.TERMLOOM_REQUESTS_PER_MINUTE)
            ahead = max(self.paid_until.get(client, now) - now, 0) + seconds
            if ahead > 60:
                return ahead - 60
            _remember(self.paid_until, client, now + ahead)
        return 0

    def __call__(self, request: HttpRequest) -> HttpResponse:
        credential = _credential(request)
        owner = self.owners.get(credential) if credential else None
        client = vars(request)["client"] = owner or f"address {client_address(request)}"
        is_form = request.method == "POST" and not request.path_info.startswith(("/api/", "/approve/", "/p/"))
        if wait := self._charge(client, 1 if owner else STRANGER_FORM_COST if is_form else STRANGER_COST):
            return try_later(request, "Too many requests. Wait a moment, then try again.", 429, wait)
        response = self.get_response(request)
        if credential and (user_id := _signed_in(request)):
            vars(request)["client"] = f"user {user_id}"
            with self.lock:
                _remember(self.owners, credential, f"user {user_id}")
        return response


def _signed_in(request: HttpRequest) -> int | None:
    """Whom the view found. `request.user` is lazy, and asking it here could start a query."""
    found = (vars(request).get(name) for name in ("user", "_cached_user"))
    return next((user.pk for user in found if hasattr(type(user), "pk") and user and user.pk), None)
