"""What the tests of edit, extract and merge share: models as files, and ONNX Runtime as the judge."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

import support

Feed = dict[str, np.ndarray]

# How PyTorch exports `p.squeeze(1)`. ONNX Runtime loads it only while it does not know that the size is not 1.
SQUEEZE_IF_ONE = """one = Constant<value = int64[1] {1}>()  s = Shape(p)  d = Gather(s, one)  c = Equal(d, one)
    y = If(c) <then_branch = a () => (float[] u) { u = Squeeze(p, one) },
               else_branch = b () => (float[] v) { v = Identity(p) }>"""
HIDDEN_SIZE = (
    f"(float[1, 2] x) => (float[] y) {{ t = Shape(x)  k = Abs(t)  p = Reshape(x, k)  {SQUEEZE_IF_ONE} }}"
)


def zoo(*sample: str) -> dict[Path, dict[str, list[int]]]:
    """The sample, or with ONNXIO_WHOLE_ZOO every model, each with shapes for its inputs."""
    folder = support.corpus_folder("zoo")
    entries = json.loads((folder / "zoo.json").read_text())
    names = entries if "ONNXIO_WHOLE_ZOO" in os.environ else sample
    return {folder / f"{name}.onnx": entries[name]["settings"][0] for name in names}


def dims_of(value: onnx.ValueInfoProto) -> list[int | str]:
    return [dim.dim_param or dim.dim_value for dim in value.type.tensor_type.shape.dim]


def names_of(values) -> list[str]:
    return [value.name for value in values]


def feed_for(path: Path, shapes: dict[str, list[int]]) -> Feed:
    random, feed = np.random.default_rng(0), {}
    graph = onnx.load(path).graph
    for value in graph.input:
        if value.name not in names_of(graph.initializer):
            dims = shapes.get(value.name, dims_of(value))
            dtype = onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
            array = random.random(dims) if dtype.kind == "f" else random.integers(0, 2, dims)
            feed[value.name] = np.asarray(np.ones(dims) if "mask" in value.name else array, dtype)
    return feed


def results(path: Path, feed: Feed) -> Feed:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(path, options)
    arrays = [
        found if isinstance(found, np.ndarray) else np.array([list(row.values()) for row in found])
        for found in session.run(None, feed)
    ]
    return dict(zip(names_of(session.get_outputs()), arrays, strict=True))


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.out = self.folder / "out.onnx"

    def model(self, text: str, name: str = "in", opset: int = 17, ir_version: int = 8) -> Path:
        header = f'<ir_version: {ir_version}, opset_import: ["": {opset}, "local": 1]> main '
        path = self.folder / f"{name}.onnx"
        onnx.save(onnx.parser.parse_model(header + text), path)
        return path

    def onnxio(self, *words: str | Path, status: int | None = 0):
        return support.run(support.command(), *words, status=status)

    def written(self) -> onnx.ModelProto:
        onnx.checker.check_model(self.out, full_check=True)
        return onnx.load(self.out)

    def assert_refused(self, cause: str, *words: str | Path):
        self.out.unlink(missing_ok=True)
        self.assertIn(cause, self.onnxio(*words, status=2).stderr)
        self.assertFalse(self.out.exists())

    def assert_same(self, found: Feed, wanted: Feed, tolerance: float = 1e-5):
        self.assertEqual(sorted(found), sorted(wanted))
        for name, array in wanted.items():
            self.assertEqual(found[name].shape, array.shape, name)
            np.testing.assert_allclose(found[name], array, rtol=tolerance, atol=tolerance, err_msg=name)
