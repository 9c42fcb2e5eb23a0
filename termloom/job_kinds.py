"""Every kind of background job. Handlers are named by path, so a process imports only those that it runs."""

from lexicon.jobs.kinds import HEAVY, QUICK, JobKind

JOB_KINDS = {
    "import": JobKind(
        "Import", "lexicon.data.imports.run_import", HEAVY, afterwards="lexicon.data.imports.after_import"
    ),
    "build": JobKind("Build", "curation.synonyms.building.run_build", HEAVY, exclusive=True),
    "rebuild": JobKind("Making the build again", "lexicon.data.builds.run_rebuild", HEAVY, exclusive=True),
    "build-shard": JobKind("Part of a build", "lexicon.data.builds.run_build_shard", HEAVY),
    "build-ranking": JobKind("Part of a build", "curation.synonyms.scores.run_rescoring", HEAVY),
    "seed-kept-terms": JobKind("Synonyms of kept terms", "curation.terms.seeding.run_seeding", QUICK, exclusive=True),
    "search-translations": JobKind(
        "Searching the memory", "curation.translations.search.run_search", QUICK, exclusive=True
    ),
    "accept-translations": JobKind(
        "Accepting translations", "curation.translations.accepting.run_accepting", QUICK, exclusive=True
    ),
    "new-text": JobKind("Reading a new text", "curation.texts.jobs.run_reading", QUICK),
    "train": JobKind("Training", "curation.synonyms.learning.run_training", QUICK, exclusive=True),
    "rescore": JobKind("Ranking", "curation.synonyms.scores.run_rescoring", QUICK, exclusive=True),
    "evaluate": JobKind("Evaluation", "curation.synonyms.learning.run_evaluation", HEAVY, exclusive=True),
    "verdicts": JobKind("New verdicts", "curation.judgments.policy.run_settling", QUICK, exclusive=True),
    "agreement": JobKind("Agreement", "curation.teams.agreement.run_agreement", QUICK, exclusive=True),
    "study": JobKind("Drawing a sample", "curation.studies.drawing.run_drawing", HEAVY),
    "induce": JobKind("Word pairs", "curation.word_pairs.induction.run_induction", HEAVY, exclusive=True),
    "consistency": JobKind("Consistency report", "lexicon.check.jobs.run_report", HEAVY),
    "export": JobKind("Export", "curation.termbase.export.jobs.run_export", HEAVY),
    "preview-glossary": JobKind("Comparing a glossary", "curation.termbase.imports.run_preview", HEAVY),
    "snapshot": JobKind("Snapshot", "lexicon.termbase.snapshots.run_snapshot", HEAVY),
    "propose-synonyms": JobKind("Synonyms for the glossary", "curation.synonyms.glossary_sets.run_proposals", HEAVY),
}

# A worker calls these about once a minute.
CHORES = [
    "curation.terms.seeding.seed_where_due",
    "curation.synonyms.learning.retrain_where_due",
    "lexicon.data.builds.clear_old_builds",
    "lexicon.projects.deletion.clear_deleted_projects",
    "lexicon.data.resources.clear_removed_resources",
    "lexicon.termbase.imports.discard_killed_imports",
    "termloom.server.housekeeping.clear_leftovers",
]
