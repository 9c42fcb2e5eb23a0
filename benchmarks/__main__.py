"""`python -m benchmarks NAME [ARGUMENTS]` runs the `main` of the module NAME. With no name, it lists them."""

import ast
import sys
from importlib import import_module
from pathlib import Path

NOT_BENCHMARKS = {"__init__", "__main__", "harness"}
FILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem not in NOT_BENCHMARKS}


def summary(path: Path) -> str:
    """Read without importing, since some benchmarks need Django or a fuzzer."""
    return (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]


def main() -> int | str | None:
    name = sys.argv.pop(1) if sys.argv[1:] else ""
    if name not in FILES:
        listed = "\n".join(f"  {name:18} {summary(path)}" for name, path in FILES.items())
        return f"usage: python -m benchmarks NAME [--help]\n\n{listed}"
    sys.argv[0] = f"benchmarks {name}"
    return import_module(f"benchmarks.{name}").main()


sys.exit(main())
