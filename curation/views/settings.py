"""A project's name, languages, review policy and build settings, and its deletion."""

from dataclasses import Field, fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.judgments.policy import change_review_policy
from curation.models import ReviewPolicy
from curation.project_languages import change_languages, holds_work
from lexicon.jobs.queue import dispatch
from lexicon.models import Role
from lexicon.projects.configuration import change_build_settings, rename_project
from lexicon.projects.deletion import delete_project
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.projects import LanguagesForm, suggested_languages
from mlcore.build import BuildSettings
from mlcore.errors import InputError

PRECISIONS = [(share, f"{share:.0%}") for share in (0.8, 0.85, 0.9, 0.95, 0.98, 0.99)] + [(1.0, "Infer nothing")]


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class DeletionForm(forms.Form):
    confirmation = forms.CharField(
        label="Type the project's name", max_length=200, widget=forms.TextInput({"autocomplete": "off"})
    )


class PolicyForm(forms.Form):
    procedure = forms.ChoiceField(choices=ReviewPolicy.Procedure.choices, widget=forms.RadioSelect)
    inferred_precision = forms.TypedChoiceField(
        label="Precision required of inferred members",
        choices=PRECISIONS,
        coerce=float,
        help_text="Members this sure are accepted without a question. A lower figure means fewer questions.",
    )
    audit_share = forms.FloatField(
        label="Share of questions that are audits",
        min_value=0,
        max_value=0.5,
        help_text="From 0 to 0.5. Random questions on what would be skipped or inferred keep the model honest.",
    )
    retrain = forms.BooleanField(label="Retrain as judgments arrive", required=False)


def _setting_field(setting: Field[Any]) -> forms.Field:
    rules = setting.metadata
    shared = {"label": setting.name.replace("_", " ").capitalize(), "help_text": rules["help"]}
    if rules["type"] is bool:
        return forms.BooleanField(required=False, **shared)
    kind = forms.IntegerField if rules["type"] is int else forms.FloatField
    return kind(required=not rules["optional"], min_value=rules["min"], max_value=rules["max"], **shared)


class BuildForm(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields.update({setting.name: _setting_field(setting) for setting in fields(BuildSettings)})


def _save(request: ProjectRequest, section: str, values: dict[str, Any]) -> HttpResponse:
    project, news, onward = request.project, "Saved.", "settings"
    if section == "delete":
        delete_project(project, values["confirmation"])
        messages.success(request, f"Deleted “{project}”.")
        return redirect("projects")
    if section == "name":
        rename_project(project, **values)
    elif section == "policy":
        change_review_policy(project, **values)
    elif section == "languages":
        for job in change_languages(project, **values, user=request.user):
            dispatch(job)
            news, onward = "Saved. The files are being read again in these languages.", "data"
    else:
        preset = request.POST.get("preset")
        change_build_settings(project, {} if preset else values, preset=preset or "default")
        news, onward = "Saved. Build again to apply it.", "data"
    messages.success(request, news)
    return redirect(onward, project.slug)


@project_view(Role.ADMIN, "GET", "POST")
def settings_page(request: ProjectRequest) -> HttpResponse:
    project, section = request.project, request.POST.get("section", "")
    given = {section: request.POST}
    sections = {
        "name": NameForm(given.get("name"), initial={"name": project.name}),
        "languages": LanguagesForm(given.get("languages"), initial=vars(project)),
        "delete": DeletionForm(given.get("delete")),
        "policy": PolicyForm(given.get("policy"), initial=vars(ReviewPolicy.of(project))),
        "build": BuildForm(given.get("build"), initial=BuildSettings.from_dict(project.build_settings).as_dict()),
    }
    replaces_fields = section == "build" and request.POST.get("preset")
    if section in sections and (sections[section].is_valid() or replaces_fields):
        try:
            return _save(request, section, sections[section].cleaned_data)
        except InputError as error:
            sections[section].add_error(None, str(error))
    context = {"forms": sections, "holds_work": holds_work(project), "languages": suggested_languages}
    return render(request, "projects/settings.html", context)
