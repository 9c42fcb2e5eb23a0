"""Refusing a large request by its headers. waitress would otherwise store all of it before Django saw any."""

import copy
import io
import shutil
from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.core.handlers.wsgi import WSGIRequest
from django.db import DatabaseError, InterfaceError, connection
from django.urls import Resolver404, resolve
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.settings import api_settings
from waitress import utilities
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from curation.approvals.approvers import find_approver
from curation.approvals.workbooks import LARGEST_WORKBOOK
from lexicon.formats.limits import in_words

LARGEST_FROM_STRANGERS = 2**20


class Refusal(utilities.Error):
    def __init__(self, code: int, reason: str, body: str) -> None:
        super().__init__(body)
        self.code, self.reason = code, reason

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return f"{self.code} {self.reason}", [("Content-Type", "text/plain; charset=utf-8")], self.body.encode()


def _is_signed_in(headers: dict[str, str]) -> bool:
    """By a session, or by any means that the API accepts."""
    environment = {f"HTTP_{name}": headers[name] for name in ("COOKIE", "AUTHORIZATION") if name in headers}
    request = WSGIRequest({"REQUEST_METHOD": "GET", "wsgi.input": io.BytesIO(), **environment})
    sessions = import_module(settings.SESSION_ENGINE)
    request.session = sessions.SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    means = [each() for each in api_settings.DEFAULT_AUTHENTICATION_CLASSES]  # type: ignore[operator]
    try:
        return get_user(request).is_authenticated or Request(request, authenticators=means).user.is_authenticated
    except APIException:
        return False
    finally:
        connection.close()


def _is_an_approvers_workbook(path: str) -> bool:
    try:
        route = resolve(path)
        return route.url_name == "approve-by-workbook" and bool(find_approver(route.kwargs["token"]))
    except Resolver404:
        return False
    finally:
        connection.close()


class GuardedParser(HTTPRequestParser):
    adj: Adjustments

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if (self.chunked or self.content_length > LARGEST_FROM_STRANGERS) and (refusal := self._refusal()):
            self.error, self.completed, self.expect_continue = refusal, True, False

    def _refusal(self) -> Refusal | None:
        if self.content_length >= (most := self.adj.max_request_body_size):
            reason = f"An upload can be {in_words(most)} at most. Split it, or pack it with gzip."
            return Refusal(413, "Content Too Large", reason)
        try:
            is_signed_in = _is_signed_in(self.headers)
            allowed = LARGEST_WORKBOOK if _is_an_approvers_workbook(self.path or "") else LARGEST_FROM_STRANGERS
        except (DatabaseError, InterfaceError):
            return Refusal(503, "Service Unavailable", "The database did not answer. Try again.")
        if not is_signed_in and self.chunked:
            # Its size is not known yet, so waitress counts it against the smaller limit as it arrives.
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = allowed
        elif not is_signed_in and self.content_length > allowed:
            return Refusal(401, "Unauthorized", "Sign in, or send a valid token, before you upload.")
        # The request and the files taken out of it are on disk together for a moment.
        elif (needed := 2 * self.content_length) > shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free:
            reason = f"This upload needs {in_words(needed)} free on the disk that holds the data folder."
            return Refusal(507, "Insufficient Storage", reason)
        return None


class GuardedChannel(HTTPChannel):
    parser_class = GuardedParser
