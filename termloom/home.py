"""The data folder, and the secret that is kept in it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    home = Path(os.environ.get("TERMLOOM_HOME") or user_data_path("termloom", appauthor=False)).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "tmp").mkdir(exist_ok=True)
    return home


def stored_secret(home: Path) -> str:
    """This installation's signing key, generated on first use and readable by its owner alone."""
    path = home / "secret-key"
    if not path.exists():
        with FileLock(home / "tmp" / "secret-key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                with draft.open("w", encoding="utf-8") as file:
                    print(secrets.token_urlsafe(50), file=file, flush=True)
                    os.fsync(file.fileno())
                draft.replace(path)
    return path.read_text("utf-8").strip()
