from django.urls import path

from curation.synonyms.views import answers, review, seeds, sets

urlpatterns = [
    path("seeds/", seeds.seeds, name="seeds"),
    path("seeds/start/", seeds.start, name="start-set"),
    path("seeds/suggestions/", seeds.suggestions, name="term-suggestions"),
    path("seeds/undo/<int:decision_id>/", seeds.undo, name="undo-seed"),
    path("seeds/<int:set_id>/", seeds.decide, name="decide-seed"),
    path("review/", review.review, name="review"),
    path("review/undo/<int:judgment_id>/", review.undo, name="undo-answer"),
    path("review/<int:set_id>/", review.review_set, name="review-set"),
    path("review/<int:set_id>/answer/", review.answer, name="answer"),
    path("review/<int:set_id>/split/", review.split, name="split"),
    path("review/<int:set_id>/go-on/", review.go_on, name="go-on"),
    path("review/<int:set_id>/add/", review.add_pair, name="add-pair"),
    path("review/answers/", answers.answers, name="answers"),
    path("sets/", sets.set_list, name="sets"),
    path("sets/<int:set_id>/", sets.overview, name="set"),
    path("sets/<int:set_id>/bulk/", sets.bulk, name="bulk"),
    path("sets/<int:set_id>/state/", sets.change_state, name="set-state"),
    path("sets/<int:set_id>/merge/", sets.merge, name="merge"),
    path("sets/<int:set_id>/unmerge/", sets.unmerge, name="unmerge"),
]
