"""The encodings, other than Unicode, that a language's files come in."""

from lexicon.formats.language_codes import base_language, script_of

# Windows' code page, by language or else by script. The rest use the Western one.
CODE_PAGES = {
    "Jpan": ["cp932", "euc_jp"], "Hans": ["gb18030"], "Hant": ["cp950"], "Kore": ["cp949"], "Cyrl": ["cp1251"],
    "Grek": ["cp1253"], "Hebr": ["cp1255"], "Arab": ["cp1256"], "Thai": ["cp874"],
    **{code: ["cp1250"] for code in ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq")},
    **{code: ["cp1257"] for code in ("et", "lt", "lv")},
    "az": ["cp1254"], "tr": ["cp1254"], "vi": ["cp1258"],
}  # fmt: skip
# Files that carry these labels are written by Windows, in its larger form of the encoding.
WINDOWS_FORMS = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "iso8859-1": "cp1252"}


def legacy_encodings(*languages: str, declared: str = "") -> list[str]:
    """`declared` is Python's name for the encoding that the file itself claims."""
    if declared and not declared.startswith(("utf", "ascii")):
        return [WINDOWS_FORMS.get(declared, declared)]
    found = (CODE_PAGES.get(base_language(code)) or CODE_PAGES.get(script_of(code)) for code in languages)
    return [encoding for encodings in found for encoding in encodings or ()] or ["cp1252"]
