"""Receiving files, previewing them, starting their import, and removing them."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.db import transaction

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.corpus_folder import is_corpus_folder, pack_folder
from lexicon.formats.language_check import rows_by_direction
from lexicon.formats.preview import targets_in
from lexicon.formats.records import ReadOptions
from lexicon.formats.targets import Reports, combined
from lexicon.jobs.queue import cancel_job, create_job
from lexicon.models import Job, Project, Resource, Role, User
from mlcore.errors import InputError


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
            if is_corpus_folder(kind, files):
                resource.files[part] += ".zip"
                pack_folder(path, resource.path(part))
            else:
                transfer(path, resource.path(part))
        resource.save()
    except BaseException:
        shutil.rmtree(resource.folder, ignore_errors=True)
        raise
    return resource


def chosen_targets(resource: Resource) -> list[str]:
    """The languages to read it for. Until its import, some may be new to the project."""
    return resource.options.get("targets") or resource.project.targets


def read_options(resource: Resource, target: str = "") -> ReadOptions:
    """With no target named and several chosen, the files have to say which they hold."""
    targets, corrections = chosen_targets(resource), {**resource.options}
    corrections.pop("targets", None)
    options = ReadOptions(resource.project.source, target or (targets[0] if len(targets) == 1 else ""), **corrections)
    if not options.target and (options.target_code or options.target_column is not None):
        raise InputError("The target column or code belongs to one language. Choose that language too (--target).")
    if resource.kind == Resource.Kind.GLOSSARY:
        options = replace(options, other_targets=tuple(resource.project.targets))
    if not options.target and resource.kind == Resource.Kind.GLOSSARY:
        return replace(options, target=targets_in(resource.kind, corpus_files(resource), options, targets)[0])
    return options


def report_on(reports: Reports) -> dict[str, Any]:
    """What is stored and shown. Where several languages were looked for, `targets` has a report on each one found."""
    parts = {target: asdict(report) for target, report in reports.items() if report.rows}
    return asdict(combined(reports)) | ({"targets": parts} if len(reports) > 1 else {})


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


def attach(resource: Resource, part: str, path: Path) -> None:
    """Give a staged corpus its alignments or its original lines."""
    _require_staged(resource)
    resource.files[part] = f"uploads/{part}/{path.name}"
    shutil.rmtree(resource.path(part).parent, ignore_errors=True)
    resource.path(part).parent.mkdir()
    shutil.move(path, resource.path(part))
    resource.save(update_fields=["files"])


@transaction.atomic
def create_import(resource: Resource, *, user: User | None = None, then_build: bool = False) -> Job:
    """The job that imports a staged resource, for the caller to dispatch or to run."""
    resource.refresh_from_db(fields=["state", "job"], from_queryset=Resource.objects.select_for_update(no_key=True))
    _require_staged(resource)
    arguments = {"resource": resource.pk, "then_build": then_build}
    resource.job = create_job(resource.project, "import", arguments, subject=str(resource), user=user)
    resource.save(update_fields=["job"])
    return resource.job


def _is_in_order(resource: Resource, target: str) -> bool:
    """Whether its first rows, as they were read, have the project's source language first."""
    straight, crossed = rows_by_direction(resource.report.get("sample", []), resource.project.source, target)
    return straight > crossed


def read_again(resource: Resource, targets: list[str], *, swapped: bool, user: User | None = None) -> Job:
    """The job that imports it in the project's new languages. `swapped` says that they have changed places."""
    dropped = ("source_code", "target_code", "targets")
    options = {name: value for name, value in resource.options.items() if name not in dropped}
    options |= {"targets": targets} if targets else {}
    # A file that was read the wrong way round is often why the languages are swapped, and it is right now.
    if (
        swapped
        and resource.state == Resource.State.READY
        and not _is_in_order(resource, (targets or resource.project.targets)[0])
    ):
        if "target" in resource.files and not {"alignments", "original"} & resource.files.keys():
            _swap_files(resource)
        else:
            options["reverse"] = not options.get("reverse")
        options["source_column"], options["target_column"] = options.get("target_column"), options.get("source_column")
    resource.state, resource.options, resource.report, resource.job = Resource.State.STAGED, options, {}, None
    resource.save()
    resource.readings.all().delete()
    return create_import(resource, user=user, then_build=True)


def remove_resource(resource: Resource) -> None:
    """Delete its files. Judgments stay, and the current build keeps serving until the next one."""
    if resource.job:
        cancel_job(resource.job)
    if resource.state == Resource.State.READY:
        for build in Job.objects.filter(pair__readings__resource=resource, kind="build", state=Job.State.RUNNING):
            cancel_job(build)
    resource.state = Resource.State.REMOVED
    resource.save(update_fields=["state"])
    shutil.rmtree(resource.folder, ignore_errors=True)


def clear_removed_resources() -> None:
    """Windows keeps a file that a job was still reading when it was removed."""
    for resource in Resource.objects.filter(state=Resource.State.REMOVED).select_related("project"):
        shutil.rmtree(resource.folder, ignore_errors=True)
