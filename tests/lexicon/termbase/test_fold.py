from lexicon.models import Term
from lexicon.projects.configuration import create_project
from lexicon.projects.languages import add_languages
from lexicon.termbase.fold import fold_concepts, plan_fold
from lexicon.termbase.snapshots import take_snapshot
from tests.fixtures.concepts import concept_with, exported, import_glossary, terms, unmerge, whole_record


def test_sure_joins_are_merges_that_can_be_undone_and_doubts_are_asked(empty_project, reviewer, tmp_path):
    into, other = empty_project, create_project("german", "fr", "de")
    import_glossary(into, tmp_path, "id,French,English,note\n1,clé,key,Small\n2,avocat,lawyer,\n3,avocat,avocado,\n")
    import_glossary(other, tmp_path, "id,French,German,note\n7,clé,Schlüssel,Klein\n8,avocat,Anwalt,\n2,mur,Wand,\n")
    for project in (into, other):
        take_snapshot(project, "1.0")
    plan, ids = plan_fold(into, other), dict(other.concepts.values_list("identifier", "pk"))
    assert plan.joins == {ids["7"]: concept_with(into, "clé").pk}
    assert [(doubt.concept, len(doubt.candidates)) for doubt in plan.doubts] == [(ids["8"], 2)]

    for term in other.terms.all():
        if twin := into.terms.filter(language=term.language, text=term.text).first():
            term.concept_terms.update(term=twin)
            other.concepts.get(terms__term=twin).pairs.update(source=twin)
            term.delete()
    Term.objects.update(project=into)
    add_languages(into, ["de"])
    fold_concepts(into, other, plan.joins, reviewer)
    assert exported(into, format="deepl", source="en", target="de").decode() == "key\tSchlüssel\n"
    assert [extra.value for extra in whole_record(concept_with(into, "clé")).extras] == ["Klein"]
    assert concept_with(into, "Wand").identifier == "2-german"
    assert exported(into, format="deepl", snapshot="1.0-german").decode().startswith("clé\tSchlüssel")
    unmerge(into, into.concepts.get(identifier="7"), reviewer)
    assert terms(concept_with(into, "key"), "de") == {} != terms(concept_with(into, "Schlüssel"), "fr")


def test_a_new_target_takes_over_the_terms_that_a_glossary_brought_in_it(empty_project, tmp_path):
    import_glossary(empty_project, tmp_path, "id,fr,en,de-DE,de-DE definition\n1,clé,key,Schlüssel,Aus Metall\n")
    add_languages(empty_project, ["de"])
    record = whole_record(empty_project.concepts.get())
    assert [(each.code, each.definition) for each in record.languages] == [("fr", ""), ("en", ""), ("de", "Aus Metall")]
    assert exported(empty_project, format="deepl", target="de").decode() == "clé\tSchlüssel\n"
