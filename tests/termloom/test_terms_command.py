import csv
import io

import pytest

from lexicon.data.builds import build_is_due
from lexicon.data.candidates import require_candidates
from mlcore.errors import InputError
from termloom.cli.terms import terms
from tests.fixtures.projects import build, import_file


@pytest.fixture
def printed(project, capsysbinary):
    def run(**options):
        terms(project.slug, **options)
        return list(csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode())))

    return run


def test_the_limit_counts_entries_whose_rows_are_their_translations(printed):
    rows = printed()
    assert list(rows[0])[:5] == ["rank", "source", "target", "frequency", "score"]
    rank = next(row["rank"] for row in rows if row["source"] == "répertoire")
    first = printed(limit=int(rank))
    assert first == rows[: len(first)]
    assert {row["target"] for row in first if row["rank"] == rank} >= {"directory", "folder"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("source,target,keep\nrépertoire,directory,1\nclavier,keyboard,0\n", "utf-8"),
        ("My terms\n\nKeep;Source;Target\nyes;Répertoires;\n;imprimante;printer\nno;CLAVIER;keyboard\n", "utf-16"),
    ],
)
def test_decided_terms_are_left_out_and_nothing_is_stored(printed, project, tmp_path, text, encoding):
    (tmp_path / "decided.csv").write_text(text, encoding)
    before, after = ({row["source"] for row in printed(decided=file)} for file in (None, tmp_path / "decided.csv"))
    assert before - after == {"répertoire", "clavier"}
    assert not project.term_items.exists()


def test_a_doubtful_decision_is_refused_with_its_line(printed, tmp_path):
    (tmp_path / "decided.csv").write_text("source,target,keep\nclavier,keyboard,maybe\n", "utf-8")
    with pytest.raises(InputError, match=r"line 2.*maybe"):
        printed(decided=tmp_path / "decided.csv")


def test_a_general_corpus_calls_for_a_build_that_ranks_its_words_lower(project, tmp_path):
    before = require_candidates(project.pair()).entry(0)
    lines = [f"Voici le {before.term} {n}.\tHere is the {before.target} {n}.\n" for n in range(30)]
    (tmp_path / "everyday.tsv").write_text("".join(lines), "utf-8")
    import_file(project, "general-corpus", tmp_path / "everyday.tsv")
    assert build_is_due(project.pair())
    build(project)
    assert require_candidates(project.pair()).find(before.term) > 0
