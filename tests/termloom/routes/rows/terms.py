from django.core.files.uploadedfile import SimpleUploadedFile

from tests.fixtures.terms import decide
from tests.termloom.routes.table import ANNOTATOR, REVIEWER, Row

KEEP = {"answer": "keep", "terms": [{"term": "clavier"}]}


def marked_file(world):
    return {"file": SimpleUploadedFile("marked.csv", b"source,target,keep\nclavier,keyboard,1\n")}


def own_decision(world):
    return decide(world.project, world.user, "keep", "clavier").decision


ROWS = [
    Row("terms", ANNOTATOR),
    Row("term-rows", ANNOTATOR, "POST 200", is_json=True),
    Row("decide-terms", ANNOTATOR, "POST 200", data={"decisions": [KEEP]}, is_json=True),
    Row("term-lines", ANNOTATOR, data={"term": "clavier", "target": "keyboard"}),
    Row("term-form", ANNOTATOR, data={"term": "clavier", "side": "target", "words": "keypads"}),
    Row("download-terms", ANNOTATOR, data={"format": "csv"}),
    Row("upload-terms", ANNOTATOR, "POST 302", data=marked_file),
    Row("stop-list", ANNOTATOR),
    Row("add-stop-terms", REVIEWER, "POST 302", data={"terms": "clavier"}),
    Row("remove-stop-terms", REVIEWER, "POST 302"),
    Row("synonyms", ANNOTATOR),
    Row("api:terms", ANNOTATOR),
    Row("api:term-decisions", ANNOTATOR, "GET 200, POST 201", data=KEEP),
    Row("api:undo-term-decision", ANNOTATOR, "POST 201", (own_decision,)),
]
