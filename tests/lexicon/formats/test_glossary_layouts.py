import io
from dataclasses import replace

import pytest

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.glossaries.concepts import edited
from lexicon.formats.glossaries.reader import read_dictionary, read_glossary
from lexicon.formats.preview import preview
from lexicon.formats.records import ConceptRecord, LanguageRecord, PairRecord, ReadOptions, Report, TermRecord
from lexicon.formats.writers.catalogue import write_lexicon
from lexicon.formats.writers.outline import Outline
from mlcore.errors import InputError
from tests.lexicon.formats.support import options, workbook, write

MARKS = {"preferred": "+", "admitted": "", "deprecated": "-"}


def read(content, languages="en de", name="a.csv", report=None, **corrections):
    return list(read_glossary(write(name, content), options(languages, **corrections), report or Report()))


def export(format, concepts, languages):
    write_lexicon(format, concepts, stream := io.BytesIO(), Outline(languages.split(), ""))
    return stream.getvalue()


def terms(content, *arguments, **corrections):
    """Each concept as `en:valve de:+Ventil,-Klappe`, with ? before a proposed term."""
    return [
        " ".join(
            f"{each.code}:" + ",".join("?" * term.proposed + MARKS[term.status] + term.text for term in each.terms)
            for each in concept.languages
        )
        for concept in read(content, *arguments, **corrections)
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Term [en],Term [de]",
        "Englischer Begriff,Deutscher Begriff",
        "Terme anglais,Terme allemand",
        "Término en inglés,Término en alemán",
        "Vocabolo EN,Vocabolo DE",
        "English_United_Kingdom,German_Germany",
        '"English, United States",>>L<<German',
        "Source (en-US),Target (de_DE)",
        "Term,Translation",
        "Term,German",
        "eng,deu",
        "Term English (United States) [en-US],Term German (Germany) [de-DE]",
        "🇬🇧 English,🇩🇪 German",
        "EN – Term,DE – Term",
        "Source language,Target language",
        "Ausgangssprache,Zielsprache",
        "Acme glossary,Version 2\n,\nENGLISH,GERMAN",
    ],
)
def test_headings_name_languages_in_many_ways(header):
    assert terms(f"{header}\nvalve,Ventil\n") == ["en:valve de:Ventil"]


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("en,forbidden,de,forbidden,no,forbidden\nvalve,,Ventil,,klaff,yes", "en:valve de:Ventil no:-klaff"),
        ("en,status,de,status,Tigre,status\nvalve,,Ventil,,x,forbidden", "en:valve de:Ventil tig:-x"),
        ("status,en,status,de\n,valve,forbidden,Ventil", "en:valve de:-Ventil"),
        ("id,en,de,Term [id],Status [id]\n7,valve,Ventil,klep,obsolete", "en:valve de:Ventil id:-klep"),
        ("en,de,id\nvalve,Ventil,klep", "en:valve de:Ventil id:klep"),
        ("No,en,de,id\n1,valve,Ventil,c7", "en:valve de:Ventil"),
        ("en,de,is,is_forbidden\nvalve,Ventil,loki,yes", "en:valve de:Ventil is:-loki"),
        ("en,de,Is forbidden\nvalve,Ventil,yes", "en:valve de:-Ventil"),
        ("en,de,fr,status\nvalve,Ventil,vanne,approved", "en:valve de:Ventil fr:vanne"),
        ("en,de,Approved\nvalve,Ventil,no", "en:valve de:-Ventil"),
        ("en,de,Approved\nvalve,Ventil,yes", "en:valve de:Ventil"),
        ("en,de,Status\nvalve,Ventil,Pending", "en:valve de:?Ventil"),
        ('source,target,flags\nvalve,Ventil,"terminology, forbidden"', "en:valve de:-Ventil"),
        (
            "en,de,de synonyms,Avoid (de)\nvalve,Ventil,Hahn; Schieber,Klappe",
            "en:valve de:Ventil,Hahn,Schieber,-Klappe",
        ),
        ("term;description;forbidden;de;en\nVentil;Regelt;no;;valve", "en:valve de:Ventil"),
        ("term;forbidden;en;de;fr\nvalve;yes;;Ventil;", "en:-valve de:Ventil"),
        ("entryId,term,termLocale,termIsSource\na,valve,en,true\na,Ventil,de-DE,false", "en:valve de:Ventil"),
        ("Concept;Language;Term;Status\n1;German;Ventil;preferred\n1;French;vanne;", "de:+Ventil fr:vanne"),
        ("7\ten\tvalve\n7\tde\tVentil", "en:valve de:Ventil"),
        ("term,termLocale,translation_de\nvalve,en,Ventil", "en:valve de:Ventil"),
        ("Term,Definition,Source\nvalve,Stops a flow,ISO 1", "en:valve"),
        ("German\nVentil", "de:Ventil"),
        ("valve", "en:valve"),
        ("en,fr\nvalve,vanne", "en:valve fr:vanne"),
        ("Acme glossary\nEnglish\nvalve", "en:valve"),
        ("Acme glossary;2\nE_ID;L_CODE;T_TERM\n1;en;valve\n1;de;Ventil", "en:valve de:Ventil"),
        ("English,,German,\nTerm,Status,Term,Status\nvalve,preferred,Klappe,forbidden", "en:+valve de:-Klappe"),
        ("English,German,\nvalve,Ventil,a remark", "en:valve de:Ventil"),
        ("| English | German |\n|---|---|\n| valve | Ventil |", "en:valve de:Ventil"),
        ("ID,Language,Term\n1,en,valve\n,de,Ventil", "en:valve de:Ventil"),
        ("ID,Concept,Language,Term\n11,1,en,valve\n12,1,de,Ventil", "en:valve de:Ventil"),
        ("term,translation_de,notes_de,translation_is,notes_is\nvalve,Ventil,,loki,", "en:valve de:Ventil is:loki"),
        ("Comments,en Term1,en Term2,de Term1\n,valve,tap,Ventil", "en:valve,tap de:Ventil"),
        ("Forbidden,en-US,Notes,de-DE,Notes,fr-FR,Notes\nTRUE,,,Klappe,,,", "de:-Klappe"),
        ("English,Approved translation,Forbidden translation\nvalve,Ventil,Klappe", "en:valve de:Ventil,-Klappe"),
        ("Preferred term,Deprecated term,Definition\nvalve,tap,Stops a flow", "en:+valve,-tap"),
        ("English,German,Do not use\nvalve,Ventil,Klappe; Hahn", "en:valve de:Ventil,-Klappe,-Hahn"),
        ("English,German,Forbidden term\nvalve,Klappe,✓", "en:valve de:-Klappe"),
        ("English,Forbidden terms (de)\nvalve,Klappe", "en:valve de:-Klappe"),
        ("English,Abbreviation,German\nheat pump,HP,Wärmepumpe", "en:heat pump,HP de:Wärmepumpe"),
        ("English,German,Approved\nvalve,Ventil|Klappe,Approved|Not Approved", "en:valve de:Ventil,-Klappe"),
        ("English,Usage,German,Usage\nvalve,preferred,Klappe,do not use", "en:+valve de:-Klappe"),
        ("English,German,Bewertung\nvalve,Klappe,Nicht verwenden", "en:valve de:-Klappe"),
        ("英語,ドイツ語,禁止\nvalve,Klappe,はい", "en:valve de:-Klappe"),
        ("valve,Klappe,forbidden", "en:valve de:-Klappe"),
        ("term,Laufzeit", "en:term de:Laufzeit"),
        ("English,Englisch", "en:English de:Englisch"),
    ],
)
def test_a_layout_is_read_as_a_whole(content, found):
    assert terms(content) == [found]


def test_a_flag_far_down_among_three_languages_is_asked_about_too():
    content = "en,de,is,forbidden\n" + "valve,Ventil,loki,no\n" * 300
    assert len(read(content)) == 300
    with pytest.raises(InputError, match='--column "4=is forbidden"'):
        read(content + "pump,Pumpe,dæla,yes")


@pytest.mark.parametrize(("target", "listed"), [("de", "Dichtung\nWärmepumpe\nSchraube"), ("ja", "弁\nポンプ\nねじ")])
def test_a_list_that_looks_like_the_target_language_is_asked_about(target, listed):
    with pytest.raises(InputError, match=f"look like .* --column 1={target}"):
        read(f"Term\n{listed}", f"en {target}")
    assert terms("Term\ngasket\nheat pump\nscrew\n```", f"en {target}") == ["en:gasket", "en:heat pump", "en:screw"]


def test_columns_that_are_not_known_are_named():
    read("en,de,Owner\nvalve,Ventil,Ann", report=(report := Report()))
    assert report.notes == ["a.csv: these columns are not known, and are only kept as they are: “Owner”."]


@pytest.mark.parametrize("kind", ["glossary", "corpus"])
@pytest.mark.parametrize(("target", "term"), [("es-MX", "archivo"), ("es-ES", "fichero")])
def test_the_nearest_variety_of_a_language_is_taken(kind, target, term):
    files = CorpusFiles(write("a.csv", "en,es-ES,es-419\nfile,fichero,archivo"))
    assert preview(kind, files, options(f"en {target}")).sample == [("file", term)]


def test_the_sheet_with_the_projects_languages_is_read():
    book = workbook(French=[("en", "fr"), ("valve", "vanne")], German=[("en", "de"), ("valve", "Ventil")])
    assert terms(book, name="a.xlsx") == ["en:valve de:Ventil"]


def test_deepls_rows_name_their_own_direction():
    assert terms("Ventil,valve,de,en\npump,Pumpe,en,de") == ["en:valve de:Ventil", "en:pump de:Pumpe"]


def test_every_language_of_the_project_takes_its_closest_column():
    content = "en-US,en-GB,French,pt,Portuguese (Brazil)\ncolor,colour,couleur,côr,cor\n"
    found = terms(content, "en de", other_targets=["fr-FR", "pt-BR"])
    assert found == ["en:color en-GB:colour fr-FR:couleur pt:côr pt-BR:cor"]
    (concept,) = read_glossary(write("a.csv", content), ReadOptions("", ""), Report())
    assert [each.code for each in concept.languages] == ["en-US", "en-GB", "fr", "pt", "pt-BR"]


def test_an_entry_without_brazilian_portuguese_does_not_give_portugals():
    def entry(*texts):
        return "".join(f'<langSet xml:lang="{code}"><tig><term>{text}</term></tig></langSet>' for code, text in texts)

    entries = entry(("en", "file"), ("pt-PT", "ficheiro")), entry(("en", "screen"), ("pt-BR", "tela"))
    content = (
        f"<martif><text><body><termEntry>{'</termEntry><termEntry>'.join(entries)}</termEntry></body></text></martif>"
    )
    assert terms(content, "en pt-BR", "a.tbx") == ["en:file pt-PT:ficheiro", "en:screen pt-BR:tela"]


@pytest.mark.parametrize(
    ("content", "doubts", "columns", "found"),
    [
        ("en,de,is,forbidden\nvalve,Ventil,loki,yes", "4", ["4=is forbidden"], "en:valve de:Ventil is:-loki"),
        ("en,de,Icelandic,forbidden\nvalve,Ventil,loki,yes", "4", ["4=is forbidden"], "en:valve de:Ventil is:-loki"),
        ("en,de,is,forbidden\nvalve,Ventil,loki,yes", "4", ["4=forbidden"], "en:-valve de:-Ventil is:-loki"),
        ("en,status,de,status,Ours,status\nvalve,,Ventil,,x,forbidden", "5", ["5=nl"], "en:valve de:Ventil nl:-x"),
        ("pipes,valve,Ventil,old", "1234", ["1=subject", "2=en", "3=de", "4=ignore"], "en:valve de:Ventil"),
        ("Nr,Language,Term\n1,en,valve\n1,de,Ventil", "1", ["1=concept"], "en:valve de:Ventil"),
        ("ID,Group,Language,Term\n8,1,en,valve\n9,1,de,Ventil", "2", ["2=concept"], "en:valve de:Ventil"),
        ("English,Kunde\nvalve,Ventil", "2", ["2=de"], "en:valve de:Ventil"),
        (
            "en,German (old),German (new)\nvalve,Klappe,Ventil",
            "23",
            ["2=de avoid", "3=de"],
            "en:valve de:Ventil,-Klappe",
        ),
        ("en,de,fr,Synonyms\nvalve,Ventil,vanne,tap", "4", ["4=en synonyms"], "en:valve,tap de:Ventil fr:vanne"),
        ("English,Preferred\nvalve,Ventil", "2", ["2=de"], "en:valve de:Ventil"),
        ("valve,A device that stops the flow of a liquid.", "2", ["2=definition"], "en:valve"),
    ],
)
def test_an_unclear_layout_is_asked_about_column_by_column(content, doubts, columns, found):
    report = Report()
    with pytest.raises(InputError, match=f'not clear. Column {doubts[0]} .* --column "?{doubts[0]}='):
        read(content, report=report)
    assert "".join(report.doubts) == doubts
    report = Report()
    assert terms(content, columns=columns, report=report) == [found]
    # The form sends back every column's role.
    assert terms(content, columns=[f"{at}={role}" for at, role in enumerate(report.roles, 1)]) == [found]


@pytest.mark.parametrize(
    ("choice", "cause"), [("9=de", "which has 2"), ("de", "does not name"), ("1=x y", "not something")]
)
def test_a_bad_choice_of_column_is_refused(choice, cause):
    with pytest.raises(InputError, match=cause):
        read("en,de\nvalve,Ventil", columns=[choice])


def test_a_cover_sheet_is_passed_over_and_a_dictionary_may_have_one_term_a_row():
    rows = [("ID", "Language", "Term"), (1, "en", "valve"), (2, "en", "pump"), (1, "de", "Ventil")]
    path = write("a.xlsx", workbook(Cover=[("Glossary of Acme",)], Terms=rows))
    assert [pair[:2] for pair in read_dictionary(path, options("en de"), Report())] == [("valve", "Ventil")]


def test_the_note_beside_a_deprecated_term_stays_that_terms():
    (concept,) = read("id,en,de,status,note\n1,valve,Klappe,forbidden,Never use\n1,valve,Ventil,,\n")
    assert (concept.note, [term.usage_note for term in concept.terms("de")]) == ("", ["Never use", ""])


GERMAN = (TermRecord("Ventil", "preferred", gender="neuter"), TermRecord("Klappe", "deprecated", usage_note="Never"))
STORED = ConceptRecord(
    "c1",
    (LanguageRecord("en", (TermRecord("valve", "preferred"),)), LanguageRecord("de", GERMAN, "Regelt.")),
    tuple(PairRecord("valve", term.text, languages=("en", "de")) for term in GERMAN),
    definition="Stops a flow.",
    subject="Pipes",
)


@pytest.mark.parametrize("row", [1, 2])
def test_a_definition_edited_on_any_of_a_concepts_rows_is_taken(row):
    lines, report = export("csv", [STORED], "en de").decode().splitlines(), Report()
    lines[row] = lines[row].replace("Stops a flow.", "Controls a flow.")
    (concept,) = read("\n".join(lines), report=report)
    assert "Controls a flow." in concept.definition
    assert "line 2: this concept's rows differ in the definition" in report.notes[0]
    assert edited(concept, STORED) == replace(STORED, definition="Controls a flow.")


@pytest.mark.parametrize("format", ["multiterm", "xlsx"])
def test_all_languages_come_back_from_multiterm_and_a_table_of_languages(format):
    french = LanguageRecord("fr", (TermRecord("vanne", proposed=True, no_machine_translation=True),))
    concept = replace(STORED, languages=(*STORED.languages, french))
    assert read(export(format, [concept], "en de fr"), name="terms") == [concept]


@pytest.mark.parametrize("format", ["csv", "json", "tbx2", "multiterm"])
@pytest.mark.parametrize("source", ["", "en"])
def test_a_glossary_names_its_own_languages_where_there_is_no_project(format, source):
    (concept,) = read_glossary(write("terms", export(format, [STORED], "en de")), ReadOptions(source, ""), Report())
    assert [(each.code, each.terms) for each in concept.languages] == [
        (each.code, each.terms) for each in STORED.languages
    ]


def test_multiterm_gives_its_fields_and_names_a_language_without_a_code():
    (concept,) = read(
        """<mtf><conceptGrp><concept>4</concept><system type="entryClass">Default</system>
        <transacGrp><transac type="origination">ann</transac><date>2020-01-01T10:00:00</date></transacGrp>
        <descripGrp><descrip type="Domain">Pipes</descrip></descripGrp>
        <languageGrp><language type="German (Germany)"/><termGrp><term>Klappe</term>
        <descripGrp><descrip type="Verwendung">Verboten</descrip></descripGrp>
        <descripGrp><descrip type="Definition">Wie ein <xref Tlink="German:Ventil">Ventil</xref>.</descrip>
        <descripGrp><descrip type="Source">DIN</descrip></descripGrp></descripGrp>
        </termGrp></languageGrp></conceptGrp></mtf>""",
        name="a.xml",
    )
    assert (concept.id, concept.subject, concept.terms("de")) == ("4", "Pipes", (TermRecord("Klappe", "deprecated"),))
    assert concept.language("de").definition == "Wie ein Ventil."
    assert [(extra.value, extra.parts[0].value) for extra in concept.extras] == [("origination", "ann")]
