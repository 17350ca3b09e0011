"""The options of `onnxio simplify`."""

import json
import unittest

import onnx

import support

MODEL = """
<ir_version: 8, opset_import: ["": 18]>
flatten (float[N, 3, 4] x, float[?, 2] other) => (float[N, 12] y, int64[2] other_shape) {
    zero = Constant <value_ints = [0]> ()
    last = Constant <value_ints = [2]> ()
    three = Constant <value_ints = [3]> ()
    shape = Shape (x)
    batch = Gather (shape, zero)
    width = Gather (shape, last)
    rest = Mul (width, three)
    target = Concat <axis = 0> (batch, rest)
    y = Reshape (x, target)
    other_shape = Shape (other)
}
"""


class Command(unittest.TestCase):
    def setUp(self):
        folder = support.temp_folder(self)
        self.source, self.result = folder / "in.onnx", folder / "out.onnx"
        onnx.save(onnx.parser.parse_model(MODEL), self.source)

    def simplify(self, *options, status=0):
        return support.run(support.command(), "simplify", self.source, self.result, *options, status=status)

    def operators(self, *options):
        self.simplify(*options)
        return " ".join(node.op_type for node in onnx.load(self.result).graph.node)

    def test_dynamic_shapes_stay_unless_asked(self):
        self.assertEqual(self.operators(), "Shape Gather Gather Mul Concat Reshape Shape")
        self.assertEqual(self.operators("--partial-shapes"), "Shape Gather Concat Reshape Shape")

    def test_fixed_dimensions_fold(self):
        self.assertEqual(self.operators("--dim", "N=5"), "Reshape Shape")
        self.assertEqual(onnx.load(self.result).graph.output[0].type.tensor_type.shape.dim[0].dim_value, 5)
        self.assertEqual(self.operators("--input-shape", "x=5,3,4", "--input-shape", "other=7,2"), "Reshape")

    def test_passes_can_be_chosen(self):
        report = json.loads(self.simplify("--dim", "N=5", "--only", "fold_shapes", "--json").stdout)
        self.assertEqual(report, {"nodes_before": 10, "nodes_after": 9, "rewrites": {"fold_shapes": 1}})
        self.assertEqual(self.simplify("--skip", "lift_constants").stdout, "10 nodes before, 10 after\n")

    def test_growth_is_a_size(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        zeros (float[1024] x) => (float[1024] y) <int64[1] size = {1024}> {
            filled = ConstantOfShape (size)
            y = Add (x, filled)
        }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        self.assertEqual(self.operators("--max-growth", "2K"), "ConstantOfShape Add")
        self.assertEqual(self.operators("--max-growth", "8K"), "Add")

    def test_mistakes_are_explained_and_write_nothing(self):
        for options, message in [
            (["--dim", "n=5"], "did you mean 'N'"),
            (["--input-shape", "x=5,3"], "its rank is 3"),
            (["--input-shape", "x=5,3,9"], "axis 2 is fixed at 4"),
            (["--input-shape", "x=5,,4"], "whole number"),
            (["--input-shape", "5,3,4"], "--input-shape takes NAME=N,..."),
            (["--max-growth", "2X"], "needs a size"),
            (["--only", "everything"], "the passes are lift_constants"),
        ]:
            with self.subTest(options):
                self.assertIn(message, self.simplify(*options, status=2).stderr)
                self.assertFalse(self.result.exists())
