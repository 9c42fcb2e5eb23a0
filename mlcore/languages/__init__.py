from functools import cache

from mlcore.languages.base import Language, Token
from mlcore.languages.chinese import Chinese
from mlcore.languages.english import English
from mlcore.languages.french import French
from mlcore.languages.german import German
from mlcore.languages.japanese import Japanese
from mlcore.languages.korean import Korean
from mlcore.languages.spanish import Spanish

__all__ = ["Language", "Token", "get_language"]

MODULES: dict[str, type[Language]] = {
    "de": German, "en": English, "es": Spanish, "fr": French, "ja": Japanese, "ko": Korean, "zh": Chinese,
}  # fmt: skip


@cache
def get_language(code: str) -> Language:
    """The module for a language tag such as `ja` or `pt-BR`."""
    language = code.replace("_", "-").split("-")[0].lower()
    return MODULES.get(language, Language)(language)
