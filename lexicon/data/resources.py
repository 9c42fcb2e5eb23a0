"""Receiving files, previewing them, starting their import, and removing them."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from django.db import transaction

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.records import ReadOptions
from lexicon.jobs.queue import cancel_job, create_job
from lexicon.models import Job, Project, Resource, Role, User
from mlcore.errors import InputError

PARTS = ("main", "target", "alignments", "original")


def role_to_import(kind: str) -> Role:
    """A glossary changes only the term base, which is the reviewers' to edit."""
    return Role.REVIEWER if kind == Resource.Kind.GLOSSARY else Role.ADMIN


def _copy(source: Path, destination: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, destination, ignore=shutil.ignore_patterns(".*"))
    else:
        shutil.copyfile(source, destination)


def stage_resource(
    project: Project,
    kind: str,
    files: Mapping[str, Path],
    options: Mapping[str, Any] | None = None,
    *,
    user: User | None = None,
    move: bool = False,
) -> Resource:
    """Keep the files as received, by part. Nothing is read until the resource is imported."""
    resource = Resource(project=project, kind=kind, options=dict(options or {}), created_by=user)
    transfer: Callable[[Path, Path], object] = shutil.move if move else _copy
    try:
        for part, path in files.items():
            if not path.exists():
                raise InputError(f"{path} does not exist. Check the name and the folder.")
            resource.files[part] = f"uploads/{part}/{path.absolute().name}"
            resource.path(part).parent.mkdir(parents=True)
            transfer(path, resource.path(part))
        resource.save()
    except BaseException:
        shutil.rmtree(resource.folder, ignore_errors=True)
        raise
    return resource


def read_options(resource: Resource) -> ReadOptions:
    return ReadOptions(source=resource.project.source, target=resource.project.target, **resource.options)


def corpus_files(resource: Resource) -> CorpusFiles:
    return CorpusFiles(**{part: resource.path(part) for part in resource.files})


def _require_staged(resource: Resource) -> None:
    if resource.state != Resource.State.STAGED or (resource.job and not resource.job.finished):
        raise InputError(f"{resource} is already imported. To read it differently, remove it and add it again.")


def _swap_files(resource: Resource) -> None:
    resource.files |= {"main": resource.files["target"], "target": resource.files["main"]}


def correct_resource(resource: Resource, kind: str, options: Mapping[str, Any], *, swap: bool = False) -> None:
    """Change how a staged resource will be read. `swap` exchanges its source and target files."""
    _require_staged(resource)
    resource.kind, resource.options, resource.job = kind, dict(options), None
    if swap and "target" in resource.files:
        _swap_files(resource)
    resource.save(update_fields=["kind", "options", "files", "job"])


@transaction.atomic
def create_import(resource: Resource, *, user: User | None = None, then_build: bool = False) -> Job:
    """The job that imports a staged resource, for the caller to dispatch or to run."""
    resource.refresh_from_db(fields=["state", "job"], from_queryset=Resource.objects.select_for_update(no_key=True))
    _require_staged(resource)
    arguments = {"resource": resource.pk, "then_build": then_build}
    resource.job = create_job(resource.project, "import", arguments, subject=str(resource), user=user)
    resource.save(update_fields=["job"])
    return resource.job


def read_again(resource: Resource, *, swapped: bool, user: User | None = None) -> Job:
    """The job that imports it in the project's new languages. `swapped` says that they have changed places."""
    options = {name: value for name, value in resource.options.items() if name not in ("source_code", "target_code")}
    if swapped and resource.state == Resource.State.READY:
        if "target" in resource.files and not {"alignments", "original"} & resource.files.keys():
            _swap_files(resource)
        else:
            options["reverse"] = not options.get("reverse")
        options["source_column"], options["target_column"] = options.get("target_column"), options.get("source_column")
    resource.state, resource.options, resource.report, resource.job = Resource.State.STAGED, options, {}, None
    resource.save()
    return create_import(resource, user=user, then_build=True)


def remove_resource(resource: Resource) -> None:
    """Delete its files. Judgments stay, and the current build keeps serving until the next one."""
    if resource.job:
        cancel_job(resource.job)
    if resource.state == Resource.State.READY:
        for build in resource.project.jobs.filter(kind="build", state=Job.State.RUNNING):
            cancel_job(build)
    resource.state = Resource.State.REMOVED
    resource.save(update_fields=["state"])
    shutil.rmtree(resource.folder, ignore_errors=True)


def clear_removed_resources() -> None:
    """Windows keeps a file that a job was still reading when it was removed."""
    for resource in Resource.objects.filter(state=Resource.State.REMOVED).select_related("project"):
        shutil.rmtree(resource.folder, ignore_errors=True)
