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

    def test_dynamic_shapes_fold_as_far_as_they_are_known(self):
        self.assertEqual(self.operators(), "Reshape Shape")
        only = ["--only", "lift_constants", "--only", "fold_constants"]
        self.assertEqual(self.operators(*only), "Shape Gather Gather Mul Concat Reshape Shape")
        self.assertEqual(self.operators(*only, "--partial-shapes"), "Shape Gather Concat Reshape Shape")

    def test_declarations_get_the_fixed_sizes(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        twice (float[N] x) => (float[length] y) <float[1] both> { both = Concat <axis = 0> (x, x) y = Relu (both) }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        self.simplify("--dim", "N=4")
        graph = onnx.load(self.result).graph
        sizes = [
            value.type.tensor_type.shape.dim[0].dim_value for value in (*graph.value_info, *graph.output)
        ]
        self.assertEqual(sizes, [8, 8])

    def test_impossible_sizes_are_a_finding_and_write_nothing(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        pairs (float[N] x) => (float[?, 2] y) <int64[2] target = {-1, 2}> { y = Reshape (x, target) }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        done = self.simplify("--dim", "N=5", "--json", status=1)
        self.assertIn("Reshape", done.stderr)
        self.assertEqual(
            [failure["path"] for failure in json.loads(done.stdout)["failures"]], ["graph.node[0]"]
        )
        self.assertFalse(self.result.exists())

    def test_sizes_that_make_a_branch_impossible_are_a_finding(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        choice (float[N, 3] x, int64 mode) => (float[?] y) <int64[1] axes = {0}, int64 one = {1}> {
            is_single = Equal (mode, one)
            y = If (is_single) <then_branch = t () => (float[?] a) { a = Squeeze (x, axes) },
                                else_branch = e () => (float[?] b) { b = ReduceSum <keepdims = 0> (x, axes) }>
        }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        self.assertIn("Squeeze", self.simplify("--dim", "N=3", status=1).stderr)
        self.assertFalse(self.result.exists())
        self.assertEqual(self.operators("--dim", "N=3", "--input-value", "mode=0"), "ReduceSum")
        self.assertEqual(self.operators("--dim", "N=1"), "Equal If")

    def test_an_input_value_chooses_a_branch(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        choice (float[2] x, int64 rate) => (float[2] y) <int64 high = {16000}> {
            is_high = Equal (rate, high)
            y = If (is_high) <then_branch = t () => (float[2] a) { a = Abs (x) },
                              else_branch = e () => (float[2] b) { b = Neg (x) }>
        }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        self.assertEqual(self.operators("--input-value", "rate=16000"), "Abs")
        self.assertEqual(self.operators("--input-value", "rate=8000"), "Neg")
        self.assertEqual([value.name for value in onnx.load(self.result).graph.input], ["x"])

    def test_fixed_dimensions_fold(self):
        self.assertEqual(self.operators("--dim", "N=5"), "Reshape Shape")
        self.assertEqual(onnx.load(self.result).graph.output[0].type.tensor_type.shape.dim[0].dim_value, 5)
        self.assertEqual(self.operators("--input-shape", "x=5,3,4", "--input-shape", "other=7,2"), "Reshape")

    def test_passes_can_be_chosen(self):
        report = json.loads(self.simplify("--dim", "N=5", "--only", "fold_shapes", "--json").stdout)
        counts = {"nodes_before": 10, "nodes_after": 9, "operations_before": 7, "operations_after": 6}
        self.assertEqual(report, counts | {"failures": [], "rewrites": {"fold_shapes": 1}})
        self.assertEqual(self.simplify("--only", "lift_constants").stdout, "7 nodes before, 7 after\n")

    def test_growth_is_a_size(self):
        text = """<ir_version: 8, opset_import: ["": 18]>
        zeros (float[1024] x) => (float[1024] y) <int64[1] size = {1024}> {
            filled = ConstantOfShape (size)
            y = Max (x, filled)
        }"""
        onnx.save(onnx.parser.parse_model(text), self.source)
        self.assertEqual(self.operators("--max-growth", "2K"), "ConstantOfShape Max")
        self.assertEqual(self.operators("--max-growth", "8K"), "Max")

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
