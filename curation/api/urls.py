from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from curation.api import (
    checks,
    concepts,
    evidence,
    jobs,
    judging,
    projects,
    proposals,
    resources,
    sets,
    suggestions,
    terms,
    texts,
)

app_name = "api"

project_patterns = [
    path("", projects.OneProject.as_view(), name="project"),
    path("resources/", resources.Resources.as_view(), name="resources"),
    path("resources/<int:id>/", resources.OneResource.as_view(), name="resource"),
    path("jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:id>/cancel/", jobs.CancelJob.as_view(), name="cancel-job"),
    path("jobs/<int:id>/retry/", jobs.RetryJob.as_view(), name="retry-job"),
    path("terms/", terms.Terms.as_view(), name="terms"),
    path("term-decisions/", terms.TermDecisions.as_view(), name="term-decisions"),
    path("term-decisions/<int:id>/undo/", terms.UndoTermDecision.as_view(), name="undo-term-decision"),
    path("suggestions/", suggestions.Suggestions.as_view(), name="suggestions"),
    path("translation-decisions/", suggestions.TranslationDecisions.as_view(), name="translation-decisions"),
    path("texts/", texts.Texts.as_view(), name="texts"),
    path("texts/<int:id>/", texts.OneText.as_view(), name="text"),
    path("texts/<int:id>/terms/", texts.TextTerms.as_view(), name="text-terms"),
    path("texts/<int:id>/glossary/", texts.TextGlossary.as_view(), name="text-glossary"),
    path("sets/", sets.Sets.as_view(), name="sets"),
    path("sets/<int:id>/", sets.OneSet.as_view(), name="set"),
    path("sets/<int:id>/members/", sets.Members.as_view(), name="members"),
    path("sets/<int:id>/keep/", sets.KeepSet.as_view(), name="keep-set"),
    path("sets/<int:id>/discard/", sets.DiscardSet.as_view(), name="discard-set"),
    path("sets/<int:id>/answers/", judging.Answers.as_view(), name="answers"),
    path("sets/<int:id>/synonyms/", judging.Synonyms.as_view(), name="synonyms"),
    path("next-question/", judging.NextQuestion.as_view(), name="next-question"),
    path("judgments/", judging.Judgments.as_view(), name="judgments"),
    path("judgments/<int:id>/undo/", judging.UndoJudgment.as_view(), name="undo-judgment"),
    path("concordance/", evidence.Concordance.as_view(), name="concordance"),
    path("translations/", evidence.Translations.as_view(), name="translations"),
    path("concepts/", concepts.Concepts.as_view(), name="concepts"),
    path("concepts/<path:id>/", concepts.OneConcept.as_view(), name="concept"),
    path("occurrences/", concepts.Occurrences.as_view(), name="occurrences"),
    path("prompt/", checks.Prompt.as_view(), name="prompt"),
    path("check/", checks.Check.as_view(), name="check"),
    path("proposals/", proposals.Proposals.as_view(), name="proposals"),
    path("export/", concepts.Export.as_view(), name="export"),
]

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api/reference.html"),
        name="docs",
    ),
    path("projects/", projects.Projects.as_view(), name="projects"),
    path("projects/<slug:slug>/", include(project_patterns)),
]
