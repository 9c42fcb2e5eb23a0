"""One concept's page, and the changes that are made on it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.termbase.provenance import shown_pairs, shown_terms
from lexicon.concepts import surviving
from lexicon.concordances import lines_for
from lexicon.exporting import records_of
from lexicon.formats.concepts import TEXT_FIELDS
from lexicon.formats.records import PARTS_OF_SPEECH, STATUSES
from lexicon.models import Concept, ConceptTerm, Role
from lexicon.termbase import editing
from lexicon.termbase.entries import SIDES, Entry, load_entries
from lexicon.termbase.history import Action
from lexicon.termbase.regrouping import merge_concepts, split_concept, unmerge_concept
from lexicon.termbase.search import find_concepts
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.paging import page_of
from mlcore.errors import InputError

OTHERS_SHOWN = 10
EXAMPLES_SHOWN = 3


def _text() -> forms.CharField:
    return forms.CharField(required=False, widget=forms.Textarea({"rows": 2, "dir": "auto"}))


class DetailsForm(forms.Form):
    definition = _text()
    subject = forms.CharField(required=False, widget=forms.TextInput({"dir": "auto"}))
    part_of_speech = forms.ChoiceField(required=False, choices=[("", "Not set"), *((p, p) for p in PARTS_OF_SPEECH)])
    note = _text()
    example = _text()


def _concept(request: ProjectRequest, concept_id: int) -> Concept:
    return get_object_or_404(request.project.concepts.filter(arriving=False), pk=concept_id)


def _seen_revision(request: ProjectRequest) -> int:
    return whole_number(request.POST.get("revision"))


def _back_to(request: ProjectRequest, concept: Concept) -> HttpResponse:
    return redirect("concept", request.project.slug, concept.pk)


def _others(request: ProjectRequest, entry: Entry) -> list[Any]:
    """Concepts to merge with: those that the person searched for, or else those that share a term."""
    if text := request.GET.get("q", "").strip():
        found = find_concepts(request.project, text)
    else:
        sharing = ConceptTerm.objects.filter(term__in=[row.term_id for row in entry.rows()], removed=False)
        found = find_concepts(request.project).filter(pk__in=sharing.values("concept"))
    concepts = list(found.exclude(pk=entry.concept.pk)[:OTHERS_SHOWN])
    return list(zip(concepts, records_of(concepts), strict=True))


def _page(request: ProjectRequest, concept: Concept, typed: dict[str, str], problem: str = "") -> HttpResponse:
    project = request.project
    entry = load_entries(project, [concept.pk], lock=False)[concept.pk]
    concept, chosen = entry.concept, entry.terms.get(whole_number(request.GET.get("term")))
    stored = {name: getattr(concept, name) for name in TEXT_FIELDS}
    source, target = (row.term.text if (row := entry.leading(side)) else "" for side in SIDES)
    gone = {row.term_id for row in entry.terms.values() if row.removed}
    with_sets = concept.changes.filter(action=Action.MERGE_SETS, other__sets__state="merged").values("other")
    context = {
        "concept": concept,
        "leading": {"source": source, "target": target},
        "sides": [(side, shown_terms(entry, side)) for side in SIDES],
        "removed": [row for row in entry.terms.values() if row.removed and row.base_id not in gone],
        "chosen": chosen if chosen and not chosen.removed else None,
        "pairs": shown_pairs(entry),
        "statuses": STATUSES,
        "form": DetailsForm(initial=stored | typed),
        "stored": stored,
        "overwriting": {name.replace("_", " "): stored[name] for name in typed},
        "problem": problem,
        "lines": lines_for(project, source, target, EXAMPLES_SHOWN) if source and target else [],
        "others": _others(request, entry),
        "absorbed": concept.merged.exclude(pk__in=with_sets),
        "sets": project.sets.filter(concept=concept, state="proposed"),
        "page": page_of(request, concept.changes.select_related("user", "other").order_by("-pk"), 20),
    }
    return render(request, "termbase/concept.html", context, status=409 if problem else 200)


@project_view(Role.REVIEWER, "GET", "POST")
def concept_page(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept = _concept(request, concept_id)
    if request.method == "GET":
        return _back_to(request, surviving(concept)) if concept.merged_into_id else _page(request, concept, {})
    # Only what the person changed, so that saving again after a conflict keeps a colleague's other fields.
    posted = request.POST
    typed = {
        name: posted[name] for name in TEXT_FIELDS if name in posted and posted[name] != posted.get(f"seen_{name}")
    }
    try:
        editing.describe(request.project, concept, request.user, typed, revision=_seen_revision(request))
    except InputError as error:
        return _page(request, surviving(concept), typed, str(error))
    messages.success(request, "Saved.")
    return _back_to(request, concept)


@project_view(Role.REVIEWER, "POST")
def change_term(request: ProjectRequest, concept_id: int) -> HttpResponse:
    posted, revision = request.POST, _seen_revision(request)
    where = request.project, _concept(request, concept_id), request.user
    action, term_id, text = posted.get("action"), whole_number(posted.get("term")), posted.get("text", "")
    if action == "add" and (sides := [side for side in SIDES if side == posted.get("side")]):
        editing.add_term(*where, sides[0], text, posted.get("status", "admitted"), revision=revision)
    elif action in STATUSES:
        editing.set_status(*where, term_id, action, revision=revision)
    elif action == "fold":
        editing.fold_term(*where, term_id, whole_number(posted.get("base")) or None, revision=revision)
    elif action == "correct":
        editing.correct_term(*where, term_id, text, revision=revision)
    elif action == "remove":
        editing.remove_term(*where, term_id, revision=revision)
    elif action == "restore":
        editing.restore_term(*where, term_id, revision=revision)
    else:
        raise InputError("That is not something that can be done to a term. Reload the page.")
    return _back_to(request, where[1])


@project_view(Role.REVIEWER, "POST")
def merge(request: ProjectRequest, concept_id: int) -> HttpResponse:
    survivor, absorbed = _concept(request, concept_id), _concept(request, whole_number(request.POST.get("other")))
    merge_concepts(request.project, absorbed, survivor, request.user, revision=_seen_revision(request))
    messages.success(request, f"Merged {absorbed} into this concept.")
    return _back_to(request, survivor)


@project_view(Role.REVIEWER, "POST")
def split(request: ProjectRequest, concept_id: int) -> HttpResponse:
    choices = {whole_number(name[5:]): value for name, value in request.POST.items() if name.startswith("term-")}
    moved, shared = ([pk for pk, value in choices.items() if value == wanted] for wanted in ("move", "both"))
    old = _concept(request, concept_id)
    new = split_concept(request.project, old, request.user, moved, shared, revision=_seen_revision(request))
    messages.success(request, f"This is the new concept, split from {old}.")
    return _back_to(request, new)


@project_view(Role.REVIEWER, "POST")
def change_state(request: ProjectRequest, concept_id: int) -> HttpResponse:
    """Delete a concept, restore it, or take it out of the one that it was merged into."""
    concept, action = _concept(request, concept_id), request.POST.get("action")
    if action == "delete":
        editing.delete_concept(request.project, concept, request.user, revision=_seen_revision(request))
    elif action == "restore":
        editing.restore_concept(request.project, concept, request.user, revision=_seen_revision(request))
    elif action == "unmerge":
        unmerge_concept(request.project, concept, request.user)
    else:
        raise InputError("That is not something that can be done to a concept. Reload the page.")
    return _back_to(request, concept)
