from django.urls import path

from curation.terms.views import screen, spreadsheets, stop_list, synonyms

urlpatterns = [
    path("terms/", screen.terms, name="terms"),
    path("terms/rows/", screen.rows, name="term-rows"),
    path("terms/decide/", screen.decide, name="decide-terms"),
    path("terms/lines/", screen.lines, name="term-lines"),
    path("terms/form/", screen.dictionary_form, name="term-form"),
    path("terms/download/", spreadsheets.download, name="download-terms"),
    path("terms/upload/", spreadsheets.upload, name="upload-terms"),
    path("stop-list/", stop_list.stop_list, name="stop-list"),
    path("stop-list/add/", stop_list.add, name="add-stop-terms"),
    path("stop-list/remove/", stop_list.remove, name="remove-stop-terms"),
    path("synonyms/", synonyms.synonyms, name="synonyms"),
]
