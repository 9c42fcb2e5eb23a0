"""Compiles the few hot loops with numba, and keeps the result where it can."""

from collections.abc import Callable
from typing import Any

import numba

from mlcore.cache import cache_folder


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, cached under `NUMBA_CACHE_DIR` or else in Termloom's cache folder. With nowhere to write, every
    process compiles for itself."""

    def decorate(function: Callable[..., Any]) -> Any:
        config: Any = numba.config
        chosen = config.CACHE_DIR
        if not chosen and (folder := cache_folder()):
            config.CACHE_DIR = str(folder / "numba")
        try:
            return numba.njit(cache=bool(config.CACHE_DIR), **options)(function)
        except RuntimeError:  # no folder can be written
            return numba.njit(**options)(function)
        finally:
            config.CACHE_DIR = chosen  # the rest of the program may use numba too

    return decorate
