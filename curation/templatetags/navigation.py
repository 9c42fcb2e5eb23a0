from django import template

from curation.navigation import Navigation, Visitor, navigation_for

register = template.Library()


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> Navigation:
    request = context["request"]
    return navigation_for(Visitor(request.project, request.user, request.role), request.path, request.pair.target)
