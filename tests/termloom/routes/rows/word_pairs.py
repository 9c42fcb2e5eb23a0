from tests.fixtures.documents import import_documents, write_documents
from tests.termloom.routes.table import ADMIN, ANNOTATOR, Row


def documents(world):
    folder = world.project.folder
    return import_documents(world.project, *write_documents(folder / "a.fr.txt", folder / "a.en.txt"))


def valid_pair(world):
    return world.word_pair_judgment.rows.get().item


ROWS = [
    Row("document-map", ADMIN, arguments=(documents, 1)),
    Row("word-pairs", ANNOTATOR),
    Row("induce", ADMIN, "POST 302"),
    Row("choose-word-pairs", ADMIN, "POST 302 refused", data={"cut_off": "2"}),
    Row("validate", ANNOTATOR),
    Row("word-pair-answers", ANNOTATOR),
    Row("answer-word-pair", ANNOTATOR, "POST 302", ("word_pair",), {"reply": "invalid"}),
    Row("undo-word-pair", ANNOTATOR, "POST 302", ("word_pair_judgment",)),
    Row("word-pair-synonyms", ANNOTATOR, "POST 302", (valid_pair,)),
]
