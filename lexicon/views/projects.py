"""The list of projects, and making a new one."""

from typing import cast

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from lexicon.formats.language_codes import language_name
from lexicon.models import Project, User
from lexicon.projects import project_named
from mlcore.errors import InputError

SUGGESTED_LANGUAGES = ["ar", "de", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "uk", "zh"]


def _language_field(label: str, help_text: str) -> forms.CharField:
    widget = forms.TextInput({"list": "languages", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=35, help_text=help_text, widget=widget)


def suggested_languages() -> list[str]:
    return sorted(map(language_name, SUGGESTED_LANGUAGES))


class LanguagesForm(forms.Form):
    source = _language_field("Source language", "A name or a code, such as Japanese or ja.")
    target = _language_field("Target language", "Such as English, en or pt-BR.")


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
