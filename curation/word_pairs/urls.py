from django.urls import path

from curation.word_pairs.views import listing, validation

urlpatterns = [
    path("word-pairs/", listing.word_pairs, name="word-pairs"),
    path("word-pairs/induce/", listing.induce, name="induce"),
    path("word-pairs/choose/", listing.choose, name="choose-word-pairs"),
    path("word-pairs/validate/", validation.validate, name="validate"),
    path("word-pairs/answers/", validation.answers, name="word-pair-answers"),
    path("word-pairs/undo/<int:judgment_id>/", validation.undo, name="undo-word-pair"),
    path("word-pairs/<int:item_id>/answer/", validation.answer, name="answer-word-pair"),
    path("word-pairs/<int:item_id>/synonyms/", validation.find_synonyms, name="word-pair-synonyms"),
]
