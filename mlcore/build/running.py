"""Runs a build shard by shard. The folder is the only state, so any process that can reach it may take any shard."""

import json
import os
import shutil
from pathlib import Path
from uuid import uuid4

from mlcore.build.finished import Build
from mlcore.build.plan import FORMAT_VERSION, KNOWN_PAIRS, MANIFEST, WORK, BuildPlan, Workspace, describe
from mlcore.build.stages import STAGES, Shard
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

FINISHED = "Finished"


def _is_complete(folder: Path) -> bool:
    return (folder / "graph" / MANIFEST).exists()


def prepare_build(folder: Path, plan: BuildPlan) -> None:
    """Make `folder` ready for shards. Called again with the same plan, it keeps the shards that are finished."""
    if _is_complete(folder):
        return
    description, path = describe(plan, folder), folder / WORK / "plan.json"
    if path.exists():
        if json.loads(path.read_text("utf-8")) == description:
            return
        for name in (*Workspace.KEPT, WORK):
            shutil.rmtree(folder / name, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    _write_whole(path.with_name(KNOWN_PAIRS), plan.known_pairs)
    _write_whole(path, description)


def _write_whole(path: Path, content: object) -> None:
    draft = path.with_name(f"draft-{uuid4().hex}")
    draft.write_text(json.dumps(content), "utf-8")
    _flush(draft)
    draft.replace(path)


class _Position:
    """The earliest unfinished stage."""

    def __init__(self, folder: Path) -> None:
        self.title, self.before, self.weight = FINISHED, 1.0, 0.0
        self.shards: dict[str, Shard] = {}
        self.pending: list[str] = []
        try:
            if not _is_complete(folder):
                self._find(Workspace(folder))
        except FileNotFoundError:
            # Another process may have finished the build, and cleared up, since the test above.
            if not _is_complete(folder):
                raise InputError("The build's files are missing. Start the build again.") from None

    def _find(self, space: Workspace) -> None:
        if space.plan["format"] != FORMAT_VERSION:
            raise InputError("The build was begun by another version of Termloom. Start it again.")
        self.space, before = space, 0.0
        for stage in STAGES:
            shards = stage.shards(space)
            pending = [name for name in shards if not space.result(name).exists()]
            if pending and not _is_complete(space.folder):
                self.title, self.before, self.weight = stage.title, before, stage.weight
                self.shards, self.pending = shards, pending
                return
            before += stage.weight

    def done(self, of_one_shard: float = 0.0) -> float:
        finished = len(self.shards) - len(self.pending) + of_one_shard
        return min(1.0, self.before + self.weight * finished / max(1, len(self.shards)))


def pending_shards(folder: Path) -> list[str]:
    """The unfinished shards of the earliest unfinished stage; none once the build is complete."""
    pending = _Position(folder).pending
    if not pending:  # whoever finished the build may have died before clearing up
        shutil.rmtree(folder / WORK, ignore_errors=True)
    return pending


def build_progress(folder: Path) -> tuple[str, float]:
    position = _Position(folder)
    return position.title, position.done()


def run_shard(folder: Path, name: str, progress: Progress = silent) -> None:
    """Run a pending shard; do nothing for any other. `progress` hears the share done of the whole build."""
    position = _Position(folder)
    if name not in position.pending:
        return
    progress(position.title, position.done())
    result, draft = position.space.result(name), folder / WORK / f"draft-{name}-{uuid4().hex}"
    try:
        draft.mkdir()
        position.shards[name](draft, lambda done: progress(position.title, position.done(done)))
        for path in draft.rglob("*.*"):
            _flush(path)
        draft.rename(result)
    except OSError:
        # Of two processes on one shard the first to rename wins, and the build may even be over by now.
        if not result.exists() and not _is_complete(folder):
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    if _is_complete(folder):
        shutil.rmtree(folder / WORK, ignore_errors=True)


def _flush(path: Path) -> None:
    """A result counts as finished by its name alone, so after a power cut its content must be there too."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def run_build(folder: Path, plan: BuildPlan, progress: Progress = silent) -> Build:
    """Run, or resume, a whole build in this process."""
    prepare_build(folder, plan)
    while pending := pending_shards(folder):
        for name in pending:
            run_shard(folder, name, progress)
    progress(FINISHED, 1.0)
    return Build(folder)
