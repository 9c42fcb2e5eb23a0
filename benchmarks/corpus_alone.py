"""From the raw ja-en corpus alone: the cost of import and build against eflomal's, and the reach of the walks.

python benchmarks/corpus_alone.py ../shared [--eflomal PATH/TO/eflomal-align] [--keep FOLDER]
"""

import argparse
import gzip
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import Cost, measure, new_home


def run_eflomal(program: Path, data: Path) -> Cost:
    with TemporaryDirectory() as name:
        source, target, forward, backward = (Path(name, file) for file in ("ja", "en", "forward", "backward"))
        for path in (source, target):
            path.write_bytes(gzip.decompress((data / f"corpus.tok.{path.name}.gz").read_bytes()))
        return measure(program, "--n-samplers", "1", "-s", source, "-t", target, "-f", forward, "-r", backward)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--eflomal", type=Path, help="the yardstick, which is run at the same time")
    parser.add_argument("--keep", type=Path, help="a new data folder to leave the project in")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / "ja-en"
    with new_home(arguments.keep, "ja-en") as home, ThreadPoolExecutor() as pool:
        yardstick = pool.submit(run_eflomal, arguments.eflomal, data) if arguments.eflomal else None
        imported, built = home.run("import", "corpus", home.slug, data / "corpus.tsv.gz"), home.run("build", home.slug)
        print(f"import: {imported}\nbuild: {built}")
        print(home.score_walks(arguments.shared, "reach", data / "synonyms.csv", "seed_source"), flush=True)
        if yardstick:
            print(f"eflomal: {yardstick.result()}")
            print(f"import and build take {(imported.cpu + built.cpu) / yardstick.result().cpu:.2f} times its CPU time")


if __name__ == "__main__":
    main()
