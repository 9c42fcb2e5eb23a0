"""A glossary as another tool writes it goes in, and comes out right."""

import pytest

from lexicon.projects.configuration import create_project
from tests.fixtures.concepts import concept_records, exported, import_glossary


def tbx(*entries):
    body = "".join(f"<termEntry>{entry}</termEntry>" for entry in entries)
    return f'<martif type="TBX"><text><body>{body}</body></text></martif>'


def language(code, *terms):
    return f'<langSet xml:lang="{code}">{"".join(terms)}</langSet>'


def term(text, more="", **notes):
    about = "".join(f'<termNote type="{name}">{value}</termNote>' for name, value in notes.items())
    return f"<tig><term>{text}</term>{about}{more}</tig>"


def phrase_term(text, forbidden="false", preferred="false"):
    return term(text, forbidden=forbidden, preferred=preferred, status="Approved", exactMatch="false")


@pytest.fixture
def through(db, tmp_path):
    def run(languages, content, format="deepl", **options):
        project = create_project(f"p{len(list(tmp_path.iterdir()))}", *languages.split())
        import_glossary(project, tmp_path, content, f"{project.slug}.{'tbx' if content[0] == '<' else 'csv'}")
        run.records = concept_records(project)
        return exported(project, format=format, **options).decode()

    return run


FORBIDDING = {
    "Phrase TBX": tbx(
        language("en", phrase_term("fold|er"))
        + language(
            "fr", phrase_term("répertoire", "true"), phrase_term("classeur"), phrase_term("dossier", preferred="true")
        )
    ),
    "Phrase sheet": "CID,en,forbidden,preferred,fr,forbidden,preferred\n"
    "c1,folder,FALSE,FALSE,répertoire,TRUE,FALSE\nc1,,,,dossier,FALSE,TRUE\n",
    "Phrase sheet, German Excel": "CID;fr_fr;TID;status;forbidden;preferred;en_us;TID;status;forbidden;preferred\n"
    "c1;répertoire;1;Approved;WAHR;FALSCH;folder;2;New;FALSCH;FALSCH\nc1;dossier;3;New;FALSCH;FALSCH;;;;;\n",
    "memoQ": "Entry_ID,English_Def,English,Term_Info,Term_Example,French_Def,French,Term_Info,Term_Example,French,"
    "Term_Info,Term_Example\n1,,fold|er,CasePermissive;Custom,,,répertoire,NonTerm;HalfPrefix,,dossier*,Custom,\n",
    "one flag": "id,en,fr,Forbidden\n1,folder,répertoire,yes\n1,folder,dossier,\n",
    "status beside the other language": "id,fr,en,status\n1,répertoire,folder,deprecated\n1,dossier,folder,preferred\n",
    "named columns": "id,Status (French),French,English\n1,forbidden,répertoire,folder\n1,,dossier,folder\n",
}


@pytest.mark.parametrize("tool", FORBIDDING)
def test_a_forbidden_term_never_goes_to_deepl(through, tool):
    assert through("en fr", FORBIDDING[tool]) == "folder\tdossier\n"
    assert through("fr en", FORBIDDING[tool], reverse=True, statuses=["preferred"]) == "folder\tdossier\n"
    assert {each.text: each.status for each in through.records[0].source_terms}["répertoire"] == "deprecated"


def test_memoq_gives_stems_case_grammar_and_definitions(through):
    header = (
        "Entry_ID,Entry_Client,English_Def,English,Term_Info,Term_Example,French_Def,French,Term_Info,Term_Example\n"
    )
    row = "2,Acme,Data,data|base,CaseSense;Custom,A database.,Données,base* de données,Noun;Feminine,\n"
    assert through("en fr", header + row) == "database\tbase de données\n"
    (record,) = through.records
    assert (record.source_definition, record.target_definition, record.part_of_speech) == ("Data", "Données", "noun")
    assert (record.source_terms[0].case_sensitive, record.source_terms[0].example) == (True, "A database.")
    assert (record.target_terms[0].gender, record.extras[0].value) == ("feminine", "Acme")


PUMP = tbx(
    '<descrip type="definition">Moves fluid.</descrip>'
    + language("en", term("pump", '<admin type="source">ISO 17769</admin>', termType="fullForm"))
    + language(
        "de", term("Pumpe", '<descrip type="definition">Fördert Flüssigkeit.</descrip>', grammaticalGender="feminine")
    )
)
PUMP_SHEET = (
    "definition,en,en term type,en source,de,de gender,de definition\n"
    "Moves fluid.,pump,full form,ISO 17769,Pumpe,f,Fördert Flüssigkeit.\n"
)


@pytest.mark.parametrize("content", [PUMP, PUMP_SHEET], ids=["tbx", "sheet"])
@pytest.mark.parametrize("format", ["tbx2", "tbx3", "json", "csv"])
def test_what_is_held_on_a_term_comes_out_again(through, content, format):
    written = through("en de", content, format).replace("fullForm", "full form")
    for text in ("feminine", "full form", "ISO 17769", "Fördert Flüssigkeit.", "Moves fluid."):
        assert text in written


THREE = tbx(
    language("en", term("valve")) + language("es", term("válvula")) + language("de", term("Ventil")),
    language("en", term("gasket")) + language("es", term("junta")),
    language("es", term("brida")),
)


@pytest.mark.parametrize("content", [THREE, "en,es,de\nvalve,válvula,Ventil\ngasket,junta,\n,brida,\n"], ids=range(2))
@pytest.mark.parametrize("format", ["tbx2", "tbx3", "json"])
def test_other_languages_and_untranslated_entries_come_out_again(through, content, format):
    written = through("en de", content, format)
    assert all(text in written for text in ("válvula", "gasket", "junta", "brida"))


@pytest.mark.parametrize("languages", ["en de", "de en"])
def test_a_languages_only_term_is_its_preferred_one(through, languages):
    content = "id,en,de,status\nG1,gasket,Dichtung,preferred\nG1,gasket,Dichtring,deprecated\nG2,pump,Pumpe,preferred\n"
    written = through(languages, content, statuses=["preferred"], reverse=languages == "de en")
    assert written == "gasket\tDichtung\npump\tPumpe\n"


@pytest.mark.parametrize("format", ["deepl", "omegat"])
@pytest.mark.parametrize(
    ("languages", "rows"),
    [
        ("de en", ["MRT,MRI", "Magnetresonanztomographie,magnetic resonance imaging"]),
        ("en ru", ["polymerase chain reaction,полимеразная цепная реакция", "PCR,ПЦР"]),
        ("en es", ["adverse reaction,efecto adverso", "undesirable effects,efectos adversos"]),
        ("en de", ["side effects,Nebenwirkungen", "adverse reaction,Nebenwirkung"]),
    ],
)
def test_like_is_paired_with_like(through, languages, rows, format):
    content = f"id,{languages.replace(' ', ',')}\n" + "".join(f"m,{row}\n" for row in rows)
    assert through(languages, content, format).replace("\t", ",").splitlines()[-2:] == rows


def test_a_term_that_is_not_translated_stands_for_itself(through):
    content = tbx('<descrip type="Translation needed">No</descrip>' + language("en", term("Humira")))
    assert through("en de", content) == "Humira\tHumira\n"
