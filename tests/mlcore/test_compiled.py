import os
import subprocess
import sys

import pytest

PROGRAM = """
from mlcore.compiled import compiled

@compiled()
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.mark.parametrize(("cache", "outputs"), [("cache", ["42 0", "42 1"]), ("loop.py/cache", ["42 0"])])
def test_compiled_code_is_kept_in_termlooms_cache_and_runs_where_none_can_be_written(tmp_path, cache, outputs):
    (tmp_path / "loop.py").write_text(PROGRAM)
    environment = os.environ | {"TERMLOOM_CACHE": str(tmp_path / cache), "NUMBA_CACHE_DIR": ""}
    for output in outputs:
        assert (
            subprocess.check_output([sys.executable, tmp_path / "loop.py"], env=environment, text=True).strip()
            == output
        )
    kept = {path.relative_to(tmp_path).parts[:2] for path in tmp_path.rglob("*.nbi")}
    assert kept == ({("cache", "numba")} if cache == "cache" else set())
