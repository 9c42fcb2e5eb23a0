import gzip
import os
import subprocess
import sys

import pytest

from termloom.cli import main
from tests.mlcore.bitext.made_up import UNLIKE_TRANSLATION, Bitext, sentences

SOURCE, TARGET = Bitext(sentences(50), 60).texts


def arguments(folder, source, target):
    (folder / "a.txt").write_bytes(source)
    (folder / "b.txt.gz").write_bytes(gzip.compress(target))
    return ["map", str(folder / "a.txt"), str(folder / "b.txt.gz"), "--source", "fr", "--target", "en"]


def test_it_prints_offsets_into_the_files_as_decoded_and_loads_no_django(tmp_path):
    source, target = "É😀 " + SOURCE.replace("\n", "\r\n"), TARGET
    script = "import sys, atexit, termloom.cli as c; atexit.register(lambda: print('django' in sys.modules)); c.main()"
    command = [sys.executable, "-c", script, *arguments(tmp_path, source.encode("utf-8-sig"), target.encode())]
    environment = os.environ | {"TERMLOOM_HOME": str(tmp_path / "home")}
    *lines, django_loaded = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert (lines[0], lines[-1]) == ("0\t0", f"{len(source)}\t{len(target)}")
    assert f"{source.rindex('. ') + 2}\t{target.rindex('. ') + 2}" in lines
    assert django_loaded == "False"
    assert not (tmp_path / "home").exists()


def test_a_dictionary_adds_points(tmp_path, capsys):
    texts = Bitext(sentences(4, translation=UNLIKE_TRANSLATION)).texts
    (tmp_path / "words.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in UNLIKE_TRANSLATION.items()))
    counts = []
    for options in ([], ["--dictionary", str(tmp_path / "words.tsv")]):
        with pytest.raises(SystemExit, match="0"):
            main(arguments(tmp_path, *map(str.encode, texts)) + options)
        counts.append(capsys.readouterr().out.count("\n"))
    assert counts[1] > 2 * counts[0]


@pytest.mark.parametrize(
    ("source", "reason"),
    [(b"", "empty"), (bytes(range(256)) * 20, "binary"), (b"Un mot.", "unequal")],
    ids=["empty", "binary", "unequal"],
)
def test_bad_input_ends_with_one_message(tmp_path, capsys, source, reason):
    with pytest.raises(SystemExit, match=f"Error: .*{reason}"):
        main(arguments(tmp_path, source, TARGET.encode()))
    assert capsys.readouterr().out == ""
