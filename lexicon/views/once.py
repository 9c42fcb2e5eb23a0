"""Showing a new link or token once, in such a way that a reload makes no second one."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def show_once(request: HttpRequest, secret: Any, address: str, page: Callable[[Any], HttpResponse]) -> HttpResponse:
    """A browser is sent on to `address`, which calls `take_secret`. A script gets `page(secret)` as its answer."""
    if "text/html" not in request.headers.get("Accept", ""):
        return page(secret)
    request.session[f"secret:{address}"] = secret
    return redirect(address)


def take_secret(request: HttpRequest) -> Any:
    # The part of a page that follows a job would take it, and not show it.
    return None if "HX-Request" in request.headers else request.session.pop(f"secret:{request.path}", None)
