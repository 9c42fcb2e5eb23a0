from lexicon.links import issue_link
from tests.termloom.routes.table import ANYONE, OWNER, SIGNED_IN, Row

ROWS = [
    Row("health", ANYONE),
    Row("projects", SIGNED_IN),
    Row("projects", OWNER, "POST"),
    Row("sign-in", ANYONE, "GET POST PUT"),
    Row("sign-in-link", ANYONE, "GET", (lambda world: issue_link("sign-in", user=world.colleague),)),
    Row("sign-out", ANYONE, "POST"),
    Row("set-up", ANYONE, "GET POST", (lambda world: issue_link("set-up"),)),
    Row("api-tokens", SIGNED_IN, "GET POST"),
]
