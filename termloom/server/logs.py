"""Logs: plain lines for a person at a terminal, or one JSON object a line for a server."""

import json
import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("termloom.requests")


def without_link_token(record: logging.LogRecord) -> bool:
    """Django logs the path of a request that fails, and the token in a link's path lets its reader in."""
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    if match and (token := match.kwargs.get("token")):
        record.msg, record.args = record.getMessage().replace(token, "<token>"), None
    return True


class JsonFormatter(logging.Formatter):
    """A record's `fields`, given with `extra`, become keys of the object."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def configuration(*, as_json: bool) -> dict[str, Any]:
    own_level = "INFO" if as_json else "WARNING"
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"chosen": {"()": JsonFormatter} if as_json else {}},
        "handlers": {
            "stderr": {"class": "logging.StreamHandler", "formatter": "chosen", "filters": [without_link_token]}
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "termloom": {"level": own_level},
            "lexicon": {"level": own_level},
            "django": {"level": "WARNING"},
            "django.request": {"level": "ERROR"},
            "waitress.queue": {"level": "ERROR"},
        },
    }


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. It logs the route's name, since a path or a query may hold a token or a customer's terms."""

    def logged(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        match = request.resolver_match
        route = match.view_name if match else None
        if route != "health" or response.status_code != 200:
            fields = {
                "method": request.method,
                "route": route,
                "project": match.kwargs.get("slug") if match else None,
                "status": response.status_code,
                "milliseconds": round(1000 * (time.perf_counter() - started), 1),
                "client": getattr(request, "client", None),
            }
            logger.info("request", extra={"fields": fields})
        return response

    return logged
