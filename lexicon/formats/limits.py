"""How much the readers accept. docs/formats.md states these for users."""

MB = 2**20
GB = 2**30

UNPACKED_BYTES = 64 * GB
"""What a gzip file, or a zip archive of corpora, may unpack to."""
PACKING_RATIO = 300
"""Text packs about 5 to 1, and the most repetitive XML under 100 to 1."""
PACKING_RATIO_FROM_BYTES = 64 * MB
"""Below this unpacked size any ratio is accepted."""
ARCHIVE_MEMBERS = 20_000
ARCHIVE_INDEX_BYTES = ARCHIVE_MEMBERS * 512

LINE_CHARACTERS = 1_000_000
"""Also of a CSV row whose quoted cells run over several lines."""
BLANK_CHARACTERS = 16_000_000
"""White space in a row, with no text between."""
COLUMNS = 16_384
GLOSSARY_COLUMNS = 2_500
"""Phrase writes some twenty for each language."""

XML_DEPTH = 100
XML_UNIT_BYTES = 100 * MB
"""One unit, or the header before the first. Trados embeds the whole original document there."""
XML_UNIT_NODES = 1_000_000
"""Tags, attributes and references."""

# These formats are held in memory while they are read.
CATALOGUE_BYTES = 64 * MB
MENDED_BYTES = 64 * MB
"""Of a file that is mended, or of all the files of such an archive."""
WORKBOOK_BYTES = 512 * MB
"""Unpacked, and again with each shared string counted in every cell that shows it."""
WORKBOOK_CELLS = 20_000_000
JSON_BYTES = 128 * MB
JSON_VALUES = 10_000_000
KEYED_BYTES = 64 * MB
KEYED_VALUES = 2_000_000
FLUENT_BYTES = 2 * MB
"""Its parser is slow, and Firefox's largest file has 0.1 MB."""
KEY_DEPTH = 20
KEY_CHARACTERS = 1_000
"""Of the keys that lead to a nested JSON object."""
GATHERED_ROWS = 1_000_000
"""Of a judgments file, or of a glossary whose rows are gathered into concepts."""
RECORD_ENTRIES = 10_000_000
"""Items, and again judgments, in a record. Only their ids are held."""
DOCUMENT_BYTES = 256 * MB
MARKUP_DOCUMENT_BYTES = 32 * MB
DOCUMENT_ARCHIVE_BYTES = 1 * GB
PDF_PAGES = 5_000
PDF_CHARACTERS = 20_000_000
PDF_MEMORY_BYTES = 1 * GB
PDF_SECONDS = 120
"""Of CPU time."""
DATABASE_VALUE_BYTES = 1 * MB
PACKED_DATABASE_BYTES = 4 * GB
"""A Trados memory that comes gzipped or in an archive has to be unpacked to disk."""

CONCEPT_TERMS = 1_000
"""In one language."""


def unpacked_allowance(packed_bytes: int, most: int = UNPACKED_BYTES) -> int:
    return min(most, max(PACKING_RATIO_FROM_BYTES, packed_bytes * PACKING_RATIO))


def in_words(size: int) -> str:
    return f"{size / GB:.3g} GB" if size >= GB else f"{size / MB:.0f} MB"
