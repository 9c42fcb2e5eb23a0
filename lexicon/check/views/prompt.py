"""A text's terms as a prompt, and the check of what a language model made of it."""

from django.http import HttpResponse
from django.shortcuts import render

from lexicon.check.prompt import as_prompt, briefs_for
from lexicon.check.segments import check_segments
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view


@project_view(Role.READER, "GET", "POST")
def page(request: ProjectRequest) -> HttpResponse:
    """Nothing is stored. The text is posted only because it may be long."""
    text, translation = (request.POST.get(name, "").replace("\r\n", "\n") for name in ("text", "translation"))
    if code := request.POST.get("code"):
        request.pair = request.project.pair(code)
    return prompt_page(request, text, translation)


def prompt_page(request: ProjectRequest, text: str, translation: str = "") -> HttpResponse:
    briefs = briefs_for(request.pair, text) if text.strip() else []
    checked = check_segments(request.pair, [(text, translation)]) if text.strip() and translation.strip() else None
    context = {
        "text": text,
        "translation": translation,
        "count": len(briefs),
        "prompt": as_prompt(request.pair, briefs),
        "findings": None if checked is None else [finding for _, finding in checked],
    }
    return render(request, "consistency/prompt_answer.html" if request.htmx else "consistency/prompt.html", context)
