"""What in a string is not prose: tags, addresses, placeholders and access keys."""

import regex

GAP = "…"
SIGNS = regex.compile(r"[@/%&~<{]|www\.")
ADDRESS = regex.compile(
    r"(?<![A-Za-z0-9._%+-])(?:"
    r"(?:[A-Za-z][A-Za-z0-9+]{1,15}://|www\.|(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,12}/)"
    r"[^\s<>\"'()«»“”„\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\u3000-\u303f\uff00-\uffef]*+"
    r"|(?:mailto:)?[\p{Latin}0-9._%+-]{1,64}@[\p{Latin}0-9-]{1,63}(?:\.[\p{Latin}0-9-]{1,63}){1,8})"
)
TOUCHING_PLACEHOLDER = regex.compile(r"(?<![\d%])%(?:\d{1,2}\$)?[sd](?=\pL)")
TOUCHED = "……"
"""What is left before the word."""
TAG = regex.compile(r"</?[A-Za-z][\w:-]{0,40}(?:\s[^<>]{0,500})?/?>")
NAMED_PLACEHOLDER = regex.compile(r"\{\{? ?\$?[\w.]{1,60} ?\}\}?|%\(\w{1,60}\)[a-z]")
HOST_NAME = regex.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}(?:com|org|net|edu|gov|info|[a-z]{2})(?![\w-])")
INNER_ACCESS_KEY = regex.compile(r"(?<=\pL)[&~](?=\p{Ll}(?![a-z]{0,30}[;=]))")


def masked(text: str) -> str:
    """With every offset as it was. An access key inside a word becomes `_`, which no tokeniser cuts at."""
    if not SIGNS.search(text):
        return text
    text = TAG.sub(lambda found: " " * len(found[0]), text)
    for pattern in ADDRESS, NAMED_PLACEHOLDER:
        text = pattern.sub(lambda found: GAP.ljust(len(found[0])), text)
    text = TOUCHING_PLACEHOLDER.sub(lambda found: TOUCHED.rjust(len(found[0])), text)
    return INNER_ACCESS_KEY.sub("_", text)


def without_host_names(text: str) -> str:
    """A name like `Booking.com` may be a term, but no word inside one is a translation."""
    return HOST_NAME.sub(GAP, text) if "." in text else text


def without_access_key(word: str) -> str:
    """GTK marks one with an underscore, as in `In_voice`. Several underscores make an identifier."""
    return word.replace("_", "") if word.count("_") == 1 and not word.endswith("_") else word
