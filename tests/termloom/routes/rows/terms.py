from django.core.files.uploadedfile import SimpleUploadedFile

from curation.texts.jobs import add_text, texts_of
from lexicon.jobs.running import follow_job
from tests.fixtures.terms import decide
from tests.termloom.routes.table import ANNOTATOR, REVIEWER, Row

KEEP = {"answer": "keep", "terms": [{"term": "clavier"}]}


def marked_file(world):
    return {"file": SimpleUploadedFile("marked.csv", b"source,target,keep\nclavier,keyboard,1\n")}


def own_decision(world):
    return decide(world.project, world.user, "keep", "clavier").judgment


def own_text(world):
    earlier = texts_of(world.project).filter(created_by=world.user).first()
    return earlier or follow_job(add_text(world.project, world.user, [], "Le clavier est vieux. Le dossier est vide."))


def concept_of(world):
    return {"answer": "keep", "cells": [{"concept": world.concept.identifier, "target": "file"}]}


def cell_of(world):
    cell = {"term": world.concept.pk, "language": "en", "translations": {"en": "file"}}
    return {"decisions": [{"answer": "keep", "terms": [cell]}]}


ROWS = [
    Row("terms", ANNOTATOR),
    Row("term-rows", ANNOTATOR, "POST 200", is_json=True),
    Row("decide-terms", ANNOTATOR, "POST 200", data={"decisions": [KEEP]}, is_json=True),
    Row("term-lines", ANNOTATOR, data={"term": "clavier", "target": "keyboard"}),
    Row("term-form", ANNOTATOR, data={"term": "clavier", "side": "en", "words": "keypads"}),
    Row("download-terms", ANNOTATOR, data={"format": "csv"}),
    Row("upload-terms", ANNOTATOR, "POST 302", data=marked_file),
    Row("stop-list", ANNOTATOR),
    Row("add-stop-terms", REVIEWER, "POST 302", data={"terms": "clavier"}),
    Row("remove-stop-terms", REVIEWER, "POST 302"),
    Row("synonyms", ANNOTATOR),
    Row("translations", ANNOTATOR),
    Row("translation-rows", ANNOTATOR, "POST 200", is_json=True),
    Row("decide-translations", ANNOTATOR, "POST 200", data=cell_of, is_json=True),
    Row("new-texts", ANNOTATOR),
    Row("add-text", ANNOTATOR, "POST 302", data={"text": "Le clavier."}),
    Row("text", ANNOTATOR, arguments=(own_text,)),
    Row("text-rows", ANNOTATOR, "POST 200", (own_text,), is_json=True),
    Row("text-lines", ANNOTATOR, arguments=(own_text,), data={"term": "clavier"}),
    Row("text-document", ANNOTATOR, arguments=(own_text,)),
    Row("text-glossary", REVIEWER, arguments=(own_text,), data={"format": "csv"}),
    Row("text-prompt", REVIEWER, arguments=(own_text,)),
    Row("text-research", ANNOTATOR, arguments=(own_text,), data={"format": "csv"}),
    Row("remove-text", ANNOTATOR, "POST 302", (own_text,)),
    Row("api:suggestions", ANNOTATOR),
    Row("api:translation-decisions", ANNOTATOR, "POST 201", data=concept_of),
    Row("api:texts", ANNOTATOR, "GET 200, POST 202", data={"text": "Le clavier."}),
    Row("api:text", ANNOTATOR, "GET 200, DELETE 204", (own_text,)),
    Row("api:text-terms", ANNOTATOR, arguments=(own_text,)),
    Row("api:text-glossary", REVIEWER, arguments=(own_text,)),
    Row("api:terms", ANNOTATOR),
    Row("api:term-decisions", ANNOTATOR, "GET 200, POST 201", data=KEEP),
    Row("api:undo-term-decision", ANNOTATOR, "POST 201", (own_decision,)),
]
