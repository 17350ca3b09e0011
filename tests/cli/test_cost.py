"""`onnxio inspect --cost`, against counts by hand and from the shapes that ONNX Runtime sees."""

import json
import math
import unittest
from pathlib import Path

import numpy as np
import onnxruntime

import support

HEADER = '<ir_version: 10, opset_import: ["" : 23, "com.microsoft" : 1, "local" : 1]> g '
DTYPES = {"float": np.float32, "float16": np.float16, "int64": np.int64, "int32": np.int32}


def inspect(path: Path, *options: str) -> dict:
    return json.loads(support.run(support.command(), "inspect", path, "--cost", "--json", *options).stdout)


class ByHand(unittest.TestCase):
    def write(self, graph: str) -> Path:
        path = support.temp_folder(self) / "model.onnxtxt"
        path.write_text(HEADER + graph)
        return path

    def cost(self, graph: str, *options: str) -> dict:
        return inspect(self.write(graph), *options)

    def test_each_kind_of_product(self):
        cases = {
            "Conv<group=2>([1,4,5,5] [6,2,3,3])": 6 * 3 * 3 * 2 * 3 * 3,
            "ConvTranspose<strides=[2,2]>([1,4,5,5] [4,6,3,3])": 4 * 5 * 5 * 6 * 3 * 3,
            "MatMul([7,1,2,3] [5,3,4])": 7 * 5 * 2 * 3 * 4,
            "MatMul([3] [3])": 3,
            "Gemm<transA=1,transB=1>([3,2] [5,3])": 2 * 3 * 5,
            "com.microsoft.FusedMatMul<transA=1,transBatchA=1>([3,7,2] [7,3,5])": 7 * 2 * 3 * 5,
            'Einsum<equation="...ij, ...jk -> ...ik">([7,2,3] [7,3,5])': 7 * 2 * 3 * 5,
            'Einsum<equation="ij,jk">([2,3] [3,5])': 2 * 3 * 5,
            'Einsum<equation="ij->ji">([2,3])': 0,
            "GRU<hidden_size=4>([7,2,5] [1,12,5] [1,12,4])": 7 * 2 * 12 * (5 + 4),
            "Attention([2,4,3,8] [2,2,5,8] [2,2,5,6])": 2 * 4 * 3 * 5 * (8 + 6),
            "Attention<q_num_heads=4,kv_num_heads=2>([2,3,32] [2,5,16] [2,5,12])": 2 * 4 * 3 * 5 * (8 + 6),
            "com.microsoft.MultiHeadAttention<num_heads=4>([2,3,32] [2,5,32] [2,5,24])": 2
            * 3
            * 5
            * (32 + 24),
            "com.microsoft.MultiHeadAttention<num_heads=4>([2,3,4,3,8])": 2 * 3 * 3 * (32 + 32),
            "com.microsoft.GroupQueryAttention<num_heads=4,kv_num_heads=2>([2,3,64])": 2 * 3 * 3 * (32 + 32),
        }
        for case, macs in cases.items():
            with self.subTest(case):
                operator, operands = case.removesuffix(")").split("(")
                shapes = dict(zip("abc", operands.split(), strict=False))
                inputs = ", ".join(f"float{shape} {name}" for name, shape in shapes.items())
                cost = self.cost(f"({inputs}) => (y) {{ y = {operator}({', '.join(shapes)}) }}")
                self.assertEqual((cost["macs"], cost["uncounted_nodes"]), (macs, []))

    def test_sizes_are_expressions_until_they_are_given(self):
        graph = "(float[N,3] x, float[3,5] w) => (y) { y = MatMul(x, w) }"
        self.assertEqual(self.cost(graph)["macs"], "15*N")
        self.assertEqual(self.cost(graph)["peak_activation_bytes"], "32*N+60")
        self.assertEqual(self.cost(graph, "--dim", "N=2")["macs"], 30)
        self.assertEqual(self.cost(graph, "--input-shape", "x=4,3")["macs"], 60)

    def test_a_size_that_the_data_decide_is_left_out_whatever_it_is_called(self):
        cost = self.cost("(float[4] x) => (int64[1,found] y) { y = NonZero(x) }")
        self.assertEqual((cost["peak_activation_bytes"], cost["unsized_values"]), (16, ["y"]))

    def test_a_value_lives_until_its_last_reader(self):
        cost = self.cost("""(float[10] x) => (y) <float[2] w = {1, 2}> {
            a = Relu(x)
            b = Concat<axis=0>(a, a)
            c = Concat<axis=0>(b, x)
            v = Neg(w)
            y = Concat<axis=0>(v, x, w)
        }""")
        self.assertEqual((cost["peak_activation_bytes"], cost["peak_node"]), (4 * (10 + 20 + 30), "c"))
        self.assertEqual([(row["name"], row["parameter_bytes"]) for row in cost["node_costs"]], [("y", 8)])

    def test_subgraphs_and_functions_count_as_often_as_they_run(self):
        cost = self.cost("""(float[7,2,2] x, float[2,2] w, bool flag) => (y, z, u) {
            y = Scan<num_scan_inputs=1, body = b (s) => (t) { t = local.Twice(s, w) }>(x)
            z = If(flag) <then_branch = t () => (p) { p = MatMul(w, w) },
                          else_branch = e () => (q) { q = local.Twice(w, w) }>
            u = local.Twice(x, w)
        }
        <domain: "local", opset_import: ["" : 23]> Twice (a, b) => (d) { c = MatMul(a, b) d = MatMul(c, b) }
        """)
        self.assertEqual((cost["macs"], cost["uncounted_nodes"]), (7 * 16 + 16 + 7 * 16, []))

    def test_it_says_what_it_could_not_count(self):
        path = self.write("""(float[2,2] w, float[?,2] x, int64 n) => (a, b, c, d) {
            a = local.Mystery(w)
            b = MatMul(x, w)
            c = Einsum<equation="ij,jk,kl->il">(w, w, w)
            d = Loop(n, "", w) <body = l (i, go, s) => (go, t) { t = MatMul(s, w) }>
        }""")
        cost = inspect(path)
        self.assertEqual(cost["macs"], 8)
        self.assertEqual(sorted(row["name"] for row in cost["uncounted_nodes"]), ["a", "b", "c", "d"])
        self.assertEqual(cost["unsized_values"], ["x", "a", "b"])
        text = support.run(support.command(), "inspect", path, "--cost").stdout
        self.assertIn("8, and some not counted", text)
        self.assertRegex(text, "a +local.Mystery +the operator is unknown")


def macs_of(op: str, inputs: list[list[int]], output: list[int]) -> int:
    """From the shapes of one kernel's call, for the operators of the zoo."""
    x, size = inputs[0], math.prod(output)
    if op in ("Conv", "FusedConv", "ConvInteger", "QLinearConv"):
        filters = inputs[3 if op == "QLinearConv" else 1]
        return size // filters[0] * math.prod(filters)
    if op == "ConvTranspose":
        return math.prod(x) // x[1] * math.prod(inputs[1])
    if "Gemm" in op or "MatMul" in op:
        return math.prod(x) * output[-1] if len(x) == len(output) else size * x[-1]
    if op in ("LSTM", "GRU", "RNN"):
        return x[0] * x[1] * (math.prod(inputs[1]) + math.prod(inputs[2]))
    if op == "Attention":
        return x[0] * x[1] * math.prod(inputs[1]) + 2 * size * x[1]
    return 0


def profiled_macs(path: Path, shapes: dict[str, list[int]], folder: Path) -> int:
    """The runtime's profile has the shapes of every call of a kernel, in loops too."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.intra_op_num_threads = 1
    options.enable_profiling = True
    options.profile_file_prefix = str(folder / path.stem)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    session.run(None, {x.name: np.ones(shapes[x.name], DTYPES[x.type[7:-1]]) for x in session.get_inputs()})
    total = 0
    for event in json.loads(Path(session.end_profiling()).read_text()):
        call = event.get("args", {})
        if call.get("input_type_shape") and call.get("output_type_shape"):
            inputs = [next(iter(entry.values())) for entry in call["input_type_shape"]]
            total += macs_of(call["op_name"], inputs, next(iter(call["output_type_shape"][0].values())))
    return total


class RealModels(unittest.TestCase):
    def test_mnist(self):
        cost = inspect(support.corpus_folder("mobile") / "onnx/mnist.onnx")
        self.assertEqual(cost["macs"], 786_560)
        self.assertEqual(cost["peak_activation_bytes"], 2 * 4 * 8 * 28 * 28)
        self.assertEqual(
            sum(row["parameter_bytes"] for row in cost["operator_costs"]), cost["parameter_bytes"]
        )

    def test_the_zoo_agrees_with_the_shapes_of_a_run(self):
        zoo = support.corpus_folder("zoo")
        for name, entry in json.loads((zoo / "zoo.json").read_text()).items():
            with self.subTest(name):
                path, shapes = zoo / f"{name}.onnx", entry["settings"][0]
                options = [f"--input-shape={x}={','.join(map(str, dims))}" for x, dims in shapes.items()]
                cost = inspect(path, *options)
                self.assertEqual(cost["uncounted_nodes"], [])
                self.assertEqual(cost["macs"], profiled_macs(path, shapes, support.temp_folder(self)))
