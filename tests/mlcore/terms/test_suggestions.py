import pytest

from mlcore.terms import Mark, candidates_of, combine, suggest, suggestion_lines
from tests.mlcore.build.samples import build_from, linked
from tests.mlcore.terms.clinic import uses


def english(source, target, count, links=None):
    """As `uses`, with English as the source."""
    turned = None if links is None else [(j, i) for i, j in links]
    for each in uses(target, source, count, turned):
        flipped = " ".join("-".join(link.split("-")[::-1]) for link in each.links.split())
        yield linked(each.target, each.source, flipped)


def built(folder, *groups, target="de"):
    return candidates_of(build_from(folder, [each for group in groups for each in group], source="en", target=target))


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    return built(
        tmp_path_factory.mktemp("de"),
        english("IP address", "IP-Adresse", 12),
        english("address", "Adresse", 2),
        english("DHCP server", "DHCP-Server", 6),
        english("LDAP attribute", "LDAP-Attribut", 5),
        english("address range", "Adressbereich", 3),
        english("network", "Netzwerk", 3),
        english("network card", "NIC", 3),
        english("bastion network", "Bastion-Netzwerk", 2),
        english("virtualization host", "Virtualisierungsserver", 4),
        english("tool bar", "Werkzeugleiste", 8),
        english("bar", "Leiste", 1),
        english("PostScript", "PostScript", 7),
        english("post-script", "Nachskript", 2),
        english("disk", "Festplatte", 5),
        english("disk", "Datenträger", 4),
        english("I / O", "E/A", 3, links=[]),
        english("firewall", "Firewall", 4),
        english("quota", "Kontingent", 2),
        english("setup.yaml", "setup.yaml", 1),
    )


@pytest.mark.parametrize(
    ("term", "translation"),
    [
        ("IP address", "IP-Adresse"), ("address", "Adresse"), ("DHCP", "DHCP"), ("attribute", "Attribut"),
        ("virtualization", "Virtualisierung"), ("bar", "Leiste"), ("network", "Netzwerk"),
    ],
)  # fmt: skip
def test_a_part_takes_its_own_share_of_the_translation_of_the_whole(german, term, translation):
    assert [each.text for each in suggest(german, [term])[0].translations] == [translation]


def test_only_a_well_attested_translation_without_a_rival_is_sure(german):
    terms = ["IP addresses", "firewall", "disk", "quota", "unknown"]
    assert [each.sure for each in suggest(german, terms)] == [True, True, False, False, False]


def test_spellings_that_are_translated_apart_are_told_apart(german):
    joined, divided = suggest(german, ["PostScript", "post-scripts"])
    assert (joined.translations[0].text, divided.translations[0].text, divided.uses) == ("PostScript", "Nachskript", 2)
    lines = suggestion_lines(german, "post-script", 0)
    assert [line.target[slice(*line.target_spans[0])] for line in lines] == ["Nachskript"] * 2


def test_a_term_that_is_no_candidate_is_searched_for(german):
    assert german.find("I/O") is None
    assert suggest(german, ["I/O"])[0].translations[0][:2] == ("E/A", 3)
    assert len(suggestion_lines(german, "I/O", 0)) == 3


def test_a_name_that_is_only_seen_in_a_file_name_keeps_its_capitals_and_is_not_sure(german):
    found = suggest(german, ["YAML"])[0]
    assert (found.translations[0].text, found.sure) == ("YAML", False)


@pytest.mark.parametrize("term", ["", " ", "\ud800", "(", "x" * 100_000, "a " * 100])
def test_what_is_no_term_has_no_translation(german, term):
    assert not suggest(german, [term])[0].translations and not suggestion_lines(german, term, 0)


def test_terms_are_ranked_on_the_evidence_of_all_languages(german, tmp_path):
    memory = english("quota", "contingent", 90), english("firewall", "pare-feu", 1), english("kernel", "noyau", 3)
    french = built(tmp_path, *memory, target="fr")
    terms = combine([german, french])
    assert german.find("firewall") < german.find("quota") and terms.find("quotas") < terms.find("firewall")
    assert [terms.suggestion(terms.find("quota"), n).translations[0].text for n in (0, 1)] == [
        "Kontingent",
        "contingent",
    ]
    assert not terms.suggestion(terms.find("kernel"), 0).translations
    assert terms.entry(terms.find("disk")).marks == Mark.SEVERAL
    assert [terms.spelling(n) for n in terms.select("noyau").nonzero()[0]] == ["kernel"]
    assert combine([german]).numbers[0].tolist() == list(range(len(german)))
