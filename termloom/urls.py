from django.urls import include, path

from curation.approvals import urls as approvals
from curation.teams import urls as teams
from lexicon import urls as lexicon
from termloom.server.health import health

project_patterns = [
    path("", include(module))
    for module in (
        "lexicon.urls",
        "curation.termbase.urls",
        "curation.approvals.urls",
        "lexicon.check.urls",
        "curation.urls",
        "curation.synonyms.urls",
        "curation.terms.urls",
        "curation.translations.urls",
        "curation.texts.urls",
        "curation.teams.urls",
        "curation.word_pairs.urls",
    )
]

urlpatterns = [
    path("health/", health, name="health"),
    *lexicon.site_patterns,
    *teams.site_patterns,
    *approvals.site_patterns,
    path("p/<slug:slug>/", include(project_patterns)),
    path("api/v1/", include("curation.api.urls")),
]
