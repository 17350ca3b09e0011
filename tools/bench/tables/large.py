"""Models that are mostly weights. BENCH_LARGE_GIB sets the size of the largest, which is 10 by default."""

import atexit
import os
import subprocess
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper

from building import HERE, LIBONNX, PREFIX, Program
from jobs import SCRATCH, Argument, Command, Job, Measured
from rows import MIB, Row, Table, Target
from workloads import FOLDER, WEIGHTS, Workload, residual_blocks

GIB = int(os.environ.get("BENCH_LARGE_GIB", "10"))
TENSOR_SIZE = 64 * MIB
DATA = FOLDER / f"large-{GIB}.onnx.data"
PROGRAM = Program("large")
RUNS = 3


def write_large(path: Path) -> None:
    """The model and its data file, which are too large to keep: they go when the benchmark ends."""
    for file in (DATA, LARGE.path):
        atexit.register(file.unlink, missing_ok=True)
    values = np.random.default_rng(5).standard_normal((4096, TENSOR_SIZE // 4096 // 4), dtype=np.float32)
    tensors = []
    with DATA.open("wb") as data:
        for index in range(GIB * 1024 * MIB // TENSOR_SIZE):
            tensor = TensorProto(name=f"w{index}", data_type=TensorProto.FLOAT, dims=values.shape)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in (("location", DATA.name), ("offset", data.tell()), ("length", TENSOR_SIZE)):
                tensor.external_data.add(key=key, value=str(value))
            tensors.append(tensor)
            data.write(values.tobytes())
        os.fsync(data.fileno())
    graph = residual_blocks(1000)
    graph.initializer.extend(tensors)
    # Each weight has a reader, since a pass may pass over one that has none.
    for tensor in tensors:
        result = f"{tensor.name}_product"
        graph.node.append(helper.make_node("MatMul", [graph.output[0].name, tensor.name], [result]))
        graph.output[0].name = result
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), path)


LARGE = Workload(f"large-{GIB}.onnx", write_large)
OUTPUT = SCRATCH / "saved.onnx"


def copy(sync: bool) -> Command:
    script = 'cp --reflink=never "$1" "$2"' + (' && sync "$2"' if sync else "")
    return Command("`cp`", ("sh", "-c", script, LARGE, DATA, OUTPUT), RUNS)


def convert_row(sync: bool) -> Row:
    ours = Measured("onnxio", (PROGRAM, "convert", LARGE, f"to={OUTPUT}", f"sync={sync:d}"), RUNS)
    label = f"Convert {GIB} GiB, {'synced' if sync else 'not synced'}"
    return Row(label, ours, [copy(sync)], Target(time_ratio=1.5, size=64 * MIB))


ROWS = [
    Row(f"Open {GIB} GiB", Measured("onnxio", (PROGRAM, "open", LARGE)), [copy(False)], Target(speedup=100)),
    Row(
        f"Edit the metadata of {GIB} GiB in place, synced",
        Measured("onnxio", (PROGRAM, "edit", LARGE)),
        [copy(True)],
        Target(speedup=100),
    ),
    convert_row(sync=False),
    convert_row(sync=True),
    Row(
        f"Rewrite {GIB} GiB as float16, synced",
        Measured("onnxio", (Program("float16"), "convert", LARGE, f"to={OUTPUT}"), 1),
        [copy(True)],
        Target(time_ratio=1.5, size=3 * TENSOR_SIZE + 64 * MIB),
    ),
    Row(
        f"Convert the opset of {GIB} GiB, synced",
        Measured("onnxio", (Program("float16"), "opset", LARGE, f"to={OUTPUT}"), 1),
        [copy(True)],
        Target(time_ratio=1.5, size=64 * MIB),
    ),
    Row(
        "Load `weights.onnx` and read every byte",
        Measured("onnxio", (PROGRAM, "sum", WEIGHTS)),
        [Measured("libprotobuf", (LIBONNX, "sum", WEIGHTS))],
        Target(speedup=2),
    ),
]

WEIGHTS_PROGRAM = Program("weights")
EXPORTED = SCRATCH / "saved.safetensors"


def export(path: Path) -> None:
    atexit.register(SAFETENSORS.path.unlink, missing_ok=True)
    LARGE.make()
    subprocess.run([WEIGHTS_PROGRAM.path, "make", LARGE.path, f"to={path}"], check=True)


SAFETENSORS = Workload(f"large-{GIB}.safetensors", export, WEIGHTS_PROGRAM)


def package(*args: Argument, most_runs: int | None = None) -> Job:
    python = PREFIX.parent / "safetensors/bin/python"
    return Measured("safetensors", (python, HERE / "programs/python_safetensors.py", *args), most_runs)


SAFETENSORS_ROWS = [
    Row(
        f"Open {GIB} GiB",
        Measured("onnxio", (WEIGHTS_PROGRAM, "open", SAFETENSORS)),
        [package("open", SAFETENSORS)],
    ),
    Row(
        f"Export {GIB} GiB, not synced",
        Measured("onnxio", (WEIGHTS_PROGRAM, "export", LARGE, f"to={EXPORTED}"), RUNS),
        [package("export", SAFETENSORS, EXPORTED, most_runs=RUNS)],
        Target(size=64 * MIB),
    ),
]
TABLES = [Table("large", "Large models", ROWS), Table("safetensors", "safetensors files", SAFETENSORS_ROWS)]
