"""The sizes that `onnxio run` chooses where a model does not run with 1."""

import json
import subprocess
import unittest

import onnx

import support

HEADER = '<ir_version: 8, opset_import: ["" : 17]> sized '


def zeros(name: str, *dims: int) -> str:
    """Nodes that make a weight, so that the text need not list its elements."""
    listed = ", ".join(map(str, dims))
    return f"{name}_dims = Constant<value_ints=[{listed}]>() {name} = ConstantOfShape({name}_dims)\n"


CLASSIFIER = f"""(float[batch,channels,height,width] x) => (float[batch,10] y) {{
    {zeros("k", 4, 3, 5, 5)} {zeros("w", 4 * 17 * 17, 10)}
    features = Conv(x, k)
    pooled = MaxPool<kernel_shape=[2,2], strides=[2,2]>(features)
    flat = Flatten(pooled)
    y = MatMul(flat, w)
}}"""


class Sizes(unittest.TestCase):
    def run_model(self, graph, *args, status=0):
        path = support.temp_folder(self) / "m.onnx"
        onnx.save(onnx.parser.parse_model(HEADER + graph), path)
        return support.run(support.command(), "run", path, "--json", *args, status=status)

    def types(self, graph, *args):
        return [given["type"] for given in json.loads(self.run_model(graph, *args).stdout)["inputs"]]

    def test_one_is_kept_where_it_runs(self):
        done = self.run_model("(float[N,?] x) => (float[N,?] y) { y = Relu(x) }")
        self.assertEqual(json.loads(done.stdout)["inputs"], [{"name": "x", "type": "float[1,1]"}])
        self.assertEqual(done.stderr, "")

    def test_a_dense_layer_settles_the_image(self):
        done = self.run_model(CLASSIFIER)
        self.assertEqual(json.loads(done.stdout)["inputs"][0]["type"], "float[1,3,38,38]")
        self.assertIn("it ran with channels=3, height=38, width=38", done.stderr)

    def test_given_sizes_stay(self):
        self.assertEqual(
            self.types(CLASSIFIER, "--dim", "batch=2", "--dim", "height=39"), ["float[2,3,39,38]"]
        )

    def test_sizes_without_names(self):
        graph = f"(float[?,?] x) => (float[?,?] y) {{ {zeros('w', 777, 2)} y = MatMul(x, w) }}"
        self.assertEqual(self.types(graph), ["float[1,777]"])
        self.assertEqual(self.types(graph, "--input-value", "x=5"), ["float[1,777]"])

    def test_one_size_is_the_sum_of_others(self):
        graph = """(float[B,new,1] x, float[B,past,1] cache, float[B,1,total] mask) => (float[B,1,1] y) {
            all = Concat<axis=1>(cache, x)
            y = MatMul(mask, all)
        }"""
        self.assertEqual(self.types(graph), ["float[1,1,1]", "float[1,1,1]", "float[1,1,2]"])
        self.assertEqual(self.types(graph, "--dim", "past=40")[2], "float[1,1,41]")

    def test_a_size_that_must_divide(self):
        graph = """(float[N,L] x) => (float[N,?,?] y) {
            target = Constant<value_ints=[0, -1, 45]>()
            y = Reshape(x, target)
        }"""
        self.assertEqual(self.types(graph), ["float[1,45]"])

    def test_what_only_the_runtime_knows(self):
        graph = """(float[N,L] x, int64[1] index) => (float[N,1] y) { y = Gather<axis=1>(x, index) }"""
        self.assertEqual(self.types(graph, "--input-value", "index=20")[0], "float[1,32]")
        refused = self.run_model(graph, "--input-value", "index=100000", status=2)
        self.assertIn("random inputs may be the cause", refused.stderr)

    def test_a_model_from_standard_input(self):
        model = onnx.parser.parse_model(HEADER + CLASSIFIER).SerializeToString()
        output = subprocess.check_output([support.command(), "run", "-", "-q"], input=model)
        self.assertIn(b"y  float[1,10]", output)

    def test_zoo(self):
        for name, chosen in [("unet_ts11", "float[1,3,8,8]"), ("convnext_dy20", "float[1,3,32,32]")]:
            done = support.run(
                support.command(), "run", support.corpus_folder("zoo") / f"{name}.onnx", "--json"
            )
            self.assertEqual(json.loads(done.stdout)["inputs"][0]["type"], chosen)
