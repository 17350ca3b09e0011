"""What it costs to compile a file that uses onnxio, beside one that uses onnx_pb.h."""

from building import ONNXIO_FLAGS
from compiling import YARDSTICK, compilation
from rows import Row, Table, Target


def row(label: str, source: str, target: Target, *flags: str, whole_program: bool = False) -> Row:
    ours = compilation("onnxio", source, *ONNXIO_FLAGS, *flags, whole_program=whole_program)
    return Row(label, ours, [YARDSTICK], target)


ROWS = [
    row(
        "Compiled: load, check, infer, simplify and save",
        "passes.cpp",
        Target(time_ratio=1.25),
        "-DONNXIO_COMPILED",
    ),
    row("`schema.hpp` only", "schema.cpp", Target(time_ratio=0.6)),
    row("`graph.hpp`, calling only `real_inputs`", "graph.cpp", Target(time_ratio=1.75)),
    row("`binary.hpp`, to load and save", "binary.cpp", Target(time_ratio=3.4), whole_program=True),
    row("`onnxio.hpp`, to load and save", "onnxio.cpp", Target(time_ratio=6)),
    row("The same, codecs elsewhere", "onnxio.cpp", Target(time_ratio=1), "-DONNXIO_SEPARATE_COMPILATION"),
]
TABLES = [Table("compile", "Cost to compile", ROWS, size_title="Stripped program")]
