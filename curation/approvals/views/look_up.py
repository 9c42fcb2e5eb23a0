"""The readers' pages: looking a term up, asking for a term or a change, and what became of that."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from curation.approvals.comments import add_comments, comments_on
from curation.approvals.look_up import look_up
from curation.approvals.requests import request_change, request_term, requests_of, with_outcomes
from curation.models import Comment
from lexicon.formats.language_codes import language_names
from lexicon.models import Concept, Role
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.merge import surviving
from lexicon.termbase.records import records_by_id
from lexicon.termbase.search import all_languages, find_language
from lexicon.views.access import ProjectRequest, go_back, project_view
from lexicon.views.paging import page_of

CONCEPTS_SHOWN = 20
COMMENTS_SHOWN = 50
EVERY_LANGUAGE = "all"


def chosen_languages(request: ProjectRequest, known: list[str]) -> list[str]:
    """The one that the reader picked, here or on an earlier visit, or else those that they work in."""
    memory, project = f"reads:{request.project.pk}", request.project
    asked = request.GET.get("in") or request.session.get(memory)
    if asked in (EVERY_LANGUAGE, *known) and request.session.get(memory) != asked:
        request.session[memory] = asked
    if asked in known:
        return [asked]
    return known if asked == EVERY_LANGUAGE or request.languages == project.targets else request.languages


@project_view(Role.READER)
def look_up_page(request: ProjectRequest) -> HttpResponse:
    project, text = request.project, request.GET.get("q", "")
    known = all_languages(project)[1:]
    shown = [project.source, *chosen_languages(request, known)]
    page = page_of(request, look_up(project, text, shown), CONCEPTS_SHOWN)
    records, found = records_by_id(project, [concept.pk for concept in page]), []
    comments = comments_on(records.keys(), None if request.role.includes(Role.REVIEWER) else request.user)
    for concept in (concept for concept in page if concept.pk in records):
        record, wanted = records[concept.pk], text.strip().casefold()
        # A term that was found in another language is shown in that one too.
        met = [
            each.code for each in record.languages if wanted and any(wanted in t.text.casefold() for t in each.terms)
        ]
        languages = [record.language(code) for code in dict.fromkeys([*shown, *met])]
        found.append(
            {
                "pk": concept.pk,
                "record": record,
                "languages": [each for each in languages if each.terms or each.definition],
                "lacking": language_names([each.code for each in languages if not each.terms]),
                "comments": comments[concept.pk],
            }
        )
    context = {"page": page, "found": found, "text": text.strip(), "known": known, "shown": shown}
    is_part = request.htmx and not request.htmx.history_restore_request
    return render(request, "approvals/found.html" if is_part else "approvals/look_up.html", context)


def _thanks(request: ProjectRequest, words: str) -> HttpResponse:
    messages.success(request, words)
    address = reverse("requests", args=[request.project.slug])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def _concept(request: ProjectRequest, concept_id: int) -> Concept:
    return surviving(get_object_or_404(request.project.concepts, pk=concept_id))


@project_view(Role.READER, "GET", "POST")
def requests(request: ProjectRequest) -> HttpResponse:
    project, given = request.project, request.POST
    if request.method == "POST":
        terms = {project.source: given.get("source", "")}
        terms[find_language(project, given.get("in", request.pair.target))] = given.get("text", "")
        request_term(project, request.user, terms, given.get("reason", ""))
        return _thanks(request, "Your request has been sent. The answer will appear on this page.")
    page = page_of(request, requests_of(project, request.user), CONCEPTS_SHOWN)
    asked = with_outcomes(project, page)
    own = Comment.objects.filter(concept__project=project, user=request.user).select_related("concept").order_by("-pk")
    commented = dict.fromkeys(surviving(each.concept).pk for each in own[:COMMENTS_SHOWN])
    requested = {each.entry.concept.pk for each in asked}
    comments = comments_on({*commented, *requested}, request.user)
    others = entries_by_id(project, commented.keys() - requested) if page.number == 1 else {}
    context = {
        "page": page,
        "asked": [(each, comments.pop(each.entry.concept.pk, [])) for each in asked],
        "discussed": [(others[pk], comments[pk]) for pk in commented if pk in others],
    }
    return render(request, "approvals/requests.html", context)


@project_view(Role.READER, "POST")
def ask_for_change(request: ProjectRequest, concept_id: int) -> HttpResponse:
    given, concept = request.POST, _concept(request, concept_id)
    language = find_language(request.project, given.get("in", request.pair.target))
    request_change(request.user, concept, language, given.get("text", ""), given.get("reason", ""))
    return _thanks(request, "Your request has been sent. The answer will appear on this page.")


@project_view(Role.READER, "POST")
def comment(request: ProjectRequest, concept_id: int) -> HttpResponse:
    """A reviewer's is a note for the other reviewers, and does not wait in their inbox."""
    is_reviewer = request.role.includes(Role.REVIEWER)
    said = Comment(concept=_concept(request, concept_id), text=request.POST.get("text", ""), is_open=not is_reviewer)
    add_comments(request.project, request.user, [said])
    if is_reviewer and not request.htmx:
        return go_back(request)
    return _thanks(request, "Your comment has been sent. Any answer will appear on this page.")
