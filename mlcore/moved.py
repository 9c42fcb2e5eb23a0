"""Released import paths that have moved, and the import hook that keeps them working.

It lives in the lowest package because every package switches it on. Termloom's own code uses the new paths.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MOVED = {
    # A whole module, which is gone from its old place.
    "curation.answering": "curation.synonyms.answers",
    "curation.building": "curation.synonyms.building",
    "curation.exporting": "curation.termbase.exporting",
    "curation.glossary_sets": "curation.synonyms.glossary_sets",
    "curation.judging": "curation.judgments.recording",
    "curation.judgment_tables": "curation.exchange.judgment_tables",
    "curation.learning": "curation.synonyms.learning",
    "curation.members": "curation.synonyms.members",
    "curation.merging": "curation.synonyms.merging",
    "curation.overview": "curation.synonyms.overview",
    "curation.policies": "curation.judgments.policy",
    "curation.publishing": "curation.judgments.publishing",
    "curation.questions": "curation.synonyms.questions",
    "curation.scores": "curation.synonyms.scores",
    "curation.seeds": "curation.synonyms.seeds",
    "curation.standing": "curation.synonyms.inference",
    "curation.teams.jobs": "curation.judgments.jobs",
    "curation.teams.overlap": "curation.judgments.overlap",
    "curation.teams.policy": "curation.judgments.policy",
    "curation.teams.record_export": "curation.exchange.record_export",
    "curation.teams.record_import": "curation.exchange.record_import",
    "curation.teams.sharing": "curation.judgments.sharing",
    "curation.verdicts": "curation.judgments.verdicts",
    "curation.views.answers": "curation.synonyms.views.answers",
    "curation.views.lookups": "curation.synonyms.views.lookups",
    "curation.views.review": "curation.synonyms.views.review",
    "curation.views.seeds": "curation.synonyms.views.seeds",
    "curation.views.set_picture": "curation.synonyms.views.set_picture",
    "curation.views.sets": "curation.synonyms.views.sets",
    "curation.work": "curation.synonyms.handing_out",
    # One name, as `module:name`. Its old module may still exist.
    "mlcore.languages.french:French": "mlcore.languages.inflected:InflectedLanguage",
    "mlcore.languages.spanish:Spanish": "mlcore.languages.inflected:InflectedLanguage",
    "mlcore.languages:French": "mlcore.languages.inflected:InflectedLanguage",
    "mlcore.languages:Spanish": "mlcore.languages.inflected:InflectedLanguage",
    "curation.answering:Reply": "curation.judgments.replies:Reply",
    "curation.answering:REPLIES": "curation.judgments.replies:REPLIES",
    "curation.judging:undo": "curation.judgments.undoing:undo",
    "curation.judging:withdrawal_of": "curation.judgments.undoing:withdrawal_of",
    "curation.judging:last_undoable": "curation.judgments.undoing:last_undoable",
    "curation.seeds:log_decision": "curation.judgments.placing:log_decision",
    "curation.teams.adjudication:answers_on": "curation.judgments.standing:answers_on",
    "curation.teams.history:surviving_item": "curation.judgments.standing:surviving_item",
    "curation.verdicts:lock_set": "curation.judgments.locks:lock_set",
    "curation.verdicts:lock_items": "curation.judgments.locks:lock_items",
    "curation.verdicts:when": "curation.judgments.standing:when",
    "curation.verdicts:remarks_of": "curation.judgments.standing:remarks_of",
    "curation.verdicts:ruling_among": "curation.judgments.standing:ruling_among",
    "curation.verdicts:DECIDED": "curation.judgments.standing:DECIDED",
    "curation.verdicts:REMARKS": "curation.judgments.standing:REMARKS",
    "curation.word_pairs.handing_out:hand_back": "curation.judgments.sharing:claim_word_pair",
    "lexicon.formats.markup:gap_for_code": "lexicon.formats.cat_tools:gap_for_code",
    "termloom.backup.tables:insert_rows": "lexicon.inserting:insert_rows",
}
_FORMER_HOMES = {path.partition(":")[0] for path in MOVED}


def _forward(module: ModuleType) -> None:
    old = module.__name__

    def moved_attribute(name: str) -> Any:
        if path := MOVED.get(f"{old}:{name}"):
            return resolve_name(path)
        if old in MOVED and not name.startswith("__"):
            return getattr(import_module(MOVED[old]), name)
        if name == "__all__":
            names = [*vars(import_module(MOVED[old]) if old in MOVED else module)]
            names += [path.partition(":")[2] for path in MOVED if path.startswith(f"{old}:")]
            return [each for each in names if not each.startswith("_")]
        raise AttributeError(f"module {old!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = moved_attribute


class _SourceWithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward(module)


class _FormerHomes:
    """Finds the modules that the table names, and loads those that have no file any more."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _FORMER_HOMES:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or not spec.origin:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        spec.loader = _SourceWithMovedNames(name, spec.origin)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _forward(module)


sys.meta_path.insert(0, _FormerHomes())
