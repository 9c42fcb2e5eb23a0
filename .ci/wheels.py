"""Check that each dependency, at its tested version, has a wheel for every supported system and Python. Needs uv."""

import re
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS = {
    "Linux x86-64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
    "macOS ARM": "aarch64-apple-darwin",
    "macOS Intel": "x86_64-apple-darwin",
    "Windows x86-64": "x86_64-pc-windows-msvc",
}
# numba stopped making wheels for Intel Macs before this Python came.
UNSUPPORTED = {("macOS Intel", "3.14")}


def admitted_pythons() -> list[str]:
    required = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    if not (bounds := re.fullmatch(r">=3\.(\d+),<3\.(\d+)", required)):
        sys.exit(f"requires-python is “{required}”, but only a range such as >=3.11,<3.14 can be checked.")
    return [f"3.{minor}" for minor in range(int(bounds[1]), int(bounds[2]))]


def obstacle(platform: str, python: str) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "pyproject.toml", "-c", "constraints.txt"]
    target = ["--only-binary", ":all:", "--python-platform", platform, "--python-version", python]
    done = subprocess.run([*command, *target], cwd=ROOT, capture_output=True, encoding="utf-8")
    return (" ".join(done.stderr.split()) or "uv failed") if done.returncode else ""


def main() -> int:
    failures = 0
    for (system, platform), python in product(SYSTEMS.items(), admitted_pythons()):
        if (system, python) in UNSUPPORTED:
            continue
        problem = obstacle(platform, python)
        print(f"{system}, Python {python}: {problem or 'ok'}", flush=True)
        failures += bool(problem)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
