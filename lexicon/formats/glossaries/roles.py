"""What a person can say that a glossary's column holds."""

from lexicon.formats.language_codes import language_name

ROLES = (
    "definition", "note", "example", "part of speech", "status", "forbidden", "preferred", "approved", "synonyms",
    "do not translate",
)  # fmt: skip


def role_choices(languages: list[str]) -> list[tuple[str, str]]:
    """What a person can say that a column holds, with labels."""
    choices = [(code, f"Terms in {language_name(code)}") for code in languages]
    choices += [("term", "Terms, in the language that their row names"), ("language", "The language of the row's term")]
    choices += [("concept", "The id that joins a concept's rows"), ("subject", "Subject")]
    choices += [(role, role.capitalize()) for role in ROLES]
    choices += [(f"{code} {role}", f"{language_name(code)}: {role}") for code in languages for role in ROLES]
    return [*choices, ("other", "Something else, to be kept as it is"), ("ignore", "Nothing that is wanted")]
