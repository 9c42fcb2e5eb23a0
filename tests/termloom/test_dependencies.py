import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
OWN = {"termloom", "curation", "lexicon", "mlcore"}
COME_WITH = {"billiard": "celery", "kombu": "celery"}


def imported_packages():
    for path in (path for package in OWN for path in (ROOT / package).rglob("*.py")):
        for name in re.findall(
            r"^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", path.read_text("utf-8"), re.M
        ):
            yield "".join(name)


def plain(name):
    return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")


def test_every_library_that_the_product_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = set(map(plain, project["dependencies"] + project["optional-dependencies"]["korean"]))
    providers = packages_distributions()
    needed = {COME_WITH.get(name, name) for name in imported_packages()} - OWN - sys.stdlib_module_names
    assert len(needed) > 20
    assert {name for name in needed if declared.isdisjoint(map(plain, providers.get(name, [name])))} == set()
