"""New text: the dropped texts, one text's terms in the Terms screen's table, and the text with them marked."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh
from rest_framework import serializers

from curation.terms import screens
from curation.terms.requests import NarrowingSerializer
from curation.terms.screens import Data, RowsWanted, attachment, checked
from curation.terms.spreadsheets import write_sheet
from curation.terms.views.screen import filters_in, history, languages_in, lines_context
from curation.texts.downloads import RESEARCH_SIZES, file_name, glossary_file, research_sheet
from curation.texts.jobs import add_text, open_text, remove_text, texts_of
from curation.texts.listing import GROUPS, LISTS, TEXT_ORDERS, TextListing
from curation.texts.marking import marks_in, pieces_of
from curation.texts.terms import sentence_around
from lexicon.check.prompt import LONGEST_TEXT
from lexicon.check.views.prompt import prompt_page
from lexicon.formats.messages import Passage
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.uploads import received, scratch_folder
from mlcore.records import Span

SENTENCES_SHOWN = 5
PASSAGES_A_PAGE = 150


class TextTermsWanted(NarrowingSerializer, RowsWanted):
    state = serializers.ChoiceField(list(LISTS), required=False)
    sort = serializers.ChoiceField(list(TEXT_ORDERS), required=False)
    grouped_by = serializers.CharField(default="")


def _job(request: ProjectRequest, job_id: int) -> Job:
    return get_object_or_404(texts_of(request.project), pk=job_id)


def _listing(request: ProjectRequest, job: Job, languages: list[str]) -> TextListing:
    return TextListing(request.project, request.user, languages, open_text(request.project, job))


def _wanted_listing(request: ProjectRequest, job: Job, wanted: Data) -> TextListing:
    """The language whose groups are shown always has a column."""
    picked = {*languages_in(request, wanted), wanted["grouped_by"]}
    return _listing(request, job, [code for code in request.languages if code in picked])


@project_view(Role.ANNOTATOR)
def texts(request: ProjectRequest) -> HttpResponse:
    return render(request, "texts/texts.html", {"page": page_of(request, texts_of(request.project))})


@project_view(Role.ANNOTATOR, "POST")
def add(request: ProjectRequest) -> HttpResponse:
    with scratch_folder() as scratch:
        job = add_text(request.project, request.user, received(request, "files", scratch), request.POST.get("text", ""))
    address = reverse("text", args=[request.project.slug, job.pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


@project_view(Role.ANNOTATOR, "POST")
def remove(request: ProjectRequest, job_id: int) -> HttpResponse:
    remove_text(request.project, request.user, job := _job(request, job_id))
    messages.success(request, f"Removed “{job.subject}”. What was decided about its terms stays.")
    return redirect("new-texts", request.project.slug)


def _page(request: ProjectRequest, listing: TextListing, wanted: Data) -> Data:
    code = wanted["grouped_by"] if wanted["grouped_by"] in listing.languages else listing.languages[0]
    selection = listing.select(filters_in(wanted), code, wanted["shown"], wanted["first"])
    advice = "Keep what this job needs. A term with no translation yet is kept too, and waits for one."
    return {
        **screens.page_from(selection, wanted, listing.describe),
        "languages": screens.columns(request, listing.languages),
        "grouped_by": code,
        "outlook": {"text": advice, "running_out": False},
    }


@project_view(Role.ANNOTATOR)
@never_cache
def text(request: ProjectRequest, job_id: int) -> HttpResponse:
    job, slug = _job(request, job_id), request.project.slug
    if job.state != Job.State.DONE:
        return render(request, "texts/waiting.html", {"job": job})
    if request.htmx:
        return HttpResponseClientRefresh()  # the page that waited for it
    wanted = checked(TextTermsWanted, screens.query_of(request, "terms"))
    listing = _wanted_listing(request, job, wanted)
    addresses = {name: reverse(f"text-{name}", args=[slug, job.pk]) for name in ("rows", "lines")}
    addresses["decide"] = reverse("decide-terms", args=[slug])
    start = {"page": _page(request, listing, wanted), "history": history(request, listing, listing.describe)}
    context = {
        "job": job,
        "filters": filters_in(wanted),
        "states": LISTS,
        "rare_states": ("rejected", "skipped", "taken", "stopped"),
        "orders": TEXT_ORDERS,
        "files": listing.terms.file_names,
        "formats": FORMATS,
        "research_sizes": RESEARCH_SIZES,
    }
    context |= screens.screen_context(request, "terms", addresses, shows_groups=True, **start)
    return render(request, "texts/text.html", context)


@project_view(Role.ANNOTATOR, "POST")
def rows(request: ProjectRequest, job_id: int) -> HttpResponse:
    job, wanted = _job(request, job_id), checked(TextTermsWanted, screens.json_body(request))
    return JsonResponse(_page(request, _wanted_listing(request, job, wanted), wanted))


@project_view(Role.ANNOTATOR)
def lines(request: ProjectRequest, job_id: int) -> HttpResponse:
    """The term in this text, and then in the memory."""
    listing, sentences = _listing(request, _job(request, job_id), []), dict[str, tuple[Passage, set[Span]]]()
    for number in (n for n in listing.numbers_of([request.GET.get("term", "")]).tolist() if n >= 0):
        term, passages = listing.terms.terms[number], listing.text.passages
        in_example = [
            use for use in term.uses if use.passage == term.example.passage and use.start >= term.example.start
        ]
        for use in (*in_example[:1], *term.uses[:SENTENCES_SHOWN]):
            place = sentence_around(passages, use)
            spans = sentences.setdefault(listing.text.at(place), (passages[use.passage], set()))[1]
            spans.add((use.start - place.start, use.end - place.start))
    context = lines_context(request) | {"sentences": list(sentences.items())[:SENTENCES_SHOWN]}
    return JsonResponse({"html": render_to_string("texts/lines.html", context)})


@project_view(Role.ANNOTATOR)
def document(request: ProjectRequest, job_id: int) -> HttpResponse:
    job, code = _job(request, job_id), request.pair.target
    listing = _listing(request, job, [code])
    passages = listing.text.passages
    page = page_of(request, range(len(passages)), PASSAGES_A_PAGE)
    marks = marks_in(listing, code, list(page))
    context: dict[str, Any] = {
        "job": job,
        "page": page,
        "passages": [(passages[number], pieces_of(passages[number].text, marks[number])) for number in page],
        "has_several_files": len(listing.terms.file_names) > 1,
        "groups": GROUPS,
        "languages": screens.columns(request, request.languages),
    }
    return render(request, "texts/document.html", context)


@project_view(Role.REVIEWER)
def prompt(request: ProjectRequest, job_id: int) -> HttpResponse:
    text = "\n".join(each.text for each in open_text(request.project, _job(request, job_id)).passages)
    if len(text) > LONGEST_TEXT:
        text = text[:LONGEST_TEXT].rpartition("\n")[0] or text[:LONGEST_TEXT]
        messages.warning(request, f"Only the first {len(text):,} characters are here. Paste the rest in parts.")
    return prompt_page(request, text)


@project_view(Role.REVIEWER)
def glossary(request: ProjectRequest, job_id: int) -> FileResponse:
    """A format of two languages takes the one whose groups are shown."""
    job, format = _job(request, job_id), request.GET.get("format", "xlsx")
    languages = screens.picked_languages(request, request.GET.get("languages", ""))
    if format in FORMATS and not FORMATS[format].multilingual:
        languages = screens.picked_languages(request, request.GET.get("grouped_by", languages[0]))[:1]
    return glossary_file(request.project, job, languages, format)


@project_view(Role.ANNOTATOR)
def research(request: ProjectRequest, job_id: int) -> FileResponse:
    job, format = _job(request, job_id), request.GET.get("format", "xlsx")
    code = screens.picked_languages(request, request.GET.get("grouped_by", ""))[0]
    limit = min(whole_number(request.GET.get("limit"), RESEARCH_SIZES[0]), max(RESEARCH_SIZES))
    sheet = research_sheet(_listing(request, job, [code]), code, limit)
    return attachment(file_name(job, f"research-{code}", format), lambda stream: write_sheet(sheet, stream, format))
