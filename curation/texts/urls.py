from django.urls import path

from curation.texts import views

urlpatterns = [
    path("texts/", views.texts, name="new-texts"),
    path("texts/add/", views.add, name="add-text"),
    path("texts/<int:job_id>/", views.text, name="text"),
    path("texts/<int:job_id>/rows/", views.rows, name="text-rows"),
    path("texts/<int:job_id>/lines/", views.lines, name="text-lines"),
    path("texts/<int:job_id>/document/", views.document, name="text-document"),
    path("texts/<int:job_id>/glossary/", views.glossary, name="text-glossary"),
    path("texts/<int:job_id>/prompt/", views.prompt, name="text-prompt"),
    path("texts/<int:job_id>/research/", views.research, name="text-research"),
    path("texts/<int:job_id>/remove/", views.remove, name="remove-text"),
]
