from django.urls import path

from curation.views import fold, home, quality, settings

urlpatterns = [
    path("", home.home, name="home"),
    path("settings/", settings.settings_page, name="settings"),
    path("settings/fold/<slug:other_slug>/", fold.fold, name="fold"),
    path("quality/", quality.quality, name="quality"),
    path("quality/evaluate/", quality.start_evaluation, name="evaluate"),
    path("quality/train/", quality.start_training, name="train"),
    path("quality/model/", quality.choose_model, name="choose-model"),
]
