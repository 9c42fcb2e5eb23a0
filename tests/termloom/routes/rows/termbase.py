from curation.termbase.export.jobs import start_export
from lexicon.data.resources import stage_resource
from lexicon.jobs.running import follow_job
from lexicon.termbase.edits import revise_concept
from tests.termloom.routes.table import ANNOTATOR, BLIND, READER, REVIEWER, Row


def change(world):
    return revise_concept(world.project, world.concept, world.user, {"note": "To be taken back."})


def glossary(world):
    (path := world.project.folder / "terms.csv").write_text("French,English\nsouris,mouse\n", "utf-8")
    return stage_resource(world.project, "glossary", {"main": path}, move=True)


def export(world):
    return follow_job(start_export(world.project, world.user, {"format": "csv", "together_with": []}))


ROWS = [
    Row("lexicon", READER, but=BLIND),
    Row("add-glossary", REVIEWER, "POST 302", data=lambda world: {"file": world.upload}),
    Row("glossary-changes", REVIEWER, "GET 200, POST 302", (glossary,)),
    Row("edit-concepts", REVIEWER, "POST 302", data=lambda world: {"concept": world.concept.pk, "change": "delete"}),
    Row("concept-suggestions", REVIEWER, "GET 200, POST 302", data=lambda world: {"concept": world.concept.pk}),
    Row("add-concept", REVIEWER, "POST 302", data={"term:fr": "souris", "term:en": "mouse"}),
    Row("propose-synonyms", REVIEWER, "POST 302"),
    Row("concept", READER, "GET 200", ("concept",), but=BLIND),
    Row("concept", REVIEWER, "POST 302", ("concept",), {"definition": "Holds files."}),
    Row("concept-terms", REVIEWER, "POST 302", ("concept",), {"action": "add", "code": "en", "text": "drawer"}),
    Row("merge-concept", REVIEWER, "POST 302", ("concept",), lambda world: {"other": world.other_set.concept_id}),
    Row(
        "split-concept",
        REVIEWER,
        "POST 302",
        ("concept",),
        lambda world: {f"term-{world.concept.terms.latest('pk').pk}": "move"},
    ),
    Row("concept-state", REVIEWER, "POST 302", ("concept",), {"action": "delete"}),
    Row("changes", REVIEWER),
    Row("change", REVIEWER, "GET 200, POST 302", (change,)),
    Row("export", READER, "GET 200, POST 302", but=BLIND),
    Row("download-export", READER, "GET 200", (export,), but=BLIND),
    Row("export-losses", READER, but=BLIND),
    Row("download-lexicon", READER, but=BLIND),
    Row("download-lexicon", REVIEWER, data={"inferred": "1"}),
    Row("concordance", ANNOTATOR, data={"q": "dossier"}),
    Row("propose-pair", ANNOTATOR, "POST 302", data={"source": "traceur", "target": "plotter"}),
]
