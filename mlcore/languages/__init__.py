from functools import cache

from mlcore.languages.arabic import Arabic
from mlcore.languages.base import Language, Token
from mlcore.languages.chinese import Chinese
from mlcore.languages.dictionary import has_dictionary
from mlcore.languages.english import English
from mlcore.languages.german import German
from mlcore.languages.inflected import InflectedLanguage, has_stemmer
from mlcore.languages.japanese import Japanese
from mlcore.languages.korean import Korean
from mlcore.languages.rows import row_for
from mlcore.languages.southeast_asian import SoutheastAsianLanguage
from mlcore.languages.turkish import Turkish

__all__ = ["Language", "Token", "get_language"]

MODULES: dict[str, type[Language]] = {
    "ar": Arabic, "de": German, "en": English, "ja": Japanese, "ko": Korean, "zh": Chinese,
    **dict.fromkeys(["az", "tr"], Turkish),
    **dict.fromkeys(["km", "lo", "my", "th"], SoutheastAsianLanguage),
}  # fmt: skip


@cache
def get_language(code: str) -> Language:
    """The module for a language tag such as `ja` or `pt-BR`."""
    language = code.replace("_", "-").split("-")[0].lower()
    is_covered = any(has_stemmer(name) or has_dictionary(name) for name in (language, *row_for(language).listed_as))
    return MODULES.get(language, InflectedLanguage if is_covered else Language)(language)
