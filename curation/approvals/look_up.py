"""Finding the approved concepts that a reader means, in any language and inflection."""

from collections.abc import Collection

from django.db.models import Case, Count, QuerySet, When

from lexicon.check.project_terms import find_terms
from lexicon.models import Concept, Project
from lexicon.termbase.search import find_concepts

LANGUAGES_TRIED, BEGINNING = 5, 4


def look_up(project: Project, text: str, languages: Collection[str]) -> QuerySet[Concept]:
    """What the text is or holds comes first, then what holds the text. With no text, all from A to Z."""
    if not text.strip():
        return find_concepts(project, order="alphabetical", proposed=False)
    containing = find_concepts(project, text, proposed=False)
    if containing.exists() and find_concepts(project, text, exact=True, proposed=False).exists():
        return containing
    if len(languages) > LANGUAGES_TRIED:  # Each takes seconds to load, so only those with a word that begins alike.
        alike = project.terms.filter(language__in=languages, key__contains=text.strip()[:BEGINNING].lower())
        counted = alike.values_list("language").annotate(found=Count("pk")).order_by("-found")
        languages = [code for code, _ in counted[:LANGUAGES_TRIED]]
    named = {found.concept for code in {project.source, *languages} for found in find_terms(project, text, code)}
    both = project.concepts.in_force().filter(pk__in=named) | project.concepts.filter(pk__in=containing.values("pk"))
    return both.order_by(Case(When(pk__in=named, then=0), default=1), "-frequency", "pk")
