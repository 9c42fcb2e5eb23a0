"""Shared by the load and fault benchmarks: a person at the Review screen, over real HTTP."""

import html
import http.client
import random
import re
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode

QUESTION_FORM = re.compile(r'<form id="question".*?hx-post="([^"]+)"(.*?)</form>', re.DOTALL)
HIDDEN_FIELD = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')
LIKELIHOOD = re.compile(r"(\d+)% likely")
NO_REPLY = (OSError, http.client.HTTPException)


class Reply(NamedTuple):
    status: int
    text: str
    location: str


class Answer(NamedTuple):
    path: str
    fields: list[tuple[str, str]]

    def values(self, name: str) -> list[str]:
        return [value for field, value in self.fields if field == name]


class Browser:
    """Keeps its connection and its cookies, as a browser does."""

    def __init__(self, port: int, timeout: float = 60) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)
        self.cookies = SimpleCookie()

    def send(self, path: str, fields: list[tuple[str, str]] | None = None, *, htmx: bool = False) -> Reply:
        headers = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
        headers |= {"HX-Request": "true"} if htmx else {}
        if fields is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        try:
            body = None if fields is None else urlencode(fields).encode()
            self.connection.request("GET" if body is None else "POST", path, body, headers)
            response = self.connection.getresponse()
            text = response.read().decode()
        except NO_REPLY:
            self.connection.close()
            raise
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        return Reply(response.status, text, response.headers.get("Location", ""))


def answer_to(screen: str, rng: random.Random) -> Answer | None:
    """Yes about as often as the screen expects it, and now and then unsure. None if it shows no question."""
    if not (form := QUESTION_FORM.search(screen)):
        return None
    fields = [(name, html.unescape(value)) for name, value in HIDDEN_FIELD.findall(form[2])]
    chance = int(hint[1]) / 100 if (hint := LIKELIHOOD.search(form[2])) else 0.3
    word = "unsure" if rng.random() < 0.03 else "yes" if rng.random() < chance else "no"
    return Answer(form[1], [*fields, ("answer", word), ("comment", "")])


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
