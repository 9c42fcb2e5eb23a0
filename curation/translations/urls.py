from django.urls import path

from curation.translations import views

urlpatterns = [
    path("translations/", views.translations, name="translations"),
    path("translations/rows/", views.rows, name="translation-rows"),
    path("translations/decide/", views.decide, name="decide-translations"),
]
