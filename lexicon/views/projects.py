"""The list of projects, and making a new one from its languages or from its first files."""

import re
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.html import format_html_join
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from lexicon.data.dropped_files import by_kind, languages_dropped, sort_dropped
from lexicon.data.resources import stage_resource
from lexicon.formats.language_codes import language_name
from lexicon.formats.targets import standard_tags
from lexicon.models import Project, User
from lexicon.projects.configuration import create_project, free_slug, project_named
from lexicon.projects.languages import MAX_TARGETS, package_warnings
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.languages.support import describe_support

SUGGESTED_LANGUAGES = """
    ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh
"""
LANGUAGE_HINT = "A name or a code, such as Japanese, ja or pt-BR."
SEVERAL_HINT = "Names or codes, with commas between them: German, ja, pt-BR."
BETWEEN_LANGUAGES = re.compile(r"[,;、，](?![^(]*\))")
LONGEST_LIST = 40 * MAX_TARGETS


def split_languages(text: str) -> list[str]:
    return [part.strip() for part in BETWEEN_LANGUAGES.split(text[:LONGEST_LIST]) if part.strip()]


def language_field(name: str, label: str, *, several: bool = False, **options: Any) -> forms.CharField:
    """Its hint changes, as one types, to what the language gets."""
    hinting = {
        "hx-get": reverse_lazy("language-hint"),
        "hx-trigger": "input changed delay:200ms",
        "hx-target": f"#id_{name}_helptext",
        "hx-sync": "this:replace",
        "hx-params": name,
    }
    return forms.CharField(
        label=label,
        max_length=LONGEST_LIST if several else 35,
        help_text=SEVERAL_HINT if several else LANGUAGE_HINT,
        widget=forms.TextInput({"list": "languages", "autocomplete": "off", **hinting}),
        **options,
    )


@login_required
@require_GET
def language_hint(request: HttpRequest) -> HttpResponse:
    tags = standard_tags(split_languages(next(filter(None, request.GET.dict().values()), "")))[:MAX_TARGETS]
    lines = ((language_name(tag), describe_support(get_language(tag))) for tag in tags)
    return HttpResponse(format_html_join("", "<div><b>{}.</b> {}</div>", lines) or LANGUAGE_HINT)


def suggested_languages() -> list[str]:
    return sorted(map(language_name, SUGGESTED_LANGUAGES.split()))


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200)
    source = language_field("source", "Source language")
    target = language_field("target", "Target language", several=True)


@login_required
@require_http_methods(["GET", "POST"])
def projects(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if request.method == "POST" and not user.is_superuser:
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        name, source, targets = (form.cleaned_data[field] for field in ("name", "source", "target"))
        try:
            project, is_new = project_named(name, source, split_languages(targets), user)
            if not is_new and project.resources.exists():
                raise InputError(f"There is already a project “{project}” in these languages. Choose another name.")
            for warning in package_warnings([project.source, *project.targets]):
                messages.warning(request, warning)
            return redirect("data", project.slug)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"projects": Project.objects.visible_to(user).order_by("name"), "languages": suggested_languages}
    return render(request, "projects/list.html", context | {"form": form})


def _create_from_files(request: HttpRequest, user: User) -> str:
    """Returns the address of the first file's preview."""
    with scratch_folder() as scratch:
        if not (paths := received(request, "files", scratch)):
            raise InputError("Choose a file first.")
        files, name = by_kind(paths, scratch), paths[0].name.partition(".")[0] or paths[0].name
        source, *targets = languages_dropped(files) or [""]
        if not 0 < len(targets) <= MAX_TARGETS:
            found = f"has {len(targets)} target languages" if targets else "does not name its languages"
            raise InputError(f"{paths[0].name} {found}. Type the languages that you want below, and then add the file.")
        name = "New project" if standard_tags([name]) else name
        with transaction.atomic():
            project = create_project(free_slug(name), source, *targets, name=name, admin=user)
            staged = [
                stage_resource(project, each.kind, each.files, each.options, user=user, move=True)
                for each in sort_dropped(project, files, scratch)
            ]
    return reverse("resource", args=[project.slug, staged[0].pk])


@login_required
@require_POST
def project_from_files(request: HttpRequest) -> HttpResponse:
    user, is_htmx = cast(User, request.user), "HX-Request" in request.headers
    if not user.is_superuser:
        raise PermissionDenied
    try:
        onward = _create_from_files(request, user)
    except InputError as error:
        messages.error(request, str(error))
        onward = reverse("projects")
    return HttpResponseClientRedirect(onward) if is_htmx else redirect(onward)
