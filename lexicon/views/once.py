"""Showing a new link or token once, in such a way that a reload makes no second one."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def link_to_send(request: HttpRequest, route: str, token: str, title: str, lasts: str) -> dict[str, Any]:
    """For parts/new_link.html. It is shown once, because only the token's digest is kept."""
    address = request.build_absolute_uri(settings.TERMLOOM_URL + reverse(route, args=[token]))
    return {"address": address, "title": title, "lasts": lasts, "is_local": urlsplit(address).hostname in LOOPBACK}


def show_once(request: HttpRequest, secret: Any, address: str, page: Callable[[Any], HttpResponse]) -> HttpResponse:
    """A browser is sent on to `address`, which calls `take_secret`. A script gets `page(secret)` as its answer."""
    if "text/html" not in request.headers.get("Accept", ""):
        return page(secret)
    request.session[f"secret:{address}"] = secret
    return redirect(address)


def take_secret(request: HttpRequest) -> Any:
    # The part of a page that follows a job would take it, and not show it.
    return None if "HX-Request" in request.headers else request.session.pop(f"secret:{request.path}", None)
