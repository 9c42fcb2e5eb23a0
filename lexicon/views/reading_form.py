"""The form in which a person corrects how a file is read."""

from typing import Any, NamedTuple

import regex
from django import forms

from lexicon.data.resources import chosen_targets
from lexicon.formats.corpus import FORMATS_WITH_LINES
from lexicon.formats.glossaries.roles import role_choices
from lexicon.formats.language_codes import language_name
from lexicon.formats.preview import CORPORA
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.targets import Reports, combined, standard_tags, targets_among
from lexicon.models import Project, Resource
from lexicon.projects.languages import checked_languages, other_languages
from mlcore.errors import InputError

DOCUMENT_FIELDS = ("kind", "targets", "offered", "encoding", "check_languages")
MOST_COLUMN_CHOICES = 5000
AUTOMATIC = ("", "Automatic")
NO_HEADER = (False, "None: every row is data")
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western (Windows-1252)", "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)", "cp1253": "Greek (1253)", "cp1254": "Turkish (1254)", "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)", "cp1257": "Baltic (1257)", "mac_roman": "Mac Roman", "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)", "gb18030": "Chinese (GB 18030)", "big5": "Chinese (Big5)", "cp949": "Korean (949)",
}  # fmt: skip
TOKENIZED = regex.compile(r" [.,。、](?: |$)|[\p{Han}\p{Hiragana}] [\p{Han}\p{Hiragana}]|@-@")
DELIMITERS = {"\t": "Tab", ",": "Comma", ";": "Semicolon", "|": "Vertical bar"}
# A reader's remedies name the options of the command line. Here the same options are fields.
OPTION_FIELDS = {
    "--reverse": "reverse", "--no-language-check": "check_languages", "--encoding utf-16-le": "encoding",
    "--encoding": "encoding", "--delimiter": "delimiter", "--source-code": "source_code",
    "--target-code": "target_code", "--header-row": "header", "--target": "targets",
    "--column": "columns",
}  # fmt: skip


class Codes(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value == "" or standard_tags([value]) == [value]


class ColumnAnswers(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return len(value) < 80  # the reader says which it does not understand


class ColumnQuestion(NamedTuple):
    number: int
    heading: str
    examples: list[str]
    doubt: str
    choices: list[tuple[str, str]]
    chosen: str


def column_questions(resource: Resource, report: Report) -> list[ColumnQuestion]:
    """What each column of a glossary's table was read as, and what else it could be."""
    codes = list(dict.fromkeys([resource.project.source, *resource.project.targets, *standard_tags(report.languages)]))
    every, questions = dict(role_choices(codes)), []
    given = dict(answer.partition("=")[::2] for answer in resource.options.get("columns", ()))
    for number, (heading, examples, role) in enumerate(
        zip(report.columns, report.examples, report.roles, strict=False), 1
    ):
        doubt, answer = report.doubts.get(str(number), ""), given.get(str(number), "")
        # Every field of every language, for each column of a wide table, would make a page of megabytes.
        is_brief = not doubt and len(every) * len(report.roles) > MOST_COLUMN_CHOICES
        offered = dict(role_choices([code for code in codes if code in role.split()])) if is_brief else every
        offered = offered | {answer: every.get(answer, answer)} if answer else offered
        unanswered = "Choose" if doubt else "Automatic" if answer else f"Automatic: {every.get(role, role)}"
        choices = [("", unanswered), *((f"{number}={value}", label) for value, label in offered.items())]
        questions.append(ColumnQuestion(number, heading, examples, doubt, choices, answer and f"{number}={answer}"))
    return questions


class ReadingForm(forms.Form):
    """The fields of `ReadOptions`, and the kind."""

    kind = forms.ChoiceField(label="Read as", choices=Resource.Kind.choices)
    targets = Codes(label="Language of the translations", required=False)
    offered = Codes(required=False, widget=forms.MultipleHiddenInput)
    """The languages that had a tick box, ticked or not."""
    encoding = forms.ChoiceField(label="Encoding", required=False, choices=[AUTOMATIC, *ENCODINGS.items()])
    sheet = forms.CharField(required=False, strip=False)
    delimiter = forms.ChoiceField(label="Separator", required=False, choices=[AUTOMATIC, *DELIMITERS.items()])
    header = forms.RegexField(
        r"^(?:True|False|[1-9][0-9]{0,6})\Z",
        label="Header row",
        required=False,
        widget=forms.Select(choices=[AUTOMATIC, (True, "The first row"), NO_HEADER]),
    )
    source_column = forms.IntegerField(required=False, min_value=0)
    target_column = forms.IntegerField(required=False, min_value=0)
    columns = ColumnAnswers(label="What each column holds", required=False)
    """Drawn from `column_questions`."""
    source_code = forms.CharField(label="Source language in the file", required=False)
    target_code = forms.CharField(label="Target language in the file", required=False)
    tokenized = forms.BooleanField(label="Already split into tokens by spaces", required=False)
    reverse = forms.BooleanField(label="The target language comes first", required=False)
    check_languages = forms.BooleanField(label="Check that the languages are the right way round", required=False)

    def options(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InputError("Some of those choices are not on offer. Reload the page and choose again.")
        options = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        for name in ("kind", "targets", "offered"):
            options.pop(name, None)
        if answers := list(filter(None, options.pop("columns", ()))):
            options["columns"] = answers
        if header := options.pop("header", ""):
            options |= {"header_row": int(header)} if header.isdigit() else {"header": header == "True"}
        return options

    def chosen(self, project: Project) -> list[str]:
        """Empty for all of the project's. One that the preview did not reach may still come later in the file."""
        chosen, offered = list(filter(None, self.cleaned_data["targets"])), self.cleaned_data["offered"]
        if offered and not chosen and set(offered) & set(project.targets):
            raise InputError("Tick at least one language.")
        unseen = [target for target in project.targets if offered and target not in offered]
        targets = checked_languages(project.source, chosen + unseen)[1] if chosen else []
        return [] if set(targets) == set(project.targets) else targets

    def declined(self) -> set[str]:
        return set(self.cleaned_data["offered"]) - set(self.cleaned_data["targets"])

    def offer_languages(self, resource: Resource, reports: Reports, *, may_add: bool) -> None:
        """Tick boxes for the languages that the file names, or else a list from which to say what it is in."""
        project, codes = resource.project, combined(reports).languages
        held = targets_among(codes, ReadOptions(project.source, ""), project.targets)
        is_glossary = resource.kind == Resource.Kind.GLOSSARY
        others = other_languages(project, codes) if may_add and not is_glossary else []

        def choice(code: str) -> tuple[str, str]:
            return code, language_name(code) + ("" if code in project.targets else " (adds it to the project)")

        field, offered, every = self.fields["targets"], held + others, list(dict.fromkeys([*project.targets, *reports]))
        if others or (len(held) > 1 and not is_glossary):
            field.label, field.widget = (
                "Languages to import",
                forms.CheckboxSelectMultiple(choices=map(choice, offered)),
            )
            self.initial.update(targets=[code for code in offered if code in reports], offered=offered)
            return
        del self.fields["offered"]
        sample = combined(reports).sample
        is_source_only = is_glossary and sample and not any(translation for _, translation in sample)
        if held or len(every) == 1 or is_source_only:
            del self.fields["targets"]
            return
        found = [code for code, report in reports.items() if report.rows or len(reports) == 1]
        field.widget = forms.Select(choices=[("", "Choose"), *map(choice, every)])
        self.initial["targets"] = found[:1]

    def suit(self, resource: Resource, report: Report) -> None:
        """Offer the file's own sheets, columns and languages, and drop the fields that do not apply to it."""
        self.fields["kind"].widget = forms.Select(choices=_possible_kinds(resource, report))
        if self.initial["kind"] == Resource.Kind.DOCUMENTS:
            self.fields = {name: self.fields[name] for name in DOCUMENT_FIELDS}
            return
        del self.fields["columns"]
        if report.top_rows:
            automatic = ("", f"Automatic: row {report.header_row}" if report.header_row else "Automatic: none")
            chosen = self.initial.get("header_row") or self.initial.get("header")
            self.initial["header"] = report.header_row if chosen is True else chosen
            rows = [(line, f"Row {line}: {text}") for line, text in report.top_rows]
            self.fields["header"].widget = forms.Select(
                choices=[automatic if chosen is None else AUTOMATIC, NO_HEADER, *rows]
            )
        columns = [(index, f"{index + 1}: {name[:40]}") for index, name in enumerate(report.columns)]
        codes = [] if columns else [(code, code) for code in report.languages]
        offers: dict[str, list[Any]] = {"sheet": [(name, name) for name in report.sheets]}
        offers |= dict.fromkeys(("source_column", "target_column"), [] if report.roles else columns)
        offers |= dict.fromkeys(("source_code", "target_code"), codes)
        for name, choices in offers.items():
            self.fields[name].widget = forms.Select(choices=[AUTOMATIC, *choices])
            if len(choices) < 2 and self.initial.get(name) is None:
                del self.fields[name]
        is_tokenized = self.initial.get("tokenized") or resource.attachments or _looks_tokenized(report)
        if resource.kind not in CORPORA or not is_tokenized:
            del self.fields["tokenized"]
        # Two files change places by a button, unless links count on their order. A file that names its sides cannot.
        is_by_button = "target" in resource.files and not resource.attachments and not self.initial.get("tokenized")
        if (is_by_button or (report.rows and len(report.languages) > 1)) and not self.initial.get("reverse"):
            del self.fields["reverse"]
        if len(chosen_targets(resource)) > 1:
            self.fields.pop("target_column", None)
            self.fields.pop("target_code", None)
        if report.rows and not columns:
            del self.fields["delimiter"], self.fields["header"]


def _possible_kinds(resource: Resource, report: Report) -> list[tuple[str, Any]]:
    """A phrase table is known by its content, but one with no scores looks like fast_align's text."""
    kinds = Resource.Kind
    unfit = {kinds.DICTIONARY, kinds.GLOSSARY} if "target" in resource.files else {kinds.DOCUMENTS}
    unfit |= set() if report.format in ("moses", "fast_align") else {kinds.PHRASE_TABLE}
    return [(kind.value, kind.label) for kind in kinds if kind == resource.kind or kind not in unfit]


def _looks_tokenized(report: Report) -> bool:
    texts = (text for pair in report.sample for text in pair)
    return report.format in FORMATS_WITH_LINES and any(map(TOKENIZED.search, texts))


class UnseenReadingForm(ReadingForm):
    """For a file that is read with no preview, so that its sheets and columns cannot be offered."""

    kind = targets = offered = tokenized = columns = source_column = target_column = None  # type: ignore[assignment]


def naming_fields(problem: str) -> str:
    for option, name in OPTION_FIELDS.items():
        problem = problem.replace(option, f"“{ReadingForm.base_fields[name].label}”")
    return problem
