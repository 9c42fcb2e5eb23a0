from lexicon.check.jobs import reports_of, start_corpus_report, start_translation_report
from lexicon.jobs.running import follow_job
from tests.lexicon.formats.support import tmx, unit
from tests.termloom.routes.table import BLIND, READER, REVIEWER, Row


def report(world):
    return follow_job(start_corpus_report(world.project, world.user))


def delivery(world):
    """One for a world, since a row's address and its form both ask for it."""
    if not (job := world.project.jobs.filter(subject="delivery.tmx").first()):
        path = world.project.folder / "delivery.tmx"
        path.write_text(tmx(unit(("fr", "Le dossier"), ("en", "The thing"))), "utf-8")
        job = follow_job(start_translation_report(world.project, world.user, {"main": path}, {}))
    return job


def dismissal(world):
    return {"action": "dismiss", "about": reports_of(world.project, delivery(world))[0].findings()[0].id}


ROWS = [
    Row("consistency", REVIEWER),
    Row("run-consistency", REVIEWER, "POST 302", data={"corpus": ""}),
    Row("prefer-variant", REVIEWER, "POST 302", ("concept",), {"side": "target", "term": "folder"}),
    Row("consistency-report", REVIEWER, "GET 200", (delivery,)),
    Row("answer-findings", REVIEWER, "POST 302", (delivery,), dismissal),
    Row("mended-file", REVIEWER, "GET 200", (delivery,)),
    Row("consistency-variants", REVIEWER, "GET 200", (report,)),
    Row("consistency-concept", REVIEWER, "GET 200", (report, "concept")),
    Row("download-consistency", REVIEWER, "GET 200", (report,)),
    Row("prompt", READER, "GET 200, POST 200", data={"text": "Deux dossiers."}, but=BLIND),
    Row("api:prompt", READER, "POST 200", data={"text": "Deux dossiers."}, but=BLIND),
    Row("api:check", READER, "POST 200", data={"segments": [{"source": "Un dossier", "target": "A thing"}]}, but=BLIND),
    Row("api:proposals", READER, "POST 201", data={"terms": {"fr": "souris", "en": "mouse"}}, but=BLIND),
]
