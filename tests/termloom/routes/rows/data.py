from tests.termloom.routes.table import ADMIN, REVIEWER, Row

ROWS = [
    Row("data", ADMIN),
    Row("upload", ADMIN, "POST"),
    Row("build", ADMIN, "POST"),
    Row("resource", ADMIN, "GET POST", ("resource",)),
    Row("remove-resource", ADMIN, "POST", ("resource",)),
    Row("cancel-job", REVIEWER, "POST", ("job",)),
    Row("retry-job", REVIEWER, "POST", ("job",)),
    Row("settings", ADMIN, "GET POST"),
]
