from django.urls import path

from lexicon.check.views import findings, prompt, reports

urlpatterns = [
    path("consistency/", reports.overview, name="consistency"),
    path("consistency/run/", reports.start, name="run-consistency"),
    path("consistency/concepts/<int:concept_id>/prefer/", reports.prefer, name="prefer-variant"),
    path("consistency/<int:job_id>/", findings.listing, name="consistency-report"),
    path("consistency/<int:job_id>/answer/", findings.answer, name="answer-findings"),
    path("consistency/<int:job_id>/variants/", reports.ranking, name="consistency-variants"),
    path("consistency/<int:job_id>/concepts/<int:concept_id>/", reports.variants, name="consistency-concept"),
    path("consistency/<int:job_id>/download/", reports.download, name="download-consistency"),
    path("consistency/<int:job_id>/mended/", reports.mended, name="mended-file"),
    path("prompt/", prompt.page, name="prompt"),
]
