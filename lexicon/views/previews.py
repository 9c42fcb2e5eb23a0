"""One resource: before its import, a preview that can be corrected; afterwards, what was read."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexicon.formats.preview import preview
from lexicon.formats.records import Report
from lexicon.jobs.queue import dispatch
from lexicon.models import Resource, Role
from lexicon.resources import corpus_files, correct_resource, create_import, read_options
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.documents import maps_context, pairing_context
from mlcore.errors import InputError

PREVIEW_ROWS = 2000
PREVIEW_DOCUMENTS = 10
DOCUMENT_FIELDS = ("kind", "encoding", "check_languages")
AUTOMATIC = ("", "Automatic")
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western (Windows-1252)", "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)", "cp1253": "Greek (1253)", "cp1254": "Turkish (1254)", "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)", "cp1257": "Baltic (1257)", "mac_roman": "Mac Roman", "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)", "gb18030": "Chinese (GB 18030)", "big5": "Chinese (Big5)", "cp949": "Korean (949)",
}  # fmt: skip
DELIMITERS = {"\t": "Tab", ",": "Comma", ";": "Semicolon", "|": "Vertical bar"}
# A reader's remedies name the options of the command line. Here the same options are fields.
OPTION_FIELDS = {
    "--reverse": "reverse", "--no-language-check": "check_languages", "--encoding utf-16-le": "encoding",
    "--encoding": "encoding", "--delimiter": "delimiter", "--source-code": "source_code",
    "--target-code": "target_code",
}  # fmt: skip


class ReadingForm(forms.Form):
    """The fields of `ReadOptions`, and the kind."""

    kind = forms.ChoiceField(label="Read as", choices=Resource.Kind.choices)
    encoding = forms.ChoiceField(label="Encoding", required=False, choices=[AUTOMATIC, *ENCODINGS.items()])
    sheet = forms.CharField(required=False, strip=False)
    delimiter = forms.ChoiceField(label="Separator", required=False, choices=[AUTOMATIC, *DELIMITERS.items()])
    header = forms.NullBooleanField(
        label="First row",
        required=False,
        widget=forms.Select(choices=[AUTOMATIC, (True, "Names the columns"), (False, "Is data")]),
    )
    source_column = forms.IntegerField(required=False, min_value=0)
    target_column = forms.IntegerField(required=False, min_value=0)
    source_code = forms.CharField(label="Source language in the file", required=False)
    target_code = forms.CharField(label="Target language in the file", required=False)
    tokenized = forms.BooleanField(label="Already split into tokens by spaces", required=False)
    reverse = forms.BooleanField(label="The target language comes first", required=False)
    check_languages = forms.BooleanField(label="Check that the languages are the right way round", required=False)

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "kind" and value not in (None, "")}

    def suit(self, report: Report) -> None:
        """Offer the file's own sheets, columns and languages, and drop the fields that do not apply to it."""
        if self.initial["kind"] == Resource.Kind.DOCUMENTS:
            self.fields = {name: self.fields[name] for name in DOCUMENT_FIELDS}
            return
        columns = [(index, f"{index + 1}: {name[:40]}") for index, name in enumerate(report.columns)]
        codes = [] if columns else [(code, code) for code in report.languages]
        offers: dict[str, list[Any]] = {"sheet": [(name, name) for name in report.sheets]}
        offers |= {"source_column": columns, "target_column": columns, "source_code": codes, "target_code": codes}
        for name, choices in offers.items():
            self.fields[name].widget = forms.Select(choices=[AUTOMATIC, *choices])
            if len(choices) < 2 and self.initial.get(name) is None:
                del self.fields[name]
        if self.initial["kind"] not in (Resource.Kind.CORPUS, Resource.Kind.GENERAL_CORPUS):
            del self.fields["tokenized"]
        if report.rows and not columns:
            del self.fields["delimiter"], self.fields["header"]


def _naming_fields(problem: str) -> str:
    for option, name in OPTION_FIELDS.items():
        problem = problem.replace(option, f"“{ReadingForm.base_fields[name].label}”")
    return problem


def _look(resource: Resource) -> tuple[Report, str]:
    report, limit = Report(), PREVIEW_DOCUMENTS if resource.kind == Resource.Kind.DOCUMENTS else PREVIEW_ROWS
    try:
        preview(resource.kind, corpus_files(resource), read_options(resource), limit=limit, report=report)
    except InputError as error:
        return report, str(error)
    return report, ""


def _submit(request: ProjectRequest, resource: Resource) -> HttpResponse:
    form, project = ReadingForm(request.POST), request.project
    if not form.is_valid():
        raise InputError("Some of those choices are not on offer. Reload the page and choose again.")
    correct_resource(resource, form.cleaned_data["kind"], form.options(), swap="swap" in request.POST)
    if "import" not in request.POST:
        return redirect("resource", project.slug, resource.pk)
    waiting = project.resources.filter(state=Resource.State.STAGED, job=None).exclude(pk=resource.pk).order_by("pk")
    following = waiting.first()
    dispatch(create_import(resource, user=request.user, then_build=True))
    if not following:
        return redirect("data", project.slug)
    messages.success(request, f"Importing {resource}. Import or discard this file too, and the build follows.")
    return redirect("resource", project.slug, following.pk)


@project_view(Role.ADMIN, "GET", "POST")
def resource_page(request: ProjectRequest, resource_id: int) -> HttpResponse:
    resource = get_object_or_404(request.project.resources.exclude(state=Resource.State.REMOVED), pk=resource_id)
    if request.method == "POST":
        return _submit(request, resource)
    context: dict[str, Any] = {"resource": resource, "report": resource.report}
    if resource.state == Resource.State.STAGED and (not resource.job or resource.job.finished):
        report, problem = _look(resource)
        form = ReadingForm(initial={"kind": resource.kind, "check_languages": True, **resource.options})
        form.suit(report)
        failure = resource.job.error if resource.job else ""
        context |= {"problem": _naming_fields(problem), "failure": _naming_fields(failure)}
        context |= {"report": asdict(report), "form": form}
    if resource.kind == Resource.Kind.DOCUMENTS:
        is_ready = resource.state == Resource.State.READY
        context |= maps_context(request, resource) if is_ready else pairing_context(request, resource)
    return render(request, "data/resource.html", context)
