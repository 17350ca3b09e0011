"""`onnxio compare`."""

import json
import unittest

import numpy as np
import onnx
from onnx import numpy_helper

import support

HEADER = '<ir_version: 8, opset_import: ["" : 17, "ai.onnx.ml": 3]> compared '


def layers(scale: float = 2, sizes: str = "N,2", last: str = "Neg(scaled)") -> str:
    return f"""(float[{sizes}] x) => (float[{sizes}] y) <float k = {{{scale}}}> {{
        [first] active = Relu(x)
        [second] scaled = Mul(active, k)
        [third] y = {last}
    }}"""


def constant(element: str, *values: object) -> str:
    kind = f"{element}[{len(values)}]"
    return f"() => ({kind} y) {{ y = Constant<value = {kind} {{{', '.join(map(str, values))}}}>() }}"


class Compare(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)

    def compare(self, a, b, *args, status):
        for name, graph in [("a.onnx", a), ("b.onnx", b)]:
            model = onnx.parser.parse_model(HEADER + graph) if isinstance(graph, str) else graph
            onnx.save(model, self.folder / name)
        return support.run(
            support.command(), "compare", "a.onnx", "b.onnx", *args, status=status, cwd=self.folder
        )

    def report(self, a, b, *args, status):
        return json.loads(self.compare(a, b, "--json", *args, status=status).stdout)

    def test_a_model_agrees_with_itself(self):
        report = self.report(layers(), layers(), "--provider", "cpu", "--provider-b", "CPU:a=1", status=0)
        self.assertEqual((report["agrees"], report["first_difference"]), (True, None))
        self.assertEqual(report["outputs"][0]["max_absolute_error"], 0)
        self.assertEqual(report["outputs"][0]["cosine_similarity"], 1)
        self.assertIn(
            "model B: ", self.compare(layers(), layers(), "--provider-b", "abacus", status=2).stderr
        )

    def test_the_figures(self):
        output = self.report(constant("float", 3, 4, 0), constant("float", 4, 3, 0), status=1)["outputs"][0]
        self.assertEqual((output["elements"], output["differing"]), (3, 2))
        self.assertEqual((output["max_absolute_error"], output["max_relative_error"]), (1, 0.25))
        self.assertAlmostEqual(output["cosine_similarity"], 24 / 25)

    def test_the_first_difference(self):
        report = self.report(layers(), layers(3), status=1)
        self.assertEqual(report["first_difference"], "scaled")
        self.assertEqual(report["first_difference_node"], {"index": 1, "name": "second", "op_type": "Mul"})
        self.assertIn("part at the Mul node 'second'", self.compare(layers(), layers(3), status=1).stdout)
        self.assertIsNone(self.report(layers(), layers(3), "--outputs-only", status=1)["first_difference"])
        self.assertEqual(
            self.report(layers(), layers(3).replace("scaled", "other"), status=1)["first_difference"], "y"
        )

    def test_a_difference_that_does_not_reach_the_outputs(self):
        a, b = layers(last="Sign(scaled)"), layers(3, last="Sign(scaled)")
        self.assertEqual(self.report(a, b, status=0)["first_difference"], "scaled")

    def test_tolerances(self):
        for args, status in [([], 1), (["--atol", "1"], 0), (["--rtol", "0.02"], 0), (["--rtol", "-1"], 2)]:
            self.compare(constant("float", 100), constant("float", 101), *args, status=status)
        large = constant("int64", 2**62), constant("int64", 2**62 + 1)
        self.compare(*large, "--rtol", "1", status=1)
        self.compare(*large, "--atol", "1", status=0)

    def test_what_is_not_a_finite_number(self):
        roots, same = (
            "(float[2] x) => (float[2] y) { y = Sqrt(x) }",
            "(float[2] x) => (float[2] y) { y = Identity(x) }",
        )
        self.compare(roots, roots, "--input-value", "x=-1,inf", status=0)
        output = self.report(roots, same, "--input-value", "x=-1,inf", "--atol", "9", status=1)["outputs"][0]
        self.assertEqual((output["differing"], output["max_absolute_error"]), (1, None))
        self.compare(constant("string", '"a"'), constant("string", '"a"'), status=0)
        self.compare(constant("string", '"a"'), constant("string", '"b"'), status=1)

    def test_other_shapes(self):
        output = self.report(constant("float", 1), constant("float", 1, 1), status=1)["outputs"][0]
        self.assertEqual(output["mismatch"], "float[1] in A, but float[2] in B")

    def test_containers(self):
        def scores(labels: str, first: str) -> str:
            return f"""(float[1,2] x) => (seq(map(int64, float)) y) {{
                z = {first}(x)
                y = ai.onnx.ml.ZipMap<classlabels_int64s=[{labels}]>(z)
            }}"""

        self.compare(scores("1,2", "Abs"), scores("1,2", "Relu"), status=0)
        self.assertIn(
            "differs in 2 of 2", self.compare(scores("1,2", "Abs"), scores("1,2", "Neg"), status=1).stdout
        )
        self.assertIn(
            "different keys", self.compare(scores("1,2", "Abs"), scores("1,3", "Abs"), status=1).stdout
        )

    def test_sizes_that_either_model_fixes(self):
        for a, b in [(layers(), layers(sizes="5,2")), (layers(sizes="5,2"), layers())]:
            self.assertEqual(self.report(a, b, status=0)["inputs"], [{"name": "x", "type": "float[5,2]"}])
        refused = self.compare(layers(sizes="4,2"), layers(sizes="5,2"), status=2)
        self.assertIn("model B: input 'x' must be float[5,2]", refused.stderr)

    def test_a_symbol_of_either_model_takes_a_size(self):
        for a, b, dim in [("N,2", "5,2", "N=5"), ("5,2", "N,2", "N=5"), ("N,2", "M,2", "M=5")]:
            report = self.report(layers(sizes=a), layers(sizes=b), "--dim", dim, status=0)
            self.assertEqual(report["inputs"][0]["type"], "float[5,2]")
        refused = self.compare(layers(), layers(sizes="5,2"), "--dim", "N=3", status=2)
        self.assertIn("model B: input 'x' must be float[5,2], not float[3,2]", refused.stderr)
        self.assertIn(
            "the symbolic ones are N", self.compare(layers(), layers(), "--dim", "K=3", status=2).stderr
        )

    def test_other_names_and_element_types(self):
        wide = "(double[N,2] u) => (double[N,2] v) <double k = {-2}> { v = Mul(u, k) }"
        self.assertEqual(self.report(layers(), wide, status=0)["outputs"][0]["name_in_b"], "v")

    def test_what_only_one_model_has(self):
        both = "(float[2] x, float k) => (float[2] y, float[2] z) { y = Mul(x, k) z = Neg(y) }"
        baked = "(float[2] x) => (float[2] y) <float k = {3}> { y = Mul(x, k) }"
        self.assertEqual(self.report(both, baked, "--input-value", "k=3", status=0)["only_in_a"], ["z"])
        self.assertIn(
            "only B has them: z", self.compare(baked, both, "--input-value", "k=4", status=1).stderr
        )
        self.assertIn("no output in common", self.compare(both, baked.replace("y", "w"), status=2).stderr)

    def test_timing(self):
        report = self.report(layers(), layers(), "--repeat", "3", status=0)
        self.assertEqual((report["timing_a"]["runs"], report["timing_b"]["runs"]), (3, 3))

    def test_a_spoilt_layer_in_the_zoo(self):
        for name in ["bert_ts14", "shufflenet_ts12", "unet_ts11", "whisper_float16"]:
            with self.subTest(name):
                path = support.corpus_folder("zoo") / f"{name}.onnx"
                model = onnx.load(path)
                weights = {tensor.name: tensor for tensor in model.graph.initializer}
                nodes = [node for node in model.graph.node if node.op_type in ("Conv", "MatMul")]
                nodes = [node for node in nodes if node.input[1] in weights]
                node = nodes[len(nodes) // 2]
                weight = weights[node.input[1]]
                weight.CopyFrom(
                    numpy_helper.from_array(np.negative(numpy_helper.to_array(weight)), weight.name)
                )
                report = self.report(onnx.load(path), model, status=None)
                self.assertEqual(report["first_difference"], node.output[0])
