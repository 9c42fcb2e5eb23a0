from django.core.files.uploadedfile import SimpleUploadedFile

from lexicon.jobs.running import follow_job
from tests.curation.api.test_endpoints import BASE, api


def test_a_program_adds_edits_merges_and_deletes_concepts(reviewer):
    client = api(reviewer)
    made, other = (
        client.post(f"{BASE}concepts/", body, format="json").json()
        for body in ({"source": "clef", "definition": "Opens"}, {"source": "serrure", "target": "lock"})
    )
    address = f"{BASE}concepts/{made['id']}/"

    def patch(**body):
        return client.patch(address, body, format="json")

    edits = [
        {"side": "source", "text": "clef", "spelling": "clé", "gender": "feminine"},
        {"side": "target", "text": "key"},
    ]
    edited = patch(terms=edits, revision=made["revision"]).json()
    assert (edited["source_terms"][0]["gender"], edited["pairs"][0]["source"]) == ("feminine", "clé")
    assert patch(note="Late", revision=made["revision"]).status_code == 409
    assert patch(note="Half", terms=[{"side": "source", "text": "clé", "gender": "blue"}]).status_code == 400
    assert patch(defintion="Misspelt").status_code == 400
    assert client.get(address).json() == edited
    patch(merge=other["id"])
    assert client.get(f"{BASE}concepts/{other['id']}/").json()["id"] == made["id"]
    assert (client.delete(address).status_code, client.get(address).status_code) == (204, 404)
    assert patch(restore=True).json()["definition"] == "Opens"


def test_the_entries_in_a_text_come_with_their_offsets(empty_project, reviewer):
    client, text = api(reviewer), "😀 Changez les mots de passe."
    glossary = SimpleUploadedFile("terms.csv", b"id,French,English\na/1,mot de passe,password\nb,souris,mouse\n")
    resource = client.post(f"{BASE}resources/", {"kind": "glossary", "file": glossary}, format="multipart").json()
    follow_job(empty_project.jobs.get(pk=resource["job"]))
    assert client.get(f"{BASE}resources/{resource['id']}/").json()["state"] == "ready"
    found = client.post(f"{BASE}occurrences/", {"text": text}, format="json").json()
    (hit,), (concept,) = found["occurrences"], found["concepts"]
    assert (text[hit["start"] : hit["end"]], hit["term"], hit["concept"]) == ("mots de passe", "mot de passe", "a/1")
    assert concept == client.get(f"{BASE}concepts/a/1/").json()
    assert concept["target_terms"][0]["text"] == "password"
