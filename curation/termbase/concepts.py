"""One concept's page, and the changes that are made on it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.termbase.provenance import leading_terms, shown_extras, shown_languages, shown_pairs
from lexicon.data.concordances import lines_for
from lexicon.formats.glossaries.concepts import TEXT_FIELDS
from lexicon.formats.glossaries.json_lexicon import CHOICES
from lexicon.formats.records import STATUSES, ConceptRecord
from lexicon.models import Concept, ConceptTerm, Role
from lexicon.termbase import edits
from lexicon.termbase.changes import Action
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.merge import merge_concepts, merge_of, move_term, split_concept, surviving
from lexicon.termbase.records import record_of, records_by_id
from lexicon.termbase.rows import ADMITTED, DETAILS
from lexicon.termbase.search import find_concepts
from lexicon.termbase.suggestions import REPLACING, suggestions_for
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


class TermForm(forms.Form):
    term_type = _choice("term_type", "Type")
    part_of_speech = _choice("part_of_speech")
    gender = _choice("gender")
    usage_note = _text()
    example = _text()
    reference = _text("Source")
    case_sensitive = forms.BooleanField(label="Case-sensitive", required=False)
    do_not_translate = forms.BooleanField(label="Not to be translated", required=False)
    no_machine_translation = forms.BooleanField(label="Keep out of machine translation", required=False)


def _concept(request: ProjectRequest, concept_id: int) -> Concept:
    return get_object_or_404(request.project.concepts, pk=concept_id)


def _seen_revision(request: ProjectRequest) -> int:
    return whole_number(request.POST.get("revision"))


def _back_to(request: ProjectRequest, concept: Concept) -> HttpResponse:
    return redirect("concept", request.project.slug, concept.pk)


def _others(request: ProjectRequest, concept: Concept) -> list[tuple[int, ConceptRecord]]:
    """To merge with or move a term to: those searched for, or else those that share a term or were split from it."""
    if text := request.GET.get("q", "").strip():
        found = find_concepts(request.project, text)
    else:
        sharing = ConceptTerm.objects.filter(term__in=concept.terms.filter(removed=False).values("term"), removed=False)
        related = Q(pk__in=sharing.values("concept")) | Q(pk__in=concept.changes.values("other"))
        found = find_concepts(request.project).filter(related)
    ids = list(found.exclude(pk=concept.pk).values_list("pk", flat=True)[:OTHERS_SHOWN])
    records = records_by_id(request.project, ids, proposed=True)
    return [(pk, records[pk]) for pk in ids if pk in records]


def _reviewers_part(request: ProjectRequest, entry: Entry) -> dict[str, Any]:
    """Where the terms came from, and who changed what. A reader sees none of it."""
    project, pair, concept = request.project, request.pair, entry.concept
    source, target = (row.term.text if (row := entry.leading(code)) else "" for code in (pair.source, pair.target))
    merges = [(other, merge) for other in concept.merged.all() if (merge := merge_of(other)) and merge.reversible]
    with_sets = set(concept.merged.filter(sets__state="merged"))
    return {
        "pairs": shown_pairs(entry, pair.target),
        "lines": lines_for(pair, source, target, EXAMPLES_SHOWN) if source and target else [],
        "found": [each for each in suggestions_for(entry, pair) if each.kind != "example"] if concept.listed else [],
        "replacing": REPLACING,
        "others": _others(request, concept),
        "merges": [each for each in merges if each[1].action == Action.MERGE or each[0] not in with_sets],
        "sets": project.sets.filter(concept=concept, state="proposed"),
        "page": page_of(
            request, concept.changes.select_related("change_set__user", "other").defer("patch").order_by("-pk"), 20
        ),
    }


def _page(request: ProjectRequest, concept: Concept, typed: dict[str, str], problem: str = "") -> HttpResponse:
    project, is_reviewer = request.project, request.role.includes(Role.REVIEWER)
    entry = entries_by_id(project, [concept.pk])[concept.pk]
    concept, record = entry.concept, record_of(entry, proposed=is_reviewer)
    languages, can_edit = shown_languages(entry, record), is_reviewer and not concept.deleted
    chosen = next((row for row in entry.rows() if can_edit and row.pk == whole_number(request.GET.get("term"))), None)
    in_each = {f"definition:{each.code}": _text(f"Definition in {each.name}") for each in languages}
    stored = {name: entry.field(name) for name in (*TEXT_FIELDS, *in_each)}
    form = DetailsForm(initial=stored | typed)
    form.fields.update(in_each)
    own_facts = [(name.replace("_", " "), stored[name]) for name in TEXT_FIELDS if stored[name]]
    context = {
        "concept": concept,
        "can_edit": can_edit,
        "named": leading_terms(record, project),
        "languages": [each for each in languages if can_edit or each.terms or each.facts],
        "facts": ([] if can_edit else own_facts) + shown_extras(record.extras),
        "chosen": chosen,
        "term_form": TermForm(initial=chosen.details(), auto_id="term_%s") if chosen else None,
        "statuses": STATUSES,
        "form": form,
        "details": [form[name] for name in DetailsForm.base_fields if name != "definition"],
        "definitions": [form[name] for name in in_each],
        "has_typed_one": not typed.keys().isdisjoint(in_each),
        "stored": stored,
        "overwriting": {
            name.partition(":")[0].replace("_", " "): (stored.get(name), text) for name, text in typed.items()
        },
        "problem": problem,
    }
    context |= _reviewers_part(request, entry) if is_reviewer else {}
    return render(request, "termbase/concept.html", context, status=409 if problem else 200)


@project_view(Role.READER, "GET", "POST")
def concept_page(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept = _concept(request, concept_id)
    if request.method == "GET":
        is_in_force = concept.listed and concept.approved
        if not (is_in_force or concept.merged_into_id or request.role.includes(Role.REVIEWER)):
            raise Http404
        return _back_to(request, surviving(concept)) if concept.merged_into_id else _page(request, concept, {})
    require(request, Role.REVIEWER)
    # Only what the person changed, so that saving again after a conflict keeps a colleague's other fields.
    posted = request.POST
    names = (name for name in posted if name.partition(":")[0] in TEXT_FIELDS)
    typed = {name: str(posted[name]) for name in names if posted[name] != posted.get(f"seen_{name}")}
    try:
        edits.revise_concept(request.project, concept, request.user, typed, revision=_seen_revision(request))
    except InputError as error:
        return _page(request, surviving(concept), typed, str(error))
    messages.success(request, "Saved.")
    return _back_to(request, concept)


@project_view(Role.REVIEWER, "POST")
def change_term(request: ProjectRequest, concept_id: int) -> HttpResponse:
    posted, revision = request.POST, _seen_revision(request)
    where = request.project, _concept(request, concept_id), request.user
    action, term_id, text = posted.get("action", ""), whole_number(posted.get("term")), posted.get("text", "")
    values = {
        "describe": {name: posted.get(name, "") for name in DETAILS},
        "fold": whole_number(posted.get("base")),
        "correct": text,
    }
    if action == "add":
        edits.add_term(*where, posted.get("code", ""), text, posted.get("status", ADMITTED), revision=revision)
    elif action == "move":
        into = _concept(request, whole_number(posted.get("into")))
        move_term(*where, term_id, into, revision=revision)
        messages.success(request, "The term is in this concept now.")
        return _back_to(request, into)
    elif action in (*STATUSES, *values, "remove", "restore"):
        edits.change_term(*where, term_id, action, values.get(action), revision=revision)
    else:
        raise InputError("That is not something that can be done to a term. Reload the page.")
    return _back_to(request, where[1])


@project_view(Role.REVIEWER, "POST")
def merge(request: ProjectRequest, concept_id: int) -> HttpResponse:
    survivor, absorbed = _concept(request, concept_id), _concept(request, whole_number(request.POST.get("other")))
    merge_concepts(request.project, absorbed, survivor, request.user, revision=_seen_revision(request))
    messages.success(request, "The two concepts are one now.")
    return _back_to(request, survivor)


@project_view(Role.REVIEWER, "POST")
def split(request: ProjectRequest, concept_id: int) -> HttpResponse:
    choices = {whole_number(name[5:]): value for name, value in request.POST.items() if name.startswith("term-")}
    moved, shared = ([pk for pk, value in choices.items() if value == wanted] for wanted in ("move", "both"))
    old = _concept(request, concept_id)
    new = split_concept(request.project, old, request.user, moved, shared, revision=_seen_revision(request))
    messages.success(request, "This is the new concept.")
    return _back_to(request, new)


@project_view(Role.REVIEWER, "POST")
def change_state(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept, action = _concept(request, concept_id), request.POST.get("action")
    if action == "delete":
        edits.delete_concept(request.project, concept, request.user, revision=_seen_revision(request))
    elif action == "restore":
        edits.restore_concept(request.project, concept, request.user, revision=_seen_revision(request))
    else:
        raise InputError("That is not something that can be done to a concept. Reload the page.")
    return _back_to(request, concept)
