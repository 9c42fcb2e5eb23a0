"""The cost of importing and building many languages in one project, beside that of one.

With SHARED, on its memory in five languages. Without, on Django's own catalogues.
"""

import argparse
import zipfile
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, new_home

SOFTWARE = ["de", "es", "ja", "zh"]
DJANGO = "ar bg ca cs da de es fi fr he hu it ja nl pl pt_BR ru tr uk zh_Hans"


def pack_catalogues(path: Path) -> Path:
    root = Path(str(files("django")))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for catalogue in sorted(root.rglob("*.po")):
            if catalogue.parents[1].name in DJANGO.split():
                archive.write(catalogue, catalogue.relative_to(root))
    return path


def cost_of(corpus: Path, targets: list[str]) -> float:
    with new_home(None, "many", languages=("en", *targets)) as home:
        costs: list[Cost] = [home.run("import", "corpus", "many", corpus), home.run("build", "many")]
    print(f"{' '.join(targets)}: import {costs[0]}; build {costs[1]}", flush=True)
    return sum(cost.cpu for cost in costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, nargs="?")
    parser.add_argument("--alone", nargs="+", default=SOFTWARE, help="The languages to measure by themselves.")
    arguments = parser.parse_args()
    if not arguments.shared:
        with TemporaryDirectory() as folder:
            cost_of(pack_catalogues(Path(folder, "django.zip")), DJANGO.split())
        return
    memory = arguments.shared / "data" / "jobs" / "software" / "memory.tmx.gz"
    alone = [cost_of(memory, [target]) for target in arguments.alone]
    print(f"Four languages take {cost_of(memory, SOFTWARE) / (sum(alone) / len(alone)):.2f} times the CPU of one.")
