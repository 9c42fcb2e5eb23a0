from importlib import import_module

import pytest
from django.apps import apps

from curation.exchange.judgment_tables import import_judgments
from curation.models import CandidateSet, Item, Judgment
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.judgments import read_judgments
from lexicon.models import Concept, Term
from lexicon.projects.configuration import create_project
from tests.fixtures.concepts import concept_with
from tests.fixtures.projects import client_of


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Polish", "<b>Polish.</b> Inflections are grouped, and terms are given in dictionary form. Everyday words"),
        ("th", "cut into words. To have everyday words ranked low, add a general corpus."),
        ("Norwegian", "phrases as the text has them. Everyday words"),
        ("Basque", "Inflections are grouped, and terms are given as the text has them."),
        ("Zulu", "each inflection apart"),
        ("bo", "cannot be told apart"),
        ("<script>", "A name or a code"),
    ],
)
def test_the_form_says_what_a_language_gets(admin, typed, said):
    assert said in client_of(admin).get("/language-hint/", {"target": typed}).text


def test_turkish_work_stored_under_the_old_keys_is_found_under_the_new(db, tmp_path):
    project = create_project("ilac", "tr", "en")
    rows = ["İlaç,drug,İlaçlar,drugs,1", "İlaç,drug,ilaçlar,drugs,1", "İlaç,drug,IŞIK,light,0"]
    (path := tmp_path / "judged.csv").write_text(
        "\n".join(["seed_source,seed_target,source,target,synonym", *rows]), "utf-8"
    )
    import_judgments(project, read_judgments(path, options=ReadOptions("tr", "en")).rows)
    for term in Term.objects.all():
        Term.objects.filter(pk=term.pk).update(key=term.text.lower())
    stored = [list(model.objects.values()) for model in (Judgment, Item, CandidateSet, Concept)]
    assert all(stored)
    assert not Item.objects.matching(project, "ışık", "light")

    import_module("lexicon.migrations.0008_turkish_keys").recompute_turkish_keys(apps, None)

    assert [list(model.objects.values()) for model in (Judgment, Item, CandidateSet, Concept)] == stored
    assert Item.objects.matching(project, "ışık", "light").get().verdict == "no"
    assert concept_with(project, "ilaç") == concept_with(project, "İLAÇ") == Concept.objects.get()
