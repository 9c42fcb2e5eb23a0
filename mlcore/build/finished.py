import json
from pathlib import Path
from typing import Any

from mlcore.build.plan import FORMAT_VERSION, MANIFEST, READABLE_FORMATS
from mlcore.build.settings import BuildSettings
from mlcore.corpus.concordance import Concordance
from mlcore.corpus.store import Links, Text
from mlcore.errors import InputError
from mlcore.languages import Language, get_language
from mlcore.phrases.dictionary import Dictionary
from mlcore.phrases.graph import TermGraph, Terms
from mlcore.records import Side


def _manifest(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "graph" / MANIFEST).read_text("utf-8"))


def is_outdated(folder: Path) -> bool:
    """Whether the folder holds a finished build of another format, readable or not."""
    try:
        return _manifest(folder)["format"] != FORMAT_VERSION
    except (FileNotFoundError, ValueError):
        return False


class Build:
    """A finished build, read by memory map. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        try:
            self._open(self.folder)
        except (FileNotFoundError, EOFError, ValueError):
            raise InputError("The build is unfinished, or its files are missing or damaged. Build again.") from None

    def _open(self, folder: Path) -> None:
        manifest = _manifest(folder)
        if manifest["format"] not in READABLE_FORMATS:
            raise InputError("The build was made by another version of Termloom, and must be made again.")
        self.is_outdated: bool = manifest["format"] != FORMAT_VERSION
        self.source, self.target = get_language(manifest["source"]), get_language(manifest["target"])
        self.settings = BuildSettings.from_dict(manifest["settings"])
        self.summary: dict[str, Any] = manifest["summary"]
        terms = Terms(folder / "source-terms", self.source), Terms(folder / "target-terms", self.target)
        self.graph = TermGraph(folder / "graph", *terms)
        self.concordance: Concordance | None = None
        if self.summary["segments"]:
            texts = Text(folder / "source", self.source), Text(folder / "target", self.target)
            self.concordance = Concordance(folder / "segments", *texts, Links(folder / "links"), self.graph)
        self.dictionary: Dictionary | None = None
        if (folder / "dictionary").exists():
            self.dictionary = Dictionary(folder / "dictionary", self.source, self.target)

    def language(self, side: Side) -> Language:
        return self.source if side == "source" else self.target
