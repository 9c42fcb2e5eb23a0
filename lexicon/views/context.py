from typing import Any

from django.http import HttpRequest

from lexicon.formats.language_codes import language_name
from lexicon.jobs.liveness import worker_is_alive_or_starting
from lexicon.models import Role


def project_context(request: HttpRequest) -> dict[str, Any]:
    """What every template may use. Functions are called only by the templates that need them."""
    context: dict[str, Any] = {"worker_is_alive": worker_is_alive_or_starting}
    project, pair, role = (getattr(request, name, None) for name in ("project", "pair", "role"))
    if project and pair and role:
        context |= {
            "project": project,
            "language_pair": pair,
            "is_admin": role.includes(Role.ADMIN),
            "is_reviewer": role.includes(Role.REVIEWER),
            "is_judge": role.includes(Role.ANNOTATOR),
            "source_name": lambda: language_name(project.source),
            "target_name": lambda: language_name(pair.target),
        }
    return context
