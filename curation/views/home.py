"""Where a project stands, and the next useful step."""

from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render

from curation.studies.asking import waiting_draws
from curation.synonyms.handing_out import has_work
from curation.synonyms.seeds import proposals
from curation.teams.adjudication import awaits_a_ruling
from curation.teams.people import has_colleagues
from curation.word_pairs.handing_out import has_word_pairs_waiting
from lexicon.models import ConceptPair, Resource, Role
from lexicon.views.access import ProjectRequest, project_view


class Step(NamedTuple):
    page: str
    button: str
    explanation: str


def _next_step(request: ProjectRequest, *, busy: bool, proposed: int, pairs: int) -> Step | None:
    project, is_admin = request.project, request.role == Role.ADMIN
    if waiting_draws(project, request.user).exists():
        return Step("studies", "Judge the sample", "A study waits for your answers, to measure the lexicon.")
    if has_work(project, request.user):
        return Step("review", "Start reviewing", "Say which candidates are synonyms, one key for each.")
    # The first build brings the example sentences, so it is worth waiting for.
    if (project.current_build or not busy) and has_word_pairs_waiting(project, request.user):
        return Step("validate", "Validate word pairs", "Say which of the induced pairs are real translations.")
    if request.role.includes(Role.REVIEWER) and awaits_a_ruling(project) and has_colleagues(project, request.user):
        return Step("adjudication", "Settle the open items", "Rule where people disagreed or were unsure.")
    if proposed:
        return Step("seeds", "Choose seeds", "Keep the terms that are worth finding synonyms for.")
    if pairs and request.role.includes(Role.REVIEWER):
        return Step("lexicon", "Open the lexicon", "Everything is reviewed. Edit the concepts, or export them.")
    if project.current_build:
        return Step("seeds", "Start from a term", "No proposal waits. Type any term to look for its synonyms.")
    if is_admin and not busy and project.resources.ready().filter(kind=Resource.Kind.DOCUMENTS).exists():
        return Step("word-pairs", "Find word pairs", "The documents are mapped. Induce their word pairs next.")
    if is_admin and not busy:
        return Step(
            "data", "Add data", "Drop a translation memory, a phrase table, or documents and their translations."
        )
    return None


@project_view(Role.ANNOTATOR)
def home(request: ProjectRequest) -> HttpResponse:
    project = request.project
    running = list(project.jobs.unfinished().filter(parent=None).order_by("pk"))
    proposed, kept = proposals(project).count(), project.sets.active()
    pairs = ConceptPair.objects.filter(concept__project=project, removed=False, mistranslation=False)
    pair_count = pairs.values("concept", "source", "target").distinct().count()
    context = {
        "running": running,
        "step": _next_step(request, busy=bool(running), proposed=proposed, pairs=pair_count),
        "resources": project.resources.ready().count(),
        "proposed": proposed,
        "kept": kept.count(),
        "reviewed": kept.filter(assignments__finished_at__isnull=False).distinct().count(),
        "concepts": pairs.values("concept").distinct().count(),
        "pairs": pair_count,
    }
    return render(request, "projects/home.html", context)
