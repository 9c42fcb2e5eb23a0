"""Who may use each route. Every file in rows/ holds one topic's `ROWS`, and is found by itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from django.urls import URLResolver, get_resolver

from lexicon.models import Role

# In rising order. The outsider is the admin of another project; the owner is the installation's admin.
PEOPLE = ("stranger", "outsider", *Role.values, "owner")
ANYONE, SIGNED_IN, OWNER = "stranger", "outsider", "owner"
READER, ANNOTATOR, REVIEWER, ADMIN = "reader", "annotator", "reviewer", "admin"
BLIND = {ANNOTATOR: "403"}
"""For `but`: the term base would show an annotator what colleagues answered."""


@dataclass(frozen=True)
class Row:
    name: str
    """As `reverse` takes it. A route whose methods need different roles has a row for each."""
    needs: str
    replies: str = "GET 200"
    """Each method with the status that those admitted get, such as "GET 200, POST 302".

    "302 refused" is a redirect with an error message. A method that no row of the route names must get 405.
    """
    arguments: tuple[str | int | Callable, ...] = ()
    """Those after the slug: a number, the name of something in the `World`, or a function of the world."""
    data: dict | Callable = field(default_factory=dict)
    """The query or the form, or a function of the world. The API gets it as JSON, unless it holds a file."""
    but: dict[str, str] = field(default_factory=dict)
    """The status of those people for whom it differs."""
    is_json: bool = False
    """For a page whose script posts JSON."""

    @property
    def methods(self):
        return dict(reply.split(" ", 1) for reply in self.replies.split(", "))

    @property
    def is_api(self):
        return self.name.startswith("api:")


@cache
def rows_by_topic():
    files = sorted(Path(__file__).with_name("rows").glob("*.py"))
    return {file.stem: import_module(f"tests.termloom.routes.rows.{file.stem}").ROWS for file in files}


def all_rows():
    return [row for rows in rows_by_topic().values() for row in rows]


def routes(patterns=None, namespace="", prefix=""):
    """Each route's name, with its whole pattern."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, inner, prefix + str(pattern.pattern))
        else:
            yield f"{namespace}{pattern.name}", prefix + str(pattern.pattern)
