import json

import pytest

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.preview import guess_kind, preview
from termloom.cli import main
from tests.fixtures.benchmarks import run_benchmark
from tests.lexicon.formats.support import FRENCH, JAPANESE, SAMPLES, needs_samples, options, tsv, write


def test_the_command_counts_rows_before_repeats_are_dropped(capsys):
    write("a.tsv", tsv([FRENCH[0], FRENCH[0], ("seul", "")]))
    with pytest.raises(SystemExit, match="0"):
        main(["preview", "corpus", "a.tsv", "--source", "French", "--target", "en"])
    shown = json.loads(capsys.readouterr().out)
    assert (shown["rows"], shown["skipped"], shown["sample"][0]) == (2, 1, list(FRENCH[0]))


@pytest.mark.parametrize(
    ("kind", "name", "source", "cause"),
    [("corpus", "b", "fr", "is not there"), ("table", "a", "fr", "no kind"), ("corpus", "a", "??", "not a language")],
)
def test_the_command_explains_bad_input(kind, name, source, cause):
    write("a", tsv(FRENCH))
    with pytest.raises(SystemExit, match=f"^Error: .*{cause}"):
        main(["preview", kind, name, "--source", source, "--target", "en"])


def test_a_limit_stops_reading_early():
    report = preview("corpus", CorpusFiles(write("a.tsv", tsv(FRENCH * 50))), options(), limit=5)
    assert (report.rows, report.partial) == (5, True)


def test_documents_and_judgments_can_be_previewed():
    documents = CorpusFiles(write("a.txt", "clé"), write("b.txt", "key"))
    judgments = CorpusFiles(write("a.csv", "seed_source,seed_target,source,target\na,b,clé,key\n"))
    for kind, files in (("documents", documents), ("judgments", judgments)):
        assert preview(kind, files, options()).sample == [("clé", "key")]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.tsv", tsv(JAPANESE).encode("cp932"), "corpus"),
        ("a.tsv", "設定\tsettings\n".encode("cp932"), "glossary"),
        ("a.csv", "fr;en\nclé;key\n".encode("utf-16"), "glossary"),
        ("a", "a ||| b ||| 1 1 1 1\n", "phrase-table"),
        ("a.txt", "Some running text.\n", "documents"),
    ],
    ids=range(5),
)
def test_the_kind_of_a_dropped_file_is_guessed(name, content, kind):
    assert guess_kind(write(name, content)) == kind


@needs_samples
def test_real_files_give_their_expected_counts():
    lines = run_benchmark("format_counts", SAMPLES).stdout.splitlines()
    assert lines[-1].endswith("files give the expected count")
    # That catalogue's expected count includes a translation that is only two spaces.
    assert [line.strip() for line in lines if line.startswith("DIFFERS")] == ["DIFFERS\tpo/omegat_be.po\t884 of 885"]
