"""What every Python test may need: the built programs, real models, and a way to skip.

Meson names the programs in the environment, so run a script with `tools/test NAME`.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NoReturn

SOURCE = Path(__file__).resolve().parents[2]
ENVIRONMENTS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "onnxio"


def skip_optional(reason: str) -> NoReturn:
    """Leave a test that lacks something that even CI may lack, since tools/setup cannot install it."""
    print(f"SKIPPED: {reason}", flush=True)
    raise unittest.SkipTest(reason)


def skip(reason: str) -> NoReturn:
    """Leave a test that cannot do its work here, which in CI is a failure."""
    if os.environ.get("CI") == "true":
        raise AssertionError(f"CI skips nothing, but {reason}")
    skip_optional(reason)


def existing(path: Path) -> Path:
    if not path.exists():
        skip(f"{path} is missing")
    return path


def command() -> Path:
    """The onnxio command."""
    return Path(os.environ.get("ONNXIO_COMMAND") or skip("the command was not built"))


def program(name: str) -> Path:
    """The helper built from NAME.cpp, which the folder's meson.build lists in `programs`."""
    return Path(os.environ.get(f"ONNXIO_PROGRAM_{name}") or skip(f"the program {name} was not built"))


def environment(name: str) -> Path:
    """The prefix of one of the environments that tools/setup makes."""
    return existing(ENVIRONMENTS / name)


def debian_folder() -> Path:
    return existing(Path(os.environ.get("ONNXIO_TEST_DATA", "/usr/share/libonnx-testdata/data")))


def corpus_folder(part: str) -> Path:
    """A part of the optional corpus, which docs/testing.md describes."""
    corpus = Path(os.environ.get("ONNXIO_CORPUS", SOURCE.parent / "shared/corpus"))
    if not corpus.exists():
        skip_optional(f"there is no corpus at {corpus}")
    return existing(corpus / part)


def standard_folder() -> Path:
    """The test data of the onnx package that this Python imports."""
    import onnx

    return existing(Path(onnx.__file__).parent / "backend/test/data")


def models_under(folder: Path, extension: str = ".onnx") -> list[Path]:
    return sorted(folder.rglob(f"*{extension}")) or skip(f"there is no {extension} file under {folder}")


def temp_folder(test: unittest.TestCase) -> Path:
    """A new, empty folder that is removed when the test ends."""
    folder = tempfile.TemporaryDirectory(prefix="onnxio-test-")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)


def run(
    *args: str | Path, status: int | None = 0, stdin: str = "", cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a program, and fail with its output unless it exits with `status`; None accepts any."""
    done = subprocess.run(args, input=stdin, capture_output=True, text=True, errors="replace", cwd=cwd)
    if status is not None and done.returncode != status:
        line = " ".join(map(str, args))
        raise AssertionError(
            f"{line} exited with {done.returncode}, not {status}\n{done.stdout}{done.stderr}"
        )
    return done
