import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.fixtures.projects import client_of
from tests.lexicon.formats import test_keyed_files as keyed
from tests.lexicon.formats.support import zipped

FRENCH = "Ouvrez le dossier."


def sides(make, english, french):
    return {english: make("Open the folder.", "file", "files"), french: make(FRENCH, "fichier", "fichiers")}


def in_french(text):
    return text.replace("Öffnen Sie den Ordner.", FRENCH).replace('"de', '"fr').replace("fr_DE", "fr")


DROPS = {
    "json": sides(keyed.nested, "en.json", "fr.json"),
    "arb": sides(keyed.arb, "app_en.arb", "app_fr.arb"),
    "properties": sides(keyed.properties, "app.properties", "app_fr.properties"),
    "fluent": sides(keyed.fluent, "en-US.ftl", "fr.ftl"),
    "resx": sides(keyed.resx, "Strings.resx", "Strings.fr.resx"),
    "android": {"res.zip": zipped(sides(keyed.android, "values/strings.xml", "values-fr/strings.xml"))},
    "qt": {"app.ts": in_french(keyed.QT)},
    "xcode": {"a.xcstrings": in_french(json.dumps(keyed.CATALOGUE, ensure_ascii=False))},
}


def drop(admin, files):
    uploads = [SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode()) for name, data in files]
    return client_of(admin).post(reverse("upload", args=["sample"]), {"files": uploads}, follow=True)


@pytest.mark.parametrize("kind", DROPS)
def test_dropped_strings_are_one_corpus(admin, empty_project, kind):
    page = drop(admin, DROPS[kind].items())
    assert empty_project.resources.get().kind == "corpus"
    assert (FRENCH, "Open the folder.") in map(tuple, page.context["report"]["sample"])


def test_files_that_only_their_folders_tell_apart_are_asked_for_as_a_zip(admin, empty_project):
    page = drop(admin, [("strings.xml", text) for text in sides(keyed.android, "a", "b").values()])
    assert "zip the folder" in page.text
