import random

from django.urls import reverse

from lexicon.formats.glossaries.concepts import forms
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.records import record_of, records_by_id
from lexicon.termbase.snapshots import compare, snapshot_records, take_snapshot
from tests.fixtures.concepts import concept_records, import_glossary
from tests.fixtures.projects import client_of

WORDS = ["key", "keys", "Key", "lock", "locks", "door"]
GLOSSARY = "id,French,English\n1,key,key\n1,lock,keys\n2,door,lock\n2,keys,door\n3,locks,door\n"
TERM_ACTIONS = ["add", "add", "preferred", "admitted", "deprecated", "fold", "correct", "remove", "restore", "move"]


def random_request(rng, concept, concepts):
    terms = list(concept.terms.values_list("pk", flat=True)) or [0]
    on_term = {"term": rng.choice(terms), "base": rng.choice([*terms, ""]), "text": rng.choice(WORDS)}
    on_term |= {"action": rng.choice(TERM_ACTIONS), "code": rng.choice(["fr", "en"]), "into": rng.choice(concepts).pk}
    return rng.choice(
        [("concept-terms", on_term)] * 5
        + [("split-concept", {f"term-{pk}": rng.choice(["stay", "move", "both", "both"]) for pk in terms})] * 2
        + [("merge-concept", {"other": rng.choice(concepts).pk})]
        + [("concept-state", {"action": rng.choice(["delete", "restore", "restore"])})]
        + [("change", {})] * 2
    )


def test_any_run_of_edits_leaves_sound_concepts(empty_project, reviewer, tmp_path):
    project, client, rng = empty_project, client_of(reviewer), random.Random(0)
    import_glossary(project, tmp_path, GLOSSARY)
    snapshot = take_snapshot(project, "Start")
    for step in range(1, 81):
        concepts = list(project.concepts.order_by("pk"))
        concept = rng.choice(concepts)
        name, form = random_request(rng, concept, concepts)
        address = reverse(
            name,
            args=[
                project.slug,
                (rng.choice(project.change_sets.order_by("-pk")[:4]) if name == "change" else concept).pk,
            ],
        )
        assert client.post(address, form | {"revision": concept.revision}).status_code == 302
        if step % 40 == 0:
            import_glossary(project, tmp_path, GLOSSARY)
        for record in concept_records(project):
            sources, targets = forms(record.source_terms), forms(record.target_terms)
            assert sources or targets
            assert all(pair.source in sources and pair.target in targets for pair in record.pairs)
    assert project.concepts.filter(changes__change_set__action="edit").count() > 5
    for entry in entries_by_id(project, list(project.concepts.values_list("pk", flat=True))).values():
        stored = record_of(entry)
        entry.derive()
        assert record_of(entry) == stored
        assert client.get(reverse("concept", args=[project.slug, entry.concept.pk]), follow=True).status_code == 200
    unchanged = {record.id for record in set(snapshot_records(snapshot)) & set(records_by_id(project).values())}
    assert unchanged.isdisjoint(changed.record.id for changed in compare(project, snapshot))
