"""What the team's parts of other screens need."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.safestring import SafeString

from curation.models import Population
from curation.studies.reports import latest_estimate
from curation.teams.guidelines import as_html, guidelines_of

register = template.Library()


@register.simple_tag(takes_context=True)
def guidelines(context: template.Context, top_level: int) -> SafeString:
    return as_html(guidelines_of(context["project"]), top_level)


@register.simple_tag(takes_context=True)
def is_set_aside(context: template.Context) -> bool:
    return context["project"].set_aside.filter(user=context["request"].user).exists()


@register.simple_tag(takes_context=True)
def estimates(context: template.Context) -> dict[str, Any]:
    kinds = (Population.Kind.INFERRED, Population.Kind.UNASKED)
    return {kind.value: latest_estimate(context["project"], kind) for kind in kinds}


@register.filter
def interval(estimate: dict[str, float] | None) -> str:
    return f"{estimate['low']:.1%} to {estimate['high']:.1%}" if estimate else "undefined"


@register.filter
def points(share: float) -> str:
    return f"{share * 100:+z.1f}".replace("-", "−")


@register.filter
def beside(first: Iterable[Any], second: Iterable[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=True))


@register.filter
def coefficient(value: float | None) -> str:
    """Kappa or alpha."""
    return "undefined" if value is None else f"{value:z.2f}".replace("-", "−")
