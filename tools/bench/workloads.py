"""The benchmark's input files, made once from fixed seeds and kept in the user's cache.

They are written with the reference onnx package, so that they owe nothing to the code being timed. They have
the bytes of real exports, but would not run.
"""

import os
import random
import subprocess
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import GraphProto, TensorProto, helper, numpy_helper

from building import FORMATS, ROOT, Program

FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "onnxio/workloads"
EXTENSIONS = {"protobuf": "onnx", "json": "json", "textproto": "txtpb", "onnxtxt": "onnxtxt"}


@dataclass(frozen=True)
class Workload:
    name: str
    write: Callable[[Path], object]
    program: Program | None = None  # one that `write` runs

    @property
    def path(self) -> Path:
        return FOLDER / self.name

    def make(self) -> None:
        if not self.path.exists():
            print(f"making {self.path}", file=sys.stderr)
            FOLDER.mkdir(parents=True, exist_ok=True)
            draft = FOLDER / f"draft-{os.getpid()}-{self.name}"
            self.write(draft)
            draft.rename(self.path)


def model_file(name: str, make_graph: Callable[[], GraphProto]) -> Workload:
    """A model in the format that the extension of its name implies."""

    def write(path: Path) -> None:
        model = helper.make_model(
            make_graph(), producer_name="bench", opset_imports=[helper.make_opsetid("", 21)]
        )
        with warnings.catch_warnings(action="ignore"):  # it calls onnxtxt experimental
            onnx.save(model, path)

    return Workload(name, write)


def converted(source: Workload, format_name: str) -> Workload:
    """The same model in another format, written by onnxio, for rows that have no other peer."""

    def write(path: Path) -> None:
        source.make()
        subprocess.run([FORMATS.path, "convert", source.path, f"to={path}"], check=True)

    name = Path(source.name).with_suffix(f".{EXTENSIONS[format_name]}").name
    return source if name == source.name else Workload(name, write, FORMATS)


def add_activation(values: Any, name: str) -> None:
    values.append(
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch_size", "sequence_length", 4096])
    )


def exported_transformer(node_count: int, initializers: Iterable[TensorProto] = ()) -> GraphProto:
    """Nodes with the long names, the attributes and the value_info that PyTorch's exporter writes."""
    shape = numpy_helper.from_array(np.array([0, 0, 32, 128]))
    kinds = [
        helper.make_node("Constant", [], [], value=shape),
        helper.make_node("Cast", [""], [], to=TensorProto.FLOAT),
        helper.make_node("Softmax", [""], [], axis=-1),
        helper.make_node("Transpose", [""], [], perm=[0, 2, 1, 3]),
        *(helper.make_node(op_type, [""] * 2, []) for op_type in ("Add", "Mul", "MatMul")),
        helper.make_node("Reshape", [""] * 2, [], allowzero=0),
        helper.make_node("LayerNormalization", [""] * 3, [], axis=-1, epsilon=1e-5),
        helper.make_node("Concat", [""] * 4, [], axis=-1),
    ]
    modules = "input_layernorm self_attn self_attn/q_proj self_attn/rotary_emb mlp/gate_proj".split()  # noqa: SIM905
    choose = random.Random(1).choice

    graph = GraphProto(name="main_graph", initializer=initializers)
    add_activation(graph.input, "input")
    recent = deque(["input"], maxlen=8)
    for index in range(node_count):
        layer, position = divmod(index, 100)
        module, number = divmod(position, 20)
        node = graph.node.add()
        node.CopyFrom(choose(kinds))
        node.name = f"/model/layers.{layer}/{modules[module]}/{node.op_type}_{number}"
        node.input[:] = [choose(recent) for _ in node.input]
        node.output.append(f"{node.name}_output_0")
        recent.append(node.output[0])
        add_activation(graph.value_info if index < node_count - 1 else graph.output, node.output[0])
    return graph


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


def raw_weights(count: int, size: int) -> Iterable[TensorProto]:
    """Float tensors of `size` bytes each."""
    generator = np.random.default_rng(2)
    for index in range(count):
        values = generator.standard_normal(size // 4, dtype=np.float32)
        yield numpy_helper.from_array(values, f"model.layers.{index}.weight")


def typed_weights(count: int) -> list[TensorProto]:
    """Tensors in the typed fields: `count` token ids, as many floats, and twice as many half floats."""
    generator = np.random.default_rng(3)
    ids, floats = generator.integers(50_000, size=count), generator.standard_normal(count)
    halves = generator.standard_normal(2 * count).astype(np.float16).view(np.uint16)
    return [
        TensorProto(name="ids", data_type=TensorProto.INT64, dims=ids.shape, int64_data=ids.tolist()),
        TensorProto(
            name="halves", data_type=TensorProto.FLOAT16, dims=halves.shape, int32_data=halves.tolist()
        ),
        TensorProto(
            name="floats", data_type=TensorProto.FLOAT, dims=floats.shape, float_data=floats.tolist()
        ),
    ]


def tree_ensemble(tree_count: int, tree_size: int) -> GraphProto:
    """One node, whose attributes are long unpacked lists of integers, floats and short strings."""
    generator = np.random.default_rng(4)
    total = tree_count * tree_size
    columns = {
        "treeids": np.repeat(np.arange(tree_count), tree_size),
        "nodeids": np.tile(np.arange(tree_size), tree_count),
        "featureids": generator.integers(300, size=total),
        "truenodeids": generator.integers(tree_size, size=total),
        "falsenodeids": generator.integers(tree_size, size=total),
        "values": generator.standard_normal(total),
        "modes": generator.choice(["BRANCH_LEQ", "LEAF"], size=total),
    }
    graph = GraphProto(name="forest")
    node = graph.node.add(
        op_type="TreeEnsembleRegressor", domain="ai.onnx.ml", input=["input"], output=["score"]
    )
    node.attribute.extend(helper.make_attribute(f"nodes_{k}", v.tolist()) for k, v in sorted(columns.items()))
    add_activation(graph.input, "input")
    add_activation(graph.output, "score")
    return graph


def convolutional_network(block_count: int) -> GraphProto:
    """Blocks of a convolution and an activation: many attributes, and two small weights for each."""
    generator = np.random.default_rng(5)
    window = {"dilations": [1, 1], "group": 1, "kernel_shape": [3, 3], "pads": [1] * 4, "strides": [1, 1]}
    graph = GraphProto(name="main_graph")
    value = "input"
    for index in range(block_count):
        weights = {f"onnx::Conv_{2 * index}": (16, 16, 3, 3), f"onnx::Conv_{2 * index + 1}": (16,)}
        for name, shape in weights.items():
            graph.initializer.append(numpy_helper.from_array(generator.random(shape, np.float32), name))
        conv, relu = f"/layer{index}/conv/Conv", f"/layer{index}/relu/Relu"
        graph.node.append(helper.make_node("Conv", [value, *weights], [f"{conv}_output_0"], conv))
        graph.node[-1].attribute.extend(helper.make_attribute(*item) for item in window.items())
        value = f"{relu}_output_0"
        graph.node.append(helper.make_node("Relu", [f"{conv}_output_0"], [value], relu))
    add_activation(graph.input, "input")
    add_activation(graph.output, value)
    return graph


def write_small_models(folder: Path) -> None:
    """Models of the zoo's kinds and sizes: up to a few thousand nodes, and a few hundred KB of weights."""
    graphs = [exported_transformer(nodes, raw_weights(32, 8 << 10)) for nodes in (50, 150, 300, 600, 2000)]
    graphs += [convolutional_network(blocks) for blocks in (10, 20, 50)]
    folder.mkdir()
    for index, graph in enumerate(graphs):
        onnx.save(helper.make_model(graph, producer_name="bench"), folder / f"{index}.onnx")


GRAPH = model_file("graph.onnx", lambda: exported_transformer(100_000))
GRAPH_TENTH = model_file("graph-tenth.onnx", lambda: exported_transformer(10_000))
TREES = model_file("trees.onnx", lambda: tree_ensemble(1000, 1000))
TYPED = model_file("typed.onnx", lambda: exported_transformer(10, typed_weights(2_000_000)))
WEIGHTS = model_file("weights.onnx", lambda: exported_transformer(1000, raw_weights(256, 4 << 20)))
TEXT = {
    name: model_file(f"text.{extension}", lambda: exported_transformer(20_000, raw_weights(32, 256 << 10)))
    for name, extension in EXTENSIONS.items()
}
STANDARD_MODELS = Path(onnx.__file__).parent / "backend/test/data"

# Models from real exporters. They belong to the optional corpus, so generated ones may have to stand in.
ZOO = Path(os.environ.get("ONNXIO_CORPUS") or ROOT.parent / "shared/corpus") / "zoo"
ZOO_STAND_IN = Workload("zoo-stand-in", write_small_models)
