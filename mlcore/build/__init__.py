"""From corpora, phrase tables and dictionaries to a term graph with concordances."""

from mlcore.build.finished import Build, is_outdated
from mlcore.build.plan import BuildPlan, CorpusInput, TableInput
from mlcore.build.running import build_progress, pending_shards, prepare_build, run_build, run_shard
from mlcore.build.settings import PRESETS, BuildSettings
from mlcore.corpus.concordance import Line
from mlcore.phrases.graph import TermPair

__all__ = [
    "PRESETS",
    "Build",
    "BuildPlan",
    "BuildSettings",
    "CorpusInput",
    "Line",
    "TableInput",
    "TermPair",
    "build_progress",
    "is_outdated",
    "pending_shards",
    "prepare_build",
    "run_build",
    "run_shard",
]
