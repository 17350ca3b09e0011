"""The compatibility classes, beside the libprotobuf that they stand in for."""

from building import LIBONNX, ONNXIO_FLAGS, ROOT, Program
from compiling import YARDSTICK, compilation
from jobs import Measured
from rows import Row, Table, Target
from workloads import GRAPH, WEIGHTS, Workload

FOLDER = ROOT / "include/onnxio/compat"
COMPAT_FLAGS = (*ONNXIO_FLAGS, f"-I{FOLDER / 'onnx_root'}", f"-I{FOLDER / 'protobuf_root'}")
COMPAT = Program("compat", COMPAT_FLAGS, objects=("../include/onnxio/compat/compat.cpp",))


def row(label: str, operation: str, file: Workload, target: Target) -> Row:
    theirs = Measured("libprotobuf", (LIBONNX, operation, file))
    return Row(label, Measured("onnxio", (COMPAT, operation, file)), [theirs], target)


ROWS = [
    row("Parse `graph.onnx`", "decode", GRAPH, Target(speedup=1)),
    row("Serialize `graph.onnx`", "encode", GRAPH, Target(speedup=0.8)),
    row("Parse `weights.onnx` from a stream", "stream", WEIGHTS, Target(size_ratio=1.25)),
    Row(
        "Compile a file that loads and saves",
        compilation("onnxio", "onnx_pb.cpp", *COMPAT_FLAGS),
        [YARDSTICK],
        Target(time_ratio=0.6),
    ),
]
TABLES = [Table("compat", "The compatibility classes", ROWS)]
