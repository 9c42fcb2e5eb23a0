import pytest

from curation.judgments.term_decisions import undo_decision
from curation.judgments.term_states import term_states
from lexicon.models import Project
from tests.fixtures.decisions import homes, keep
from tests.fixtures.judging import at_once
from tests.fixtures.projects import add_person, import_file

PAIRS = [(f"mot {number}", f"word {number}") for number in range(8)]


@pytest.mark.django_db(transaction=True)
def test_keeps_and_undos_beside_an_import_leave_each_pair_in_one_concept(empty_project, tmp_path):
    path = tmp_path / "glossary.csv"
    path.write_text("concept,fr,en\n" + "".join(f"k{n},{s},{t}\n" for n, (s, t) in enumerate(PAIRS[::2])), "utf-8")

    def work(person):
        project = Project.objects.get()
        if not person:
            return import_file(project, "glossary", path)
        made = [keep(project, person, source, en=target) for source, target in PAIRS]
        return [undo_decision(each.judgment) for each in made if person.username == "ann"]

    at_once(work, [add_person(empty_project, "ann"), add_person(empty_project, "bob"), None])
    assert {pair: len(concepts) for pair, concepts in homes(empty_project).items()} == dict.fromkeys(PAIRS, 1)
    assert [(each.state, each.by) for each in term_states(empty_project, None)] == [("kept", "bob")] * len(PAIRS)
