"""Tags that every template has: terms and sentences in their own language, links and percentages."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from lexicon.formats.language_codes import language_name, language_names
from lexicon.models import Project, Term
from lexicon.views.reading_form import naming_fields
from mlcore.languages import get_language
from mlcore.records import Span

register = template.Library()
register.filter(naming_fields)
register.filter(language_name)

CONTEXT_CHARACTERS = 160
LANGUAGES_NAMED = 4


@cache
def _language_attributes(tag: str) -> SafeString:
    return format_html('lang="{}" dir="{}"', tag, get_language(tag).direction)


@register.simple_tag(takes_context=True)
def language(context: template.Context, which: str) -> SafeString:
    """The lang and dir attributes for text in a language, or on the "source" or "target" side of the page's pair."""
    return _language_attributes(context["language_pair"].code(which) if which in ("source", "target") else which)


@register.simple_tag(takes_context=True)
def term(context: template.Context, text: object, which: str) -> SafeString:
    code = text.language if isinstance(text, Term) else which
    return format_html('<bdi class="term" {}>{}</bdi>', language(context, code), str(text))


@register.simple_tag(takes_context=True)
def pair(context: template.Context, value: Any) -> SafeString:
    """Anything with a source and a target."""
    source, target = term(context, value.source, "source"), term(context, value.target, "target")
    return format_html('<span class="pair">{} <span class="slash">/</span> {}</span>', source, target)


@register.filter
def marked(text: str, spans: Sequence[Span]) -> SafeString:
    """A sentence with its spans highlighted, cut short far from the first of them."""
    spans = sorted(spans)
    first = spans[0] if spans else (0, CONTEXT_CHARACTERS)
    place, end = max(0, first[0] - CONTEXT_CHARACTERS), min(len(text), first[1] + CONTEXT_CHARACTERS)
    opening, pieces = "…" if place else "", []
    for start, stop in spans:
        if start < end and stop > place:
            start = max(start, place)
            pieces.append(f"{escape(text[place:start])}<mark>{escape(text[start:stop])}</mark>")
            place = stop
    closing = "…" if max(place, end) < len(text) else ""
    # A question has forty of these, and format_html takes several times longer.
    return SafeString("".join([opening, *pieces, escape(text[place:end]), closing]))


@register.simple_tag(takes_context=True)
def link(context: template.Context, name: str, *arguments: object) -> str:
    """The address of a page of the current project."""
    return reverse(name, args=[context["project"].slug, *arguments])


@register.simple_tag(takes_context=True)
def pair_link(context: template.Context, name: str, **query: object) -> str:
    """As `link`, for a page about one language. It names this page's, since another tab may choose another."""
    if len(context["project"].targets) > 1:
        query["language"] = context["language_pair"].target
    return link(context, name) + (f"?{urlencode(query)}" if query else "")


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, title: str) -> SafeString:
    address, path = link(context, name), context["request"].path
    here = path == address or (name != "home" and path.startswith(address))
    return format_html('<a href="{}"{}>{}</a>', address, SafeString(' aria-current="page"' if here else ""), title)


@register.filter
def direction(project: Project) -> str:
    """Such as "English → German and French"."""
    targets = project.targets
    into = language_names(targets) if len(targets) <= LANGUAGES_NAMED else f"{len(targets)} languages"
    return f"{language_name(project.source)} → {into}"


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "undefined" if share is None or share == "" else f"{share:.{digits}%}"


@register.filter
def likelihood(probability: float) -> str:
    """A classifier is never certain, so rounding must not say that it is."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"
