"""The example fuses its pattern wherever that is safe, and the results stay the same."""

import unittest

import numpy as np
import onnx
import onnx.parser
import onnxruntime

import support

MODEL = """<ir_version: 8, opset_import: ["": 18]>
main (float[N, 4] x) => (float[N, 4] y, float[N, 4] gate) <float k = {1.702}> {
    a = Mul(k, x)  b = Sigmoid(a)  c = Mul(b, x)
    d = Mul(c, k)  gate = Sigmoid(d)  y = Mul(c, gate)
}"""


class FusePattern(unittest.TestCase):
    def test_it_fuses_unless_an_inner_value_is_needed(self) -> None:
        folder = support.temp_folder(self)
        paths = [folder / "in.onnx", folder / "out.onnx"]
        onnx.save(onnx.parser.parse_model(MODEL), paths[0])
        self.assertEqual(support.run(support.program("fuse_pattern"), *paths).stdout.strip(), "fused 1")

        operators = [node.op_type for node in onnx.load(paths[1]).graph.node]
        self.assertEqual(operators, ["QuickGelu", "Mul", "Sigmoid", "Mul"])
        feed = {"x": np.linspace(-3, 3, 8, dtype=np.float32).reshape(2, 4)}
        before, after = (onnxruntime.InferenceSession(path).run(None, feed) for path in paths)
        np.testing.assert_allclose(after, before, atol=1e-6)
