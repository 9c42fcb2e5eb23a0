from django.urls import path

from curation.termbase import views

urlpatterns = [
    path("lexicon/", views.lexicon, name="lexicon"),
    path("lexicon/export/download/", views.download, name="download-lexicon"),
]
