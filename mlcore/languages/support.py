"""What each language gets, in words for the person who chooses it."""

from importlib.util import find_spec

from mlcore.languages import Korean, Language
from mlcore.languages.dictionary import has_dictionary
from mlcore.languages.inflected import InflectedLanguage
from mlcore.languages.korean import needs_package
from mlcore.languages.unspaced import UnspacedLanguage


def missing_package(language: Language) -> str:
    """What to install before the language can be built. Empty if nothing is needed."""
    return needs_package() if isinstance(language, Korean) and not find_spec("kiwipiepy") else ""


def describe_support(language: Language) -> str:
    """A sentence or two. It opens no word list, so it is quick."""
    if missing := missing_package(language):
        return missing
    if not language.spaced and not isinstance(language, UnspacedLanguage):
        return "Its words cannot be told apart, so import text that has spaces between them."
    if not language.spaced:
        forms = "Text is cut into words."
    elif language.row.grammar:
        forms = "Inflections are grouped, and terms are given in dictionary form."
    elif language.code_in(has_dictionary):
        forms = "Inflections are grouped. Single words are given in dictionary form, and phrases as the text has them."
    elif isinstance(language, InflectedLanguage):
        forms = "Inflections are grouped, and terms are given as the text has them."
    else:
        forms = "Terms are given as the text has them, each inflection apart."
    if language.has_frequencies:
        return f"{forms} Everyday words are ranked low."
    return f"{forms} To have everyday words ranked low, add a general corpus."
