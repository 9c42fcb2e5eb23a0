from lexicon.data.resources import stage_resource
from tests.fixtures.sample import write_sample
from tests.termloom.routes.table import ADMIN, REVIEWER, Row


def staged(world):
    return stage_resource(world.project, "corpus", {"main": write_sample(world.project.folder / "more.tsv", seed=1)})


ROWS = [
    Row("data", ADMIN),
    Row("upload", ADMIN, "POST 302", data=lambda world: {"files": world.upload}),
    Row("build", ADMIN, "POST 302"),
    Row("resource", ADMIN, "GET 200, POST 302", (staged,), {"kind": "corpus"}),
    Row("remove-resource", ADMIN, "POST 302", ("resource",)),
    Row("cancel-job", REVIEWER, "POST 302", ("job",)),
    Row("retry-job", REVIEWER, "POST 302", ("job",)),
    Row("settings", ADMIN, "GET 200, POST 200"),
]
