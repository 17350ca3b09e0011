"""How the passes over a graph scale."""

import numpy as np
from onnx import GraphProto, helper, numpy_helper

from building import HERE, LIBONNX, PREFIX, Program
from jobs import Measured
from rows import Row, Table, Target
from workloads import ZOO, ZOO_STAND_IN, Workload, add_activation, model_file

PASSES = Program("passes")


def residual_blocks(node_count: int) -> GraphProto:
    """A valid graph with an exporter's names and no value_info. Inputs count back from the latest value."""
    shape = numpy_helper.from_array(np.array([0, 0, 4096]))
    block = [
        (helper.make_node("Softmax", [], [], axis=-1), [1]),
        (helper.make_node("Transpose", [], [], perm=[0, 2, 1]), [1]),
        (helper.make_node("MatMul", [], []), [2, 1]),
        (helper.make_node("MatMul", [], []), [1, 4]),
        (helper.make_node("Constant", [], [], value=shape), []),
        (helper.make_node("Reshape", [], [], allowzero=0), [2, 1]),
        (helper.make_node("Cast", [], [], to=1), [1]),
        (helper.make_node("Sigmoid", [], []), [1]),
        (helper.make_node("Mul", [], []), [2, 1]),
        (helper.make_node("Add", [], []), [1, 10]),
    ]
    graph = GraphProto(name="main_graph")
    values = ["input"]
    for index in range(node_count):
        layer, position = divmod(index, len(block))
        template, distances = block[position]
        node = graph.node.add()
        node.CopyFrom(template)
        node.name = f"/model/layers.{layer}/self_attn/{node.op_type}_{position}"
        node.input.extend(values[-distance] for distance in distances)
        values.append(f"{node.name}_output_0")
        node.output.append(values[-1])
    add_activation(graph.input, values[0])
    add_activation(graph.output, values[-1])
    return graph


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
