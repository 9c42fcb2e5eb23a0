"""The form in which a person corrects how a file is read."""

from typing import Any

from django import forms

from lexicon.formats.records import Report
from lexicon.models import Resource
from mlcore.errors import InputError

DOCUMENT_FIELDS = ("kind", "encoding", "check_languages")
AUTOMATIC = ("", "Automatic")
NO_HEADER = (False, "None: every row is data")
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
    "--target-code": "target_code", "--header-row": "header",
}  # fmt: skip


class ReadingForm(forms.Form):
    """The fields of `ReadOptions`, and the kind."""

    kind = forms.ChoiceField(label="Read as", choices=Resource.Kind.choices)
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
    source_code = forms.CharField(label="Source language in the file", required=False)
    target_code = forms.CharField(label="Target language in the file", required=False)
    tokenized = forms.BooleanField(label="Already split into tokens by spaces", required=False)
    reverse = forms.BooleanField(label="The target language comes first", required=False)
    check_languages = forms.BooleanField(label="Check that the languages are the right way round", required=False)

    def options(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InputError("Some of those choices are not on offer. Reload the page and choose again.")
        options = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        options.pop("kind", None)
        if header := options.pop("header", ""):
            options |= {"header_row": int(header)} if header.isdigit() else {"header": header == "True"}
        return options

    def suit(self, report: Report) -> None:
        """Offer the file's own sheets, columns and languages, and drop the fields that do not apply to it."""
        if self.initial["kind"] == Resource.Kind.DOCUMENTS:
            self.fields = {name: self.fields[name] for name in DOCUMENT_FIELDS}
            return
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
        offers |= {"source_column": columns, "target_column": columns, "source_code": codes, "target_code": codes}
        for name, choices in offers.items():
            self.fields[name].widget = forms.Select(choices=[AUTOMATIC, *choices])
            if len(choices) < 2 and self.initial.get(name) is None:
                del self.fields[name]
        if self.initial["kind"] not in (Resource.Kind.CORPUS, Resource.Kind.GENERAL_CORPUS):
            del self.fields["tokenized"]
        if report.rows and not columns:
            del self.fields["delimiter"], self.fields["header"]


class UnseenReadingForm(ReadingForm):
    """For a file that is read with no preview, so that its sheets and columns cannot be offered."""

    kind = tokenized = source_column = target_column = None  # type: ignore[assignment]


def naming_fields(problem: str) -> str:
    for option, name in OPTION_FIELDS.items():
        problem = problem.replace(option, f"“{ReadingForm.base_fields[name].label}”")
    return problem
