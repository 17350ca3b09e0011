"""`onnxio inspect --stats`, and what `--dot` folds."""

import json
import re
import unittest

import support

HEADER = '<ir_version: 10, opset_import: ["" : 21]> g '

SCOPED = """(float[2] x) => (y, k) {
    k = Constant<value = int64[2] {3, -1}>()
    half = Constant<value_float = 0.5>()
    ["/net/a/Relu"] a = Relu(x)
    ["/net/a/inner/Add"] b = Add(a, x)
    ["/net/b/Neg"] c = Neg(b)
    helper = Abs(c)
    ["/net/b/Add"] d = Add(helper, b)
    ["/Mul"] y = Mul(d, half)
}"""


class InspectTest(unittest.TestCase):
    def inspect(self, graph: str, *options: str, status: int = 0):
        path = support.temp_folder(self) / "model.onnxtxt"
        path.write_text(HEADER + graph)
        return support.run(support.command(), "inspect", path, *options, status=status)


class Statistics(InspectTest):
    def test_each_kind_of_value(self):
        graph = """() => (y) <float[6] f = {-1, 0, 4, nan, inf, -inf}, int8[2] i = {-128, 0},
            double[2] huge = {1.5e308, 1.5e308}, float[0] empty = {}, string[1] s = {"a"}> {
            y = Constant<value = float[1] {nan}>()
        }"""
        weights = json.loads(self.inspect(graph, "--stats", "--json").stdout)["weights"]
        keys = ("minimum", "maximum", "mean", "zeros", "nans", "infinities")
        self.assertEqual(
            {weight["name"]: [weight[key] for key in keys] for weight in weights},
            {
                "f": [-1, 4, 1, 1, 1, 2],
                "i": [-128, 0, -64, 1, 0, 0],
                "huge": [1.5e308, 1.5e308, 1.5e308, 0, 0, 0],
                "empty": [None, None, None, 0, 0, 0],
                "s": [None, None, None, 0, 0, 0],
                "y": [None, None, None, 0, 1, 0],
            },
        )
        text = self.inspect(graph, "--stats").stdout
        self.assertRegex(text, r"f +float\[6\] +-1 +4 +1 +1 +1 +2\n")
        self.assertIn("a NaN or an infinity: 2 of 6", text)

    def test_a_weight_that_lacks_values_is_named(self):
        done = self.inspect("() => (w) <float[3] w = {1}> {}", "--stats", status=2)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, "model.onnxtxt.*'w'")


class Drawing(InspectTest):
    def boxes(self, graph: str, *options: str) -> list[str]:
        return re.findall(r'^ *n\d+ \[label="([^"]*)"', self.inspect(graph, "--dot", *options).stdout, re.M)

    def test_constants_stand_in_their_readers(self):
        boxes = self.boxes(SCOPED)
        self.assertEqual(len(boxes), 9)
        self.assertIn(r"Mul\n/Mul\nfloat[] {0.5}", boxes)
        self.assertIn(r"k\nint64[2] {3, -1}", boxes)

    def test_scopes_fold_to_a_depth(self):
        self.assertEqual(self.boxes(SCOPED, "--depth=1")[1], r"net\n5 nodes: 2 Add, 1 Relu, 1 Neg, 1 Abs")
        self.assertEqual(
            [box.split(r"\n")[0] for box in self.boxes(SCOPED, "--depth=2")],
            ["x", "net/a", "net/b", "Mul", "y", "k"],
        )
        self.assertEqual(self.inspect(SCOPED, "--dot", "--depth=2").stdout.count(" -> "), 4)
        self.assertEqual(self.boxes(SCOPED, "--depth=9"), self.boxes(SCOPED))
        self.assertIn("needs --dot", self.inspect(SCOPED, "--depth=2", status=2).stderr)

    def test_the_dynamo_exporter_has_its_scopes_in_metadata(self):
        path = support.corpus_folder("zoo") / "vit_dy21.onnx"
        drawing = support.run(support.command(), "inspect", path, "--dot", "--depth=2").stdout
        self.assertIn(r'label="net/net.encoder\n', drawing)

    def test_a_large_drawing_has_its_types_in_the_boxes(self):
        nodes = " ".join(f"v{i + 1} = Relu(v{i})" for i in range(300))
        self.assertEqual(
            self.boxes(f"(float[2] v0) => (v300) {{ {nodes} }}").count(r"Relu\n-> float[2]"), 300
        )
