"""How the MCP tools reach a project: always through its API, so that a token has its role and no more."""

import json
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any
from urllib.parse import quote, urlencode

import httpx2

from mlcore.errors import InputError

SECONDS_TO_WAIT = 120
Send = Callable[[str, Any], tuple[int, bytes]]
"""Takes an address under the site, and a body to post or None. Gives the status and the reply."""


def to_server(url: str, token: str) -> Send:
    if not url.startswith(("http://", "https://")):
        raise InputError("--url takes the server's address, as in https://terms.example.org.")
    if not token:
        raise InputError("Put an API token into TERMLOOM_TOKEN. Make one on your account's page.")
    # It follows no redirect, so the token goes to no other address.
    client = httpx2.Client(headers={"Authorization": f"Bearer {token}"}, timeout=SECONDS_TO_WAIT)

    def send(address: str, body: Any) -> tuple[int, bytes]:
        try:
            reply = client.request("GET" if body is None else "POST", url.rstrip("/") + address, json=body)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise InputError(f"The server at {url} did not answer: {error}") from error
        return reply.status_code, reply.content

    return send


def to_data_folder(token: str) -> Send:
    """Django is loaded only for this."""
    return import_module("termloom.assistant.local").sender(token)


def _messages(refusal: Any, field: str = "") -> list[str]:
    if isinstance(refusal, dict):
        return [each for name, inner in refusal.items() for each in _messages(inner, "" if name == "detail" else name)]
    if isinstance(refusal, list):
        return [each for inner in refusal for each in _messages(inner, field)]
    return [f"{field}: {refusal}" if field else str(refusal)]


class Api:
    def __init__(self, send: Send, slug: str) -> None:
        self.send, self.slug = send, slug

    def ask(self, path: str, query: Mapping[str, Any] | None = None, body: Any = None) -> Any:
        given = urlencode({name: value for name, value in (query or {}).items() if value})
        status, content = self.send(f"/api/v1/projects/{quote(self.slug, safe='')}/{path}?{given}", body)
        try:
            reply = json.loads(content)
        except ValueError:
            raise InputError(
                f"The reply, of status {status}, is not one of Termloom's API. Check the address."
            ) from None
        if status == 404 and not path:
            raise InputError(f"There is no project “{self.slug}”, or the token's owner is not a member of it.")
        if status >= 300:
            raise InputError(" ".join(_messages(reply)))
        return reply
