"""The things that are timed. Every run of a job is a fresh process."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from building import BUILD, HERE, Program
from workloads import Workload

# Jobs write their files here. It is emptied after every run, outside the timing.
SCRATCH = BUILD / "scratch"

Argument = str | Path | Workload | Program


@dataclass(frozen=True)
class Sample:
    seconds: float
    size: int | None  # peak anonymous memory, unless the table names something else


@dataclass(frozen=True)
class Job(ABC):
    """Equal jobs of one table are run once, however many rows use them."""

    who: str  # the name that the table shows
    args: tuple[Argument, ...]
    most_runs: int | None = None  # for a job that takes many seconds

    @abstractmethod
    def seconds(self) -> float:
        """Run once."""

    def size(self) -> int | None:
        return None

    def programs(self) -> list[Program]:
        """What must be built first: the programs among the arguments, and those that make the workloads."""
        makers = [arg.program for arg in self.args if isinstance(arg, Workload)]
        return [arg for arg in [*self.args, *makers] if isinstance(arg, Program)]

    def prepare(self) -> None:
        for arg in self.args:
            if isinstance(arg, Workload):
                arg.make()


def execute(args: Sequence[Argument], **environment: str) -> tuple[float, str]:
    """The wall-clock time and the output of a command, which must succeed."""
    words = [str(arg.path if isinstance(arg, Workload | Program) else arg) for arg in args]
    SCRATCH.mkdir(parents=True, exist_ok=True)
    try:
        start = time.perf_counter()
        done = subprocess.run(words, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
        seconds = time.perf_counter() - start
    finally:
        shutil.rmtree(SCRATCH)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(words)} failed with status {done.returncode}")
    return seconds, done.stdout


class Measured(Job):
    """A program that times a part of itself, with programs/measure.hpp."""

    def seconds(self) -> float:
        return float(execute(self.args)[1])

    def size(self) -> int:
        return int(execute(self.args, BENCH_MEMORY="1")[1])


class Warm(Job):
    """A program that repeats its work on many small models. Its memory is mostly its input, so it is left out."""

    def seconds(self) -> float:
        return float(execute(self.args)[1])


class Command(Job):
    """A command that is timed whole."""

    def seconds(self) -> float:
        return execute(self.args)[0]


def python_onnx(*args: Argument, most_runs: int | None = None) -> Job:
    return Measured("Python's onnx", (sys.executable, HERE / "programs/python_onnx.py", *args), most_runs)
