"""Start a Python test in its environment, or report it as skipped.

usage: launch.py ENVIRONMENT PYTHON_ARGUMENT...
       launch.py --skip REASON
"""

import os
import sys
import unittest
from pathlib import Path

import support

SKIPPED = 77  # Meson's exit status for it


def main(environment: str, *args: str) -> None:
    if environment == "--skip":
        support.skip(args[0])
    python = (
        Path(sys.executable) if environment == "system" else support.environment(environment) / "bin/python"
    )
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parent)
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.execv(python, [str(python), *args])


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except unittest.SkipTest:
        sys.exit(SKIPPED)
