"""A project's name, languages, review policy and build settings, and its deletion."""

from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.judgments.policy import change_review_policy
from curation.models import ReviewPolicy
from curation.projects.languages import change_languages, holds_work
from curation.views.fold import foldable
from lexicon.data.imports import follow_imports
from lexicon.formats.language_codes import language_name
from lexicon.jobs.queue import dispatch
from lexicon.models import Role
from lexicon.projects.configuration import change_build_settings, rename_project
from lexicon.projects.deletion import delete_project
from lexicon.projects.languages import languages_carried, package_warnings
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.projects import language_field, split_languages, suggested_languages
from mlcore.build import BuildSettings
from mlcore.errors import InputError

PRECISIONS = [(share, f"{share:.0%}") for share in (0.8, 0.85, 0.9, 0.95, 0.98, 0.99)] + [(1.0, "Infer nothing")]


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class LanguagesForm(forms.Form):
    source = language_field("source", "Source language")
    target = language_field("target", "Target language")


class AddingForm(forms.Form):
    added = language_field("added", "Add target languages", several=True)


class RetiringForm(forms.Form):
    retired = forms.CharField(max_length=35)


class CorrectingForm(forms.Form):
    wrong = forms.CharField(label="This language", max_length=35)
    right = language_field("right", "Should be")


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


LANGUAGE_CHANGES: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "languages": dict,
    "add": lambda values: {"add": split_languages(values["added"])},
    "retire": lambda values: {"retire": [values["retired"]]},
    "correct": lambda values: {"correct": {values["wrong"]: values["right"]}},
}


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
    elif section in LANGUAGE_CHANGES:
        before = {project.source, *project.targets}
        for job in change_languages(project, user=request.user, **LANGUAGE_CHANGES[section](values)):
            dispatch(job)
            news, onward = "Saved. The files are being read again in these languages.", "data"
        if section == "correct":
            follow_imports(project, request.user)
        for warning in package_warnings({project.source, *project.targets} - before):
            messages.warning(request, warning)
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
        "languages": LanguagesForm(
            given.get("languages"), initial={"source": project.source, "target": project.targets[0]}
        ),
        "add": AddingForm(given.get("add")),
        "retire": RetiringForm(given.get("retire")),
        "correct": CorrectingForm(given.get("correct")),
        "delete": DeletionForm(given.get("delete")),
        "policy": PolicyForm(given.get("policy"), initial=vars(ReviewPolicy.of(project))),
        "build": BuildForm(given.get("build"), initial=BuildSettings.from_dict(project.build_settings).as_dict()),
    }
    own = [(code, language_name(code)) for code in (project.source, *project.targets)]
    sections["correct"].fields["wrong"].widget = forms.Select(choices=own)
    replaces_fields = section == "build" and request.POST.get("preset")
    if section in sections and (sections[section].is_valid() or replaces_fields):
        try:
            return _save(request, section, sections[section].cleaned_data)
        except InputError as error:
            project.refresh_from_db()
            sections[section].add_error(None, str(error))
    context = {"forms": sections, "holds_work": holds_work(project), "languages": suggested_languages}
    context |= {"foldable": foldable(request), "carried": languages_carried(project)}
    return render(request, "projects/settings.html", context)
