from django.urls import path

from lexicon.check import views

urlpatterns = [
    path("consistency/", views.overview, name="consistency"),
    path("consistency/run/", views.start, name="run-consistency"),
    path("consistency/dismiss/", views.change_dismissals, name="dismiss-findings"),
    path("consistency/concepts/<int:concept_id>/prefer/", views.prefer, name="prefer-variant"),
    path("consistency/<int:job_id>/", views.ranking, name="consistency-report"),
    path("consistency/<int:job_id>/findings/", views.findings, name="consistency-findings"),
    path("consistency/<int:job_id>/concepts/<int:concept_id>/", views.variants, name="consistency-concept"),
    path("consistency/<int:job_id>/download/", views.download, name="download-consistency"),
]
