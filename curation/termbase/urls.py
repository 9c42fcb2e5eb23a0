from django.urls import path

from curation.termbase import changes, concepts, concordance, imports, listing, selections
from curation.termbase.export import views as exports

urlpatterns = [
    path("lexicon/", listing.lexicon, name="lexicon"),
    path("lexicon/add/", listing.add_concept, name="add-concept"),
    path("lexicon/import/", listing.add_glossary, name="add-glossary"),
    path("lexicon/import/<int:resource_id>/", imports.glossary_changes, name="glossary-changes"),
    path("lexicon/bulk/", selections.edit_selection, name="edit-concepts"),
    path("lexicon/suggestions/", selections.suggestions, name="concept-suggestions"),
    path("lexicon/propose/", listing.propose_synonyms, name="propose-synonyms"),
    path("lexicon/<int:concept_id>/", concepts.concept_page, name="concept"),
    path("lexicon/<int:concept_id>/terms/", concepts.change_term, name="concept-terms"),
    path("lexicon/<int:concept_id>/merge/", concepts.merge, name="merge-concept"),
    path("lexicon/<int:concept_id>/split/", concepts.split, name="split-concept"),
    path("lexicon/<int:concept_id>/state/", concepts.change_state, name="concept-state"),
    path("lexicon/changes/", changes.change_log, name="changes"),
    path("lexicon/changes/<int:change_id>/", changes.change_page, name="change"),
    path("lexicon/export/", exports.export_page, name="export"),
    path("lexicon/export/losses/", exports.losses, name="export-losses"),
    path("lexicon/export/download/", exports.download, name="download-lexicon"),
    path("lexicon/export/<int:job_id>/", exports.download_prepared, name="download-export"),
    path("concordance/", concordance.concordance, name="concordance"),
    path("concordance/propose/", concordance.propose_pair, name="propose-pair"),
]
