"""The list of projects, and making a new one."""

from typing import cast

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.html import format_html
from django.views.decorators.http import require_GET, require_http_methods

from lexicon.formats.language_codes import language_name, normalize_tag
from lexicon.models import Project, User
from lexicon.projects.configuration import project_named
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.languages.support import describe_support

SUGGESTED_LANGUAGES = """
    ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh
"""
LANGUAGE_HINT = "A name or a code, such as Japanese, ja or pt-BR."


def _language_field(side: str) -> forms.CharField:
    """Its hint changes, as one types, to what the language gets."""
    hinting = {
        "hx-get": reverse_lazy("language-hint"),
        "hx-trigger": "input changed delay:200ms",
        "hx-target": f"#id_{side}_helptext",
        "hx-sync": "this:replace",
    }
    widget = forms.TextInput({"list": "languages", "autocomplete": "off", **hinting})
    return forms.CharField(label=f"{side.title()} language", max_length=35, help_text=LANGUAGE_HINT, widget=widget)


@login_required
@require_GET
def language_hint(request: HttpRequest) -> HttpResponse:
    try:
        tag = normalize_tag((request.GET.get("source") or request.GET.get("target", ""))[:35])
    except InputError:
        return HttpResponse(LANGUAGE_HINT)
    return HttpResponse(format_html("<b>{}.</b> {}", language_name(tag), describe_support(get_language(tag))))


def suggested_languages() -> list[str]:
    return sorted(map(language_name, SUGGESTED_LANGUAGES.split()))


class LanguagesForm(forms.Form):
    source = _language_field("source")
    target = _language_field("target")


class ProjectForm(LanguagesForm):
    name = forms.CharField(max_length=200)
    field_order = ["name"]


@login_required
@require_http_methods(["GET", "POST"])
def projects(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if request.method == "POST" and not user.is_superuser:
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        try:
            project, is_new = project_named(**form.cleaned_data, admin=user)
            if not is_new and project.resources.exists():
                raise InputError(f"There is already a project “{project}” in these languages. Choose another name.")
            return redirect("data", project.slug)
        except InputError as error:
            form.add_error(None, str(error))
    rows = [
        (each, language_name(each.source), language_name(each.target))
        for each in Project.objects.visible_to(user).order_by("name")
    ]
    return render(request, "projects/list.html", {"rows": rows, "form": form, "languages": suggested_languages})
