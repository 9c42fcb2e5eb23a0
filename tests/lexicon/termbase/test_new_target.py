from lexicon.projects.languages import add_languages
from tests.fixtures.concepts import exported, import_glossary, whole_record


def test_a_new_target_takes_over_the_terms_that_a_glossary_brought_in_it(empty_project, tmp_path):
    import_glossary(empty_project, tmp_path, "id,fr,en,de-DE,de-DE definition\n1,clé,key,Schlüssel,Aus Metall\n")
    add_languages(empty_project, ["de"])
    record = whole_record(empty_project.concepts.get())
    assert [(each.code, each.definition) for each in record.languages] == [("fr", ""), ("en", ""), ("de", "Aus Metall")]
    assert exported(empty_project, format="deepl", target="de").decode() == "clé\tSchlüssel\n"
