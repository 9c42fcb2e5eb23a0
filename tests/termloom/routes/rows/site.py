from django.core.files.uploadedfile import SimpleUploadedFile

from lexicon.projects.links import issue_link
from tests.lexicon.formats.test_many_languages import po
from tests.termloom.routes.table import ANYONE, OWNER, SIGNED_IN, Row


def catalogue(world):
    return {"files": SimpleUploadedFile("de.po", po("de", ("key", "Taste")).encode())}


ROWS = [
    Row("health", ANYONE, data={"only": "database"}),
    Row("language-hint", SIGNED_IN),
    Row("projects", SIGNED_IN),
    Row("projects", OWNER, "POST 200"),
    Row("project-from-files", OWNER, "POST 302", data=catalogue),
    Row("sign-in", ANYONE, "GET 200, POST 200, PUT 200"),
    Row("sign-in-link", ANYONE, "GET 302", (lambda world: issue_link("sign-in", user=world.colleague),)),
    Row("sign-out", ANYONE, "POST 302"),
    Row("set-up", ANYONE, "GET 200, POST 200", (lambda world: issue_link("set-up"),)),
    Row("api-tokens", SIGNED_IN, "GET 200, POST 200"),
]
