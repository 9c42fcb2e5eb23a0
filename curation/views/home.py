"""Where each step of a project stands, and the next useful one."""

from collections import Counter
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from curation.judgments.term_decisions import decisions
from curation.judgments.term_states import term_states
from curation.navigation import Visitor
from curation.synonyms.handing_out import has_work
from curation.terms.listing import Filters, Listing
from curation.terms.seeding import JOB_KIND, seed_when_due, variation
from curation.translations.news import News, translation_news
from curation.word_pairs.handing_out import has_word_pairs_waiting
from lexicon.check.jobs import reports
from lexicon.data.seen_terms import new_hashes
from lexicon.data.status import DataStatus, build_states, data_status, listed_jobs
from lexicon.models import ConceptPair, Job, Project, Resource, Role
from lexicon.views.access import ProjectRequest, project_view


class Step(NamedTuple):
    page: str
    button: str
    explanation: str
    arguments: tuple[int, ...] = ()
    language: str = ""

    def address(self, project: Project) -> str:
        query = {"language": self.language} if self.language and len(project.targets) > 1 else None
        return reverse(self.page, args=[project.slug, *self.arguments], query=query)


def _is_built(project: Project) -> bool:
    return any(pair.current_build for pair in project.active_pairs)


def _new_candidates(visitor: Visitor) -> int:
    """Those that came with the latest data, and are still undecided."""
    if not len(new_hashes(visitor.project)):
        return 0
    return len(Listing(visitor.project, visitor.user).select(Filters(new=True, fixed_order=True)))


def _terms_are_exhausted(visitor: Visitor) -> bool:
    listing = Listing(visitor.project, visitor.user)
    return listing.ranking().outlook.running_out or not listing.select(Filters())


def _is_choosing_terms(visitor: Visitor) -> bool:
    """Synonyms come second: for someone who has begun on the terms, not until they turn to Review or run out."""
    project, user = visitor.project, visitor.user
    has_reviewed = user.assignments.filter(candidate_set__project=project).exists()
    has_begun = _is_built(project) and decisions(project, user).exists()
    return bool(has_begun and not has_reviewed and not _terms_are_exhausted(visitor))


def _judging_step(visitor: Visitor, news: News | None, *, busy: bool) -> Step | None:
    project, user = visitor.project, visitor.user
    if visitor.draws:
        return Step("studies", "Judge the sample", "A study waits for your answers, to measure the term base.")
    if news and news.sure:
        return Step("translations", "Fill in translations", "The memory has translations that the term base lacks.")
    pairs = [project.pair(target) for target in project.languages_of(user)]
    to_review = next((pair.target for pair in pairs if has_work(pair, user)), None)
    if to_review and not _is_choosing_terms(visitor):
        return Step("review", "Start reviewing", "Say which candidates are synonyms, one key for each.", (), to_review)
    for pair in pairs:
        # The first build brings the example sentences, so it is worth waiting for.
        if (pair.current_build or not busy) and has_word_pairs_waiting(pair, user):
            explanation = "Say which of the induced pairs are real translations."
            return Step("validate", "Validate word pairs", explanation, (), pair.target)
    if visitor.rulings:
        return Step("adjudication", "Settle the open items", "Rule where people disagreed or were unsure.")
    return None


def _terms_step(visitor: Visitor, *, decided: int, concepts: int) -> Step | None:
    if not _is_built(visitor.project):
        return None
    if not decided:
        return Step("terms", "Choose terms", "Keep the terms that belong in your glossary, one key for each.")
    if concepts and visitor.role.includes(Role.REVIEWER) and _terms_are_exhausted(visitor):
        return Step("lexicon", "Open the term base", "Few good terms are left. Edit the entries, or export them.")
    return Step("terms", "Choose terms", "Go on where you stopped. The list has learnt from the decisions so far.")


def _data_step(project: Project, status: DataStatus | None) -> Step:
    if status:
        return Step(status.page, status.button, status.text, status.arguments)
    if project.resources.ready().filter(kind=Resource.Kind.DOCUMENTS).exists():
        return Step("word-pairs", "Find word pairs", "The documents are mapped. Induce their word pairs next.")
    return Step("data", "Add data", "Drop a translation memory, a phrase table, or documents and their translations.")


@project_view(None)
def home(request: ProjectRequest) -> HttpResponse:
    if request.role == Role.READER:
        return redirect("look-up", request.project.slug)
    project, visitor = request.project, Visitor(request.project, request.user, request.role)
    seed_when_due(project)
    states, concepts = build_states(project), project.concepts.listed().count()
    # The page reloads each second during a build, and what is new is not known before its end.
    is_settled = _is_built(project) and not any(state.building for state in states)
    news = translation_news(project, request.user) if is_settled and concepts else None
    running = list(project.jobs.unfinished().filter(parent=None).order_by("pk"))
    busy, status, is_admin = bool(running), data_status(project, states), request.role == Role.ADMIN
    terms = Counter(each.state for each in term_states(project, request.user) if each.state != "known")
    pairs = ConceptPair.objects.live(project).filter(target__language__in=project.targets)
    sets = project.sets.active().filter(pair__in=project.active_pairs)
    step = _judging_step(visitor, news, busy=busy) or _terms_step(visitor, decided=terms.total(), concepts=concepts)
    if not step and is_admin and not busy:
        step, status = _data_step(project, status), None
    context = {
        "running": running,
        "shown_jobs": [job for job in listed_jobs(running, states) if job.kind != JOB_KIND],
        "building": [state for state in states if state.building] if len(states) > 1 else [],
        "summaries": [build.summary for pair in project.active_pairs if (build := pair.current_build)],
        "step": step,
        "step_address": step.address(project) if step else "",
        "status": status if status and (is_admin or status.is_fault) else None,
        "rulings": visitor.rulings,
        "resources": project.resources.ready().count(),
        "variation": variation(*project.active_pairs),
        "terms": dict(terms),
        "news": news,
        "new_candidates": _new_candidates(visitor) if is_settled else 0,
        "sets": sets.count(),
        "reviewed": sets.filter(assignments__finished_at__isnull=False).distinct().count(),
        "concepts": concepts,
        "pairs": pairs.values("concept", "source", "target").distinct().count(),
        "check": reports(project).filter(state=Job.State.DONE).first(),
    }
    return render(request, "projects/home.html", context)
