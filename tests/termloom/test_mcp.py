"""`termloom mcp` as an assistant meets it: through the SDK's own client."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.db import connection
from mcp import Client, StdioServerParameters

from lexicon.models import ConceptTerm, Maker, Role
from lexicon.projects.tokens import issue_token
from termloom.cli import main
from tests.fixtures.browsers import product_environment
from tests.fixtures.concepts import exported, import_glossary
from tests.fixtures.programs import TERMLOOM
from tests.fixtures.projects import add_person

pytestmark = pytest.mark.django_db(transaction=True)
GLOSSARY = (
    "id,fr,en,status\nkeys,clavier,keyboard,preferred\nkeys,clavier,keypad,deprecated\nhost,hôte,host,preferred\n"
)
SOURCE = "Branchez les claviers."
CALLS = {
    "terms": ("terms_in_text", {"text": SOURCE, "language": "en"}),
    "wrong": ("check_translation", {"source": SOURCE, "target": "Plug in the keypads.", "language": "en-GB"}),
    "mended": ("check_translation", {"source": SOURCE, "target": "Plug in the keyboards.", "language": "en"}),
    "other language": ("terms_in_text", {"text": SOURCE, "language": "de"}),
    "look-up": ("look_up", {"term": "keyboards"}),
    "concordance": ("search_concordance", {"phrase": "annuaire"}),
    "undefined": ("concepts_without_definition", {}),
    "term": ("propose_term", {"source": "hôte", "target": "server", "reason": "It is common."}),
    "definition": ("propose_definition", {"concept": "keys", "definition": "It has keys."}),
    "proposed": ("check_translation", {"source": "Un hôte", "target": "A server"}),
}


def converse(*options, **variables):
    """Each call's text, with "Refused" before an error's."""
    environment = product_environment(settings.TERMLOOM_HOME) | variables
    if connection.vendor == "sqlite":
        environment["DATABASE_URL"] = f"sqlite:///{connection.settings_dict['NAME']}"
    command = StdioServerParameters(
        command=TERMLOOM[0], args=[*TERMLOOM[1:], "mcp", "sample", *options], env=environment
    )

    async def talk():
        async with Client(command) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {name for name, _ in CALLS.values()}
            replies = {label: await client.call_tool(*call) for label, call in CALLS.items()}
        return {label: "Refused. " * each.is_error + each.content[0].text for label, each in replies.items()}

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this one's event loop
        return thread.submit(asyncio.run, talk()).result()


@pytest.mark.parametrize("place", ["data folder", "server"])
def test_an_assistant_gets_the_terms_mends_its_translation_and_only_proposes(project, tmp_path, request, place):
    import_glossary(project, tmp_path, GLOSSARY)
    before = exported(project, format="tbx3")
    if place == "server":
        token = issue_token(add_person(project, "translator", Role.READER), "Assistant")
        said = converse("--url", request.getfixturevalue("live_server").url, TERMLOOM_TOKEN=token)
        assert said["concordance"].startswith("Refused")
        assert "annotator role" in said["concordance"]
    else:
        said = converse()
        assert said["concordance"].startswith("Segments with this phrase: 16.\n- ")
    assert said["terms"].endswith('\n- "clavier": use "keyboard"; never "keypad".')
    assert said["wrong"].endswith("\n- “keypads” is deprecated. Use “keyboard”.")
    assert said["mended"].startswith("Passed")
    assert said["other language"].startswith("Refused")
    assert said["look-up"].splitlines() == [
        "Concept keys", '  fr: "clavier" (preferred)', '  en: "keyboard" (preferred), "keypad" (deprecated)',
    ]  # fmt: skip
    assert said["undefined"].startswith("Concepts without a definition: 2.")
    assert all(said[label].startswith("Proposed in the concept") for label in ("term", "definition")), said
    assert "Use “host”" in said["proposed"]
    assert exported(project, format="tbx3") == before
    waiting = ConceptTerm.objects.waiting(project).values_list("term__text", "proposed_as", "reason")
    assert list(waiting) == [("server", Maker.PROGRAM, "It is common.")]


def test_a_wrong_project_token_or_address_stops_it_at_once(empty_project, annotator, live_server, monkeypatch):
    def refusal(token, *arguments):
        monkeypatch.setenv("TERMLOOM_TOKEN", token)
        with pytest.raises(SystemExit) as stop:
            main(["mcp", *arguments])
        return stop.value.code

    token, url = issue_token(annotator, "Assistant"), live_server.url
    assert "no project “other”" in refusal("", "other")
    assert "no project “other”" in refusal(token, "other", "--url", url)
    assert "TERMLOOM_TOKEN" in refusal("", "sample", "--url", url)
    assert all("unknown or has been revoked" in refusal("wrong", "sample", *more) for more in ([], ["--url", url]))
    assert "Check the address" in refusal(token, "sample", "--url", f"{url}/elsewhere")
