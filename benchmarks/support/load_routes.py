"""An address for each route, taken from the URL configuration, so that a new page is measured without being listed."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.urls import get_resolver

from lexicon.models import Project

ARGUMENT = re.compile(r"<\w+:(\w+)>")
# Downloads send a whole table, in batches.
NOT_PAGES = re.compile(r"^health/|/(download|record|losses|schema)/$|^api/.*/export/$")
SEARCHED = ("/lexicon/", "/sets/", "/answers/", "/concordance/")


def _routes(patterns: Iterable[Any], prefix: str = "") -> Iterator[str]:
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from _routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def page_addresses(project: Project, search: str) -> dict[str, str]:
    """By route, for each whose arguments name something that the project has. Some refuse GET."""
    candidate_set = project.sets.active().earliest("pk")
    found = {
        "set_id": candidate_set,
        "item_id": candidate_set.members.filter(seeded=None).order_by("pk").first(),
        "concept_id": candidate_set.concept,
        "resource_id": project.resources.order_by("pk").first(),
        "job_id": project.jobs.filter(kind="consistency", state="done").first(),
        "snapshot_id": project.snapshots.defer("content").first(),
        "study_id": apps.get_model("curation.Study").objects.filter(project=project).first(),
    }
    known = {"slug": project.slug} | {name: row.pk for name, row in found.items() if row}
    addresses = {}
    for route in _routes(get_resolver().url_patterns):
        named = route.replace("sets/<int:id>", "sets/<int:set_id>").replace("ces/<int:id>", "ces/<int:resource_id>")
        if not NOT_PAGES.search(route) and known.keys() >= set(ARGUMENT.findall(named)):
            addresses[route] = "/" + ARGUMENT.sub(lambda argument: str(known[argument[1]]), named)
            if route.endswith(SEARCHED):
                addresses[f"{route}?q="] = f"{addresses[route]}?q={search}"
    return addresses
