"""One concept's page, and the changes that are made on it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.termbase.provenance import shown_extras, shown_language, shown_pairs, shown_terms
from lexicon.data.concordances import lines_for
from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, TEXT_FIELDS, languages_of
from lexicon.formats.glossaries.json_lexicon import CHOICES
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import STATUSES
from lexicon.models import Concept, ConceptTerm, Role
from lexicon.termbase import editing
from lexicon.termbase.entries import SIDES, Entry, details_of, load_entries
from lexicon.termbase.history import Action
from lexicon.termbase.published import surviving
from lexicon.termbase.records import records_of
from lexicon.termbase.regrouping import merge_concepts, split_concept, unmerge_concept
from lexicon.termbase.search import find_concepts
from lexicon.termbase.suggestions import suggestions_for
from lexicon.views.access import ProjectRequest, project_view, require, whole_number
from lexicon.views.paging import page_of
from mlcore.errors import InputError

OTHERS_SHOWN = 10
EXAMPLES_SHOWN = 3


def _text(label: str | None = None) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": 2, "dir": "auto"}))


def _line(label: str | None = None) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.TextInput({"dir": "auto"}))


def _choice(name: str, label: str | None = None) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", "Not set"), *((c, c) for c in CHOICES[name])])


class DetailsForm(forms.Form):
    definition = _text()
    subject = _line()
    part_of_speech = _choice("part_of_speech")
    example = _text()
    note = _text()
    source_definition = _text()
    target_definition = _text()


class TermForm(forms.Form):
    term_type = _choice("term_type", "Type")
    part_of_speech = _choice("part_of_speech")
    gender = _choice("gender")
    usage_note = _text()
    example = _text()
    reference = _text("Source")
    case_sensitive = forms.BooleanField(label="Case-sensitive", required=False)
    do_not_translate = forms.BooleanField(label="Not to be translated", required=False)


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


def _reviewers_part(request: ProjectRequest, entry: Entry, source: str, target: str) -> dict[str, Any]:
    """Where the terms came from, and who changed what. A reader sees none of it."""
    project, concept = request.project, entry.concept
    gone = {row.term_id for row in entry.terms.values() if row.removed}
    with_sets = concept.changes.filter(action=Action.MERGE_SETS, other__sets__state="merged").values("other")
    return {
        "removed": [row for row in entry.terms.values() if row.removed and row.base_id not in gone],
        "pairs": shown_pairs(entry),
        "lines": lines_for(project.pair(), source, target, EXAMPLES_SHOWN) if source and target else [],
        "found": [each for each in suggestions_for(entry) if each.kind != "example"] if concept.listed else [],
        "others": _others(request, entry),
        "absorbed": concept.merged.exclude(pk__in=with_sets),
        "sets": project.sets.filter(concept=concept, state="proposed"),
        "page": page_of(request, concept.changes.select_related("user", "other").order_by("-pk"), 20),
    }


def _page(request: ProjectRequest, concept: Concept, typed: dict[str, str], problem: str = "") -> HttpResponse:
    project, is_reviewer = request.project, request.role.includes(Role.REVIEWER)
    entry = load_entries(project, [concept.pk], lock=False)[concept.pk]
    concept, record, chosen = entry.concept, entry.record(), entry.terms.get(whole_number(request.GET.get("term")))
    stored, can_edit = {name: getattr(concept, name) for name in CONCEPT_FIELDS}, is_reviewer and not concept.deleted
    source, target = (row.term.text if (row := entry.leading(side)) else "" for side in SIDES)
    form, languages = DetailsForm(initial=stored | typed), languages_of(record, project.source, project.target)
    for side in SIDES:
        form.fields[f"{side}_definition"].label = f"Definition in {language_name(getattr(project, side))}"
    own_facts = [(name.replace("_", " "), stored[name]) for name in TEXT_FIELDS if stored[name]]
    context = {
        "concept": concept,
        "can_edit": can_edit,
        "leading": {"source": source, "target": target},
        "sides": [(side, shown_terms(entry, side)) for side in SIDES],
        "languages": [shown_language(language) for language in languages],
        "facts": ([] if can_edit else own_facts) + shown_extras(record.extras),
        "chosen": chosen if chosen and can_edit and not chosen.removed else None,
        "term_form": TermForm(initial=details_of(chosen), auto_id="term_%s") if chosen else None,
        "statuses": STATUSES,
        "form": form,
        "stored": stored,
        "overwriting": {name.replace("_", " "): (stored[name], text) for name, text in typed.items()},
        "problem": problem,
    }
    context |= _reviewers_part(request, entry, source, target) if is_reviewer else {}
    return render(request, "termbase/concept.html", context, status=409 if problem else 200)


@project_view(Role.READER, "GET", "POST")
def concept_page(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept = _concept(request, concept_id)
    if request.method == "GET":
        if not (concept.listed or concept.merged_into_id or request.role.includes(Role.REVIEWER)):
            raise Http404
        return _back_to(request, surviving(concept)) if concept.merged_into_id else _page(request, concept, {})
    require(request, Role.REVIEWER)
    # Only what the person changed, so that saving again after a conflict keeps a colleague's other fields.
    posted = request.POST
    typed = {
        name: posted[name] for name in CONCEPT_FIELDS if posted.get(name) not in (None, posted.get(f"seen_{name}"))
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
    elif action == "describe":
        fields = {name: posted.get(name, "") for name in TERM_FIELDS}
        editing.describe_term(*where, term_id, fields, revision=revision)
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
