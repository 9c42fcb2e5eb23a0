"""Who may open a page, and what happens when its input is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from lexicon.models import LanguagePair, Project, Role, User
from lexicon.projects.guard import guarding
from mlcore.errors import InputError

View = Callable[..., HttpResponseBase]
LARGEST_ID = 2**63 - 1


class ProjectRequest(HttpRequest):
    user: User
    project: Project
    pair: LanguagePair
    """The language that the page is about. A view of one set or item replaces it with that one's."""
    role: Role
    languages: list[str]
    """The targets that the person works in."""
    htmx: HtmxDetails


def go_back(request: ProjectRequest) -> HttpResponse:
    """To the page that the form was on."""
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, {request.get_host()}):
        return redirect(referrer)
    return redirect("home", request.project.slug)


def require(request: ProjectRequest, role: Role) -> None:
    if not request.role.includes(role):
        raise PermissionDenied


def whole_number(text: str | None, default: int = 0) -> int:
    """An id or a page number from a query or a form."""
    if not text:
        return default
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= LARGEST_ID):
        raise InputError("The request holds a malformed number. Reload the page and try again.")
    return int(text)


def _refusal(request: ProjectRequest, message: str) -> HttpResponse:
    if request.htmx:
        # The page shows this as text, and keeps what the person typed.
        return HttpResponse(message, content_type="text/plain; charset=utf-8", status=422)
    if request.method == "GET":
        return render(request, "refused.html", {"reason": message}, status=422)
    messages.error(request, message)
    return go_back(request)


def refuse_null_characters(request: HttpRequest) -> None:
    """PostgreSQL cannot store or compare them."""
    if any("\0" in value for data in (request.GET, request.POST) for _, values in data.lists() for value in values):
        raise InputError("The text holds a null character. Remove it and try again.")


def _choose_pair(request: ProjectRequest) -> None:
    """The one in `?language=`, or else the one that the person chose last."""
    project, memory = request.project, f"language:{request.project.pk}"
    if asked := request.GET.get("language"):
        request.pair = project.pair(asked)
        if request.method == "GET" and request.session.get(memory) != request.pair.target:
            request.session[memory] = request.pair.target
    elif (last := request.session.get(memory)) in project.targets:
        request.pair = project.pair(last)


def project_view(role: Role | None, *methods: str) -> Callable[[View], View]:
    """A view of the project named in the URL, for members with at least `role`, or for any with None.

    `methods` defaults to GET. To anyone else the project does not exist. An InputError becomes a message.
    """
    allowed = methods or ("GET",)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ProjectRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if request.htmx:
                    return HttpResponse("You are signed out. Reload the page to sign in.", "text/plain", 401)
                return redirect_to_login(request.get_full_path())
            project = Project.objects.opened_by(request.user, slug)
            if not project or not (own_role := project.role_of(request.user)):
                raise Http404
            request.project, request.role = project, own_role
            request.languages = project.languages_of(request.user)
            request.pair = project.pair((request.languages or project.targets)[0])
            if role:
                require(request, role)
            if request.method not in allowed:
                return HttpResponseNotAllowed(allowed)
            try:
                refuse_null_characters(request)
                _choose_pair(request)
                with guarding(project):
                    return view(request, **arguments)
            except InputError as error:
                return _refusal(request, str(error))

        return guarded

    return decorate
