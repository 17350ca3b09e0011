"""Compiling a file of compile/ as a job."""

import subprocess
from dataclasses import dataclass

from building import BUILD, CXX, FLAGS, HERE, LIBONNX_FLAGS
from jobs import Command

OBJECT = BUILD / "compiled.o"


@dataclass(frozen=True)
class Compilation(Command):
    """The time to compile one file and, where it is a whole program, its stripped size."""

    whole_program: bool = False

    def size(self) -> int | None:
        if not self.whole_program:
            return None
        self.seconds()
        program = OBJECT.with_suffix("")
        subprocess.run([*CXX, "-s", OBJECT, "-o", program], check=True)
        return program.stat().st_size


def compilation(who: str, source: str, *flags: str, whole_program: bool = False) -> Compilation:
    command = (*CXX, *FLAGS, *flags, "-c", str(HERE / "compile" / source), "-o", str(OBJECT))
    return Compilation(who, command, most_runs=3, whole_program=whole_program)


YARDSTICK = compilation("`onnx_pb.h`", "onnx_pb.cpp", *LIBONNX_FLAGS)
