"""The API of a data folder, called in this process."""

import json
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

import django
from django.apps import apps
from django.db import close_old_connections
from django.urls import Resolver404, resolve


def sender(token: str) -> Callable[[str, Any], tuple[int, bytes]]:
    """Without a token it may read everything, as any command on the folder may."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
    django.setup()
    # These need the settings.
    database, requests = import_module("termloom.database"), import_module("rest_framework.test")
    with database.errors_in_words():
        database.migrate_if_needed()
    hosts = (each.lstrip(".") for each in import_module("django.conf").settings.ALLOWED_HOSTS if each != "*")
    headers = {"Host": next(hosts, "localhost")} | ({"Authorization": f"Bearer {token}"} if token else {})

    def send(address: str, body: Any) -> tuple[int, bytes]:
        method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
        request = requests.APIRequestFactory().generic(method, address, content, "application/json", headers=headers)
        if not token:
            requests.force_authenticate(request, apps.get_model("lexicon", "User")(pk=0, is_superuser=True))
        try:
            route = resolve(request.path_info)
            with database.errors_in_words():
                reply = route.func(request, **route.kwargs).render()
        except Resolver404:
            return 404, b"{}"
        finally:
            close_old_connections()
        return reply.status_code, reply.content

    return send
