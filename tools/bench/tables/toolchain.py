"""What it costs to compile a file that uses onnxio, beside one that uses onnx_pb.h."""

import subprocess
from dataclasses import dataclass

from building import BUILD, CXX, FLAGS, HERE, LIBONNX_FLAGS, ONNXIO_FLAGS
from jobs import Command
from rows import Row, Table, Target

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


def row(label: str, source: str, target: Target, *flags: str) -> Row:
    ours = compilation("onnxio", source, *ONNXIO_FLAGS, *flags, whole_program=target.size is not None)
    return Row(label, ours, [compilation("`onnx_pb.h`", "onnx_pb.cpp", *LIBONNX_FLAGS)], target)


ROWS = [
    row("`schema.hpp` only", "schema.cpp", Target(time_ratio=0.6)),
    row("`binary.hpp`, to load and save", "binary.cpp", Target(time_ratio=2.5, size=200_000)),
    row("`onnxio.hpp`, to load and save", "onnxio.cpp", Target(time_ratio=6)),
    row("The same, codecs elsewhere", "onnxio.cpp", Target(time_ratio=1), "-DONNXIO_SEPARATE_COMPILATION"),
]
TABLES = [Table("compile", "Cost to compile", ROWS, size_title="Stripped program")]
