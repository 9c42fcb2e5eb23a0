from lexicon.data.resources import stage_resource
from lexicon.projects.configuration import create_project, free_slug
from tests.fixtures.sample import write_sample
from tests.termloom.routes.table import ADMIN, REVIEWER, Row


def staged(world):
    return stage_resource(world.project, "corpus", {"main": write_sample(world.project.folder / "more.tsv", seed=1)})


def foldable(world):
    other = create_project(free_slug("more"), world.project.source, "nl")
    for member in world.project.memberships.filter(role="admin"):
        other.memberships.create(user=member.user, role="admin")
    return other.slug


ROWS = [
    Row("data", ADMIN),
    Row("upload", ADMIN, "POST 302", data=lambda world: {"files": world.upload}),
    Row("build", ADMIN, "POST 302"),
    Row("resource", ADMIN, "GET 200, POST 302", (staged,), {"kind": "corpus"}),
    Row("remove-resource", ADMIN, "POST 302", ("resource",)),
    Row("cancel-job", REVIEWER, "POST 302", ("job",)),
    Row("retry-job", REVIEWER, "POST 302", ("job",)),
    Row("fold", ADMIN, "GET 200, POST 302", (foldable,)),
    Row("settings", ADMIN, "GET 200, POST 200"),
]
