from lexicon.consistency.jobs import start_corpus_report
from lexicon.jobs.running import follow_job
from lexicon.termbase.snapshots import take_snapshot
from tests.termloom.routes.table import ANNOTATOR, REVIEWER, Row


def report(world):
    return follow_job(start_corpus_report(world.project, world.user))


def snapshot(world):
    return take_snapshot(world.project, "First")


ROWS = [
    Row("lexicon", REVIEWER),
    Row("add-concept", REVIEWER, "POST", data={"source": "souris", "target": "mouse"}),
    Row("propose-synonyms", REVIEWER, "POST"),
    Row("concept", REVIEWER, "GET POST", ("concept",), {"definition": "Holds files."}),
    Row("concept-terms", REVIEWER, "POST", ("concept",), {"action": "add", "side": "target", "text": "drawer"}),
    Row("merge-concept", REVIEWER, "POST", ("concept",), lambda world: {"other": world.other_set.concept_id}),
    Row("split-concept", REVIEWER, "POST", ("concept",)),
    Row("concept-state", REVIEWER, "POST", ("concept",), {"action": "delete"}),
    Row("export", REVIEWER),
    Row("export-losses", REVIEWER),
    Row("download-lexicon", REVIEWER),
    Row("snapshots", REVIEWER, "GET POST", data={"name": "Second"}),
    Row("snapshot", REVIEWER, "GET", (snapshot,)),
    Row("concordance", ANNOTATOR, data={"q": "dossier"}),
    Row("propose-pair", ANNOTATOR, "POST", data={"source": "traceur", "target": "plotter"}),
    Row("consistency", REVIEWER),
    Row("run-consistency", REVIEWER, "POST", data={"corpus": ""}),
    Row("dismiss-findings", REVIEWER, "POST", data={"dismiss": "0" * 16}),
    Row("consistency-report", REVIEWER, "GET", (report,)),
    Row("consistency-findings", REVIEWER, "GET", (report,)),
    Row("consistency-concept", REVIEWER, "GET", (report, "concept")),
    Row("download-consistency", REVIEWER, "GET", (report,)),
]
