from collections.abc import Sequence
from urllib.parse import urlencode

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from mlcore.consistency.replacements import Edit

register = template.Library()


@register.filter
def with_edits(text: str, edits: Sequence[Edit] | Edit) -> SafeString:
    """A translation with the old words struck out, and the new ones beside them."""
    parts, done = [], 0
    for start, end, words in [edits] if isinstance(edits, Edit) else edits:
        parts.append(format_html("{}<del>{}</del> <ins>{}</ins>", text[done:start], text[start:end], words))
        done = end
    return SafeString("".join([*parts, format_html("{}", text[done:])]))


@register.simple_tag(takes_context=True)
def report_query(context: template.Context, **changes: object) -> str:
    """The query of a report's page with its language, and what narrows it, but from its start."""
    kept = {name: context["request"].GET.get(name) for name in ("kind", "order", "q", "concept")}
    query = kept | {"language": context["language_pair"].target} | changes
    return "?" + urlencode({name: value for name, value in query.items() if value})
