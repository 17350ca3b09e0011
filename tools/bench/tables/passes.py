"""How the passes over a graph scale."""

from building import HERE, LIBONNX, PREFIX, Program
from jobs import Measured
from rows import Row, Table, Target
from workloads import ZOO, ZOO_STAND_IN, Workload, model_file, residual_blocks

PASSES = Program("passes")


def blocks(node_count: int) -> Workload:
    return model_file(f"blocks-{node_count}.onnx", lambda: residual_blocks(node_count))


SMALL, LARGE = blocks(100_000), blocks(1_000_000)


def row(operation: str) -> Row:
    large = Measured("onnxio", (PASSES, operation, LARGE), most_runs=5)
    small = Measured("100,000 nodes", (PASSES, operation, SMALL), most_runs=5)
    return Row(f"`{operation}`, a million nodes", large, [small], Target(time_ratio=12))


def beside_libonnx(label: str, operation: str, subject: Workload | str, target: Target) -> Row:
    ours = Measured("onnxio", (PASSES, operation, subject), most_runs=5)
    return Row(label, ours, [Measured("libonnx", (LIBONNX, operation, subject), most_runs=5)], target)


def beside_onnxslim() -> Row:
    name, folder = ("the zoo", ZOO) if ZOO.is_dir() else ("a stand-in for the zoo", ZOO_STAND_IN)
    script = (PREFIX.parent / "onnxslim/bin/python", HERE / "programs/python_onnxslim.py", folder)
    ours = Measured("onnxio", (PASSES, "simplify-folder", folder), most_runs=5)
    return Row(f"`simplify`, {name}", ours, [Measured("OnnxSlim", script, most_runs=2)], Target(speedup=20))


ROWS = [
    row("check"),
    row("diff"),
    row("infer_shapes"),
    row("simplify"),
    beside_onnxslim(),
    beside_libonnx("`infer_shapes`, 100,000 nodes", "infer_shapes", SMALL, Target()),
    beside_libonnx("`check` in full, 100,000 nodes", "check", SMALL, Target(speedup=3)),
    beside_libonnx("The first lookup of a signature", "lookup", "Conv", Target()),
]
TABLES = [Table("passes", "Passes over a graph", ROWS)]
