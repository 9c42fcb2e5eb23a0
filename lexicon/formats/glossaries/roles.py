"""The words in which a person and Termloom tell each other what a glossary's column holds, such as `de status`."""

from lexicon.formats.files import quoted
from lexicon.formats.glossaries.categories import FLAGS, name_key
from lexicon.formats.glossaries.columns import Column
from lexicon.formats.language_codes import file_tag, language_name
from lexicon.formats.records import ReadOptions, Report
from mlcore.errors import InputError

ROLES = {
    "definition": "definition", "note": "note", "example": "example", "part of speech": "part of speech",
    "status": "status", "forbidden": "forbidden (yes or no)", "preferred": "preferred (yes or no)",
    "approved": "approved (yes or no)", "do not translate": "do not translate (yes or no)", "synonyms": "synonyms",
    "abbreviation": "abbreviations", "avoid": "terms to avoid",
}  # fmt: skip
QUESTIONS_SHOWN = 8


def role_choices(languages: list[str]) -> list[tuple[str, str]]:
    """What a person can say that a column holds, with labels."""
    choices = [(code, f"Terms in {language_name(code)}") for code in languages]
    choices += [("term", "Terms, in the language that their row names"), ("language", "The language of the row's term")]
    choices += [("concept", "The id that joins a concept's rows"), ("subject", "Subject")]
    choices += [(role, label.capitalize()) for role, label in ROLES.items()]
    for code in languages:
        choices += [(f"{code} {role}", f"{language_name(code)}: {label}") for role, label in ROLES.items()]
    return [*choices, ("other", "Something else, to be kept as it is"), ("ignore", "Nothing that is wanted")]


def given_roles(name: str, options: ReadOptions, width: int) -> dict[int, str]:
    given = {}
    for choice in options.columns:
        number, _, role = (part.strip() for part in choice.partition("="))
        if not number.isdecimal() or len(number) > 6 or not 0 < int(number) <= width or not role:
            raise InputError(
                f"{quoted(choice)} does not name a column of {name}, which has {width}. Give its number and what it "
                "holds, as in 2=de."
            )
        given[int(number) - 1] = role
    return given


def role_heading(role: str) -> str:
    """The heading that says the same. Brackets keep a code such as `is` from being read as a word."""
    code, _, held = role.partition(" ")
    return f"{held} [{code}]" if held in ROLES and file_tag(code) else role


def give_role(column: Column, role: str, heading: str) -> None:
    """The column was read with `role` in place of its heading."""
    column.is_given = True
    if role.lower() in ("ignore", "other"):
        column.holds, column.language = role.lower().removeprefix("other"), ""
        column.name = heading or f"Column {column.at + 1}"
    elif column.holds in ("", "concept") and (tag := file_tag(role)):
        column.holds, column.language = "term", tag
    elif not column.holds:
        raise InputError(
            f"{quoted(role)} is not something that a column can hold. Give a language such as de, a field such "
            "as definition or “de status”, or one of concept, term, language, other and ignore."
        )


def role_of(column: Column) -> str:
    if column.holds == "term":
        return f"{column.language} avoid" if column.status == "deprecated" else column.language or "term"
    languages = {owner.language for owner in column.owners}
    flag = {name_key(role): role for role in ROLES}.get(column.name) if column.name in FLAGS else None
    is_kept = column.holds in ("", "detail")
    role = flag if flag and column.holds != "avoid" else column.holds.replace("usage_", "").replace("_", " ")
    return "other" if is_kept else f"{languages.pop() if len(languages) == 1 else ''} {role}".strip()


def questions(name: str, columns: list[Column], options: ReadOptions, report: Report) -> InputError:
    """Puts the columns' doubts in the report, for a form, and words them for the command line."""
    doubtful = [column for column in columns if column.doubt]
    report.doubts = {str(column.at + 1): column.doubt for column in doubtful}
    asked = " ".join(
        f"Column {column.at + 1} ({quoted(column.heading or ', '.join(column.filled[:3]))}): {column.doubt}"
        for column in doubtful[:QUESTIONS_SHOWN]
    )
    number, answer = doubtful[0].at + 1, doubtful[0].likely or next(iter(options.languages[1:]), "de")
    example = f'"{number}={answer}"' if " " in answer else f"{number}={answer}"
    return InputError(
        f"{name}: the layout is not clear. {asked} Say what each of them holds, as in --column {example} or "
        f"--column {number}=ignore."
    )
