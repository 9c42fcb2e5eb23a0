"""What a project tells its annotators."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from curation.judgments.policy import change_review_policy
from curation.models import ReviewPolicy
from lexicon.models import Project
from mlcore.errors import InputError

MAX_LENGTH = 20_000
DEFAULT = """\
# Synonyms

Say **yes** when both terms name the same concept as the seed, so that a translator could use one for the other.

- Spelling variants, plurals and abbreviations count: *e-mail*, *email*, *emails*.
- A short form counts when it is used for the whole: *callback* for *callback function*.

Say **no** when either term is

- broader or narrower: *file* or *log file* for *text file*;
- only related: *print* for *printer*;
- a fragment, or has stray words: *of the printer*;
- not a translation of the other.

Go by how the terms are used in the example sentences, not by every sense that they could have. If the concept is
right but a term is cut or misspelt, **correct** it. If the data uses a wrong term for this concept, mark it as a
**mistranslation**. When variants are asked together and your answer differs among them, **split** the group.

# Word pairs

- **V**: a pair that a dictionary could list as it stands.
- **P**: a right translation that changes the part of speech, as a noun rendered by a verb.
- **I**: right but incomplete, because one word is part of a longer expression.
- **Invalid**: none of these.

Mark a useful pair **Specific** if it belongs in this field's glossary, **General** if in a general dictionary, or both.

# When in doubt

Answer **unsure** rather than guess, and leave a comment. Answer on your own: agreement tells something only when
the answers are independent.
"""

# No raw HTML and no images: the text is an admin's, and every member's browser shows it.
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def guidelines_of(project: Project) -> str:
    return ReviewPolicy.of(project).guidelines or DEFAULT


def as_html(text: str, top_level: int) -> SafeString:
    """Markdown, with its largest heading at `top_level` so that it fits the page around it."""
    tokens = _markdown.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    shift = top_level - min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) + shift)}"
    for token in tokens:
        token.attrs.pop("style", None)  # the alignment of table cells, which the content security policy forbids
        if token.type == "paragraph_open":
            token.attrSet("dir", "auto")
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


def change_guidelines(project: Project, text: str) -> None:
    """Empty text brings back the default."""
    text = "\n".join(text.splitlines()).strip()
    if len(text) > MAX_LENGTH:
        raise InputError(f"The guidelines have {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    change_review_policy(project, guidelines="" if text == DEFAULT.strip() else text)
