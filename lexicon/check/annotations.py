"""Findings as editors and build servers take them: lines of text, GitHub's annotations, and SARIF 2.1.0."""

import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lexicon.check.findings import TITLES, Finding

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
GITHUB_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
GITHUB_PROPERTY_ESCAPES = GITHUB_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def _in_repository(file: str) -> Path:
    """Servers place a finding by its path from the folder in which the check ran."""
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _message(finding: Finding) -> str:
    """With the unit's id or key, unless the line says it all."""
    return finding.message if finding.unit == str(finding.line) else f"{finding.message} (unit {finding.unit})"


def as_text(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    return CONTROL.sub(" ", f"{place}: {finding.title} [{finding.language}]: {_message(finding)}")


def as_github_annotation(finding: Finding) -> str:
    properties = {"file": _in_repository(finding.file).as_posix(), "line": finding.line or 1, "title": finding.title}
    listed = ",".join(f"{name}={str(value).translate(GITHUB_PROPERTY_ESCAPES)}" for name, value in properties.items())
    return f"::error {listed}::{_message(finding).translate(GITHUB_ESCAPES)}"


def _sarif_result(finding: Finding) -> dict[str, Any]:
    path = _in_repository(finding.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    return {
        "ruleId": finding.kind,
        "ruleIndex": list(TITLES).index(finding.kind),
        "level": "error",
        # Square brackets would begin a link.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", _message(finding))},
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}}
        ],
        "partialFingerprints": {"termloomFinding/v1": f"{finding.language}:{finding.id}"},
        "properties": {name: getattr(finding, name) for name in ("term", "expected", "used", "language", "unit")},
    }


def as_sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    rules = [{"id": kind, "shortDescription": {"text": title}} for kind, title in TITLES.items()]
    driver = {"name": "Termloom", "version": metadata.version("termloom"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(map(_sarif_result, findings))}],
    }
