from functools import cache

from mlcore.languages.base import Language, Token

__all__ = ["Language", "Token", "get_language"]


@cache
def get_language(code: str) -> Language:
    """The module for a language tag such as `ja` or `pt-BR`."""
    return Language(code.replace("_", "-").split("-")[0].lower())
