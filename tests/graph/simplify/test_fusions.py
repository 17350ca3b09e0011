"""The further folds and the fusions keep a model's results, by ONNX Runtime 1.26, and stay within memory."""

import itertools
import json
import re
import sys
import unittest

import numpy as np
import onnx
import onnx.parser
from onnx import TensorProto, helper, numpy_helper
from test_same_results import Simplifying, assert_close, open_session

import support


class Variants(Simplifying):
    """Each variant is a few nodes in onnxtxt that end in `y`. `W[2,3]` stands for new random weights."""

    def build(self, variants: list[str], inputs: str, opset: int, dtype: type) -> onnx.ModelProto:
        generator, nodes, constants = np.random.default_rng(1), [], []

        def constant(found: re.Match[str]) -> str:
            numbers = json.loads(found[2].replace("inf", "Infinity"))
            if found[1] == "W":
                array = generator.uniform(0.5, 2, numbers).astype(dtype)
            elif found[1] == "R":
                array = generator.uniform(-2, 2, numbers).astype(dtype)
            else:
                array = np.array(numbers, {"I": np.int64, "F": np.float32, "N": dtype}[found[1]])
            constants.append(numpy_helper.from_array(array, f"c{len(constants)}"))
            return constants[-1].name

        for index, variant in enumerate(variants):
            text = re.sub(r"\b([WRIFN]):?(\[[][\d,. e-]*\]|(?<=:)-?[\w.-]+)", constant, variant)
            nodes.append(re.sub(r"\b([a-wy])\b(?!\s*=\s*[-\d])", rf"\1_{index}", text))
        header = f'<ir_version: 10, opset_import: ["": {opset}]> main ({inputs}) => ()'
        model = onnx.parser.parse_model(f"{header} {{ {' '.join(nodes)} }}")
        model.graph.initializer.extend(constants)
        model.graph.output.extend(onnx.ValueInfoProto(name=f"y_{index}") for index in range(len(variants)))
        return model

    def check(
        self,
        variants: dict[str, str],
        *options: str,
        inputs: str = "float[N,4,5,6] x",
        opset: int = 20,
        dtype: type = np.float32,
    ) -> None:
        """The variants map to the operators that must make their results afterwards, from the first on."""
        source = self.save(self.build(list(variants), inputs, opset, dtype))
        producers = {node.output[0]: node for node in self.simplify(source, *options).graph.node}

        def operators(name: str) -> list[str]:
            node = producers.get(name)
            earlier = max(map(operators, node.input), key=len, default=[]) if node else []
            return earlier if node is None or node.op_type == "Identity" else [*earlier, node.op_type]

        before, after = open_session(source), open_session(self.result)
        generator = np.random.default_rng(2)
        feed = {
            value.name: generator.uniform(-4, 4, [2 if dim == "N" else dim for dim in value.shape]).astype(
                dtype
            )
            for value in before.get_inputs()
        }
        results = zip(variants.items(), after.run(None, feed), before.run(None, feed), strict=True)
        for index, ((variant, wanted), actual, expected) in enumerate(results):
            with self.subTest(variant):
                assert_close(actual, expected)
                self.assertEqual(" ".join(operators(f"y_{index}")), wanted)

    def simplified(self, text: str, *options: str) -> list[str]:
        source = self.save(onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": 21]> main {text}'))
        return [node.op_type for node in self.simplify(source, *options).graph.node]


class Folds(Variants):
    def test_kernels_agree_with_the_runtime(self) -> None:
        folded = [
            *(
                f"y = MatMul(R{a}, R{b})"
                for a, b in itertools.product([[3], [2, 3], [2, 1, 4, 3]], [[3], [3, 2], [5, 3, 2]])
            ),
            "y = MatMul(I[[1, -2]], I[[3], [4]])",
            "y = Gemm<transA = 1, alpha = 0.5, beta = 2.0>(R[3,2], R[3,4], R[2,1])",
            "y = Gemm<transB = 1>(R[2,3], R[4,3])",
            *(f'y = Pad<mode = "{mode}">(R[3,4], I[1, 3, 2, 0])' for mode in ["edge", "reflect", "wrap"]),
            "y = Pad(R[3,4], I[-1, 2], N:7, I[-1])",
            "y = Pad(I[1, 2], I[1, 1])",
            "y = ScatterND(R[3,2,2], I[[2, 0], [-3, 1]], R[2,2])",
            "y = ScatterElements<axis = 1>(R[3,4], I[[3, 0], [-2, 1]], R[2,2])",
            "y = GatherND<batch_dims = 1>(R[2,3,4], I[[[2], [0]], [[-1], [1]]])",
            "y = GatherElements<axis = -2>(R[3,4], I[[2, 0], [-2, 1]])",
            "y = Trilu<upper = 0>(R[2,3,4], I:-1)",
            "y = OneHot<axis = 1>(I[[0, 2], [-1, 7]], I:3, N[2, 5])",
            "y = EyeLike<k = 1>(R[3,4])",
            "y = NonZero(I[[0, 2, 0], [3, 0, 1]])",
            "y = CumSum<exclusive = 1, reverse = 1>(R[2,3,4], I:1)",
            "y = ReduceMean(R[2,3,4], I[0, 2])",
            "y = ArgMax<axis = 1, select_last_index = 1>(N[[1, 3, 3], [2, 0, 1]])",
            "y = ArgMin<keepdims = 0>(R[3,4])",
            "y = Clip(R[9], N:-1, N:0.5)",
            "y = Clip(R[9], , N:0.5)",
            *(f"y = {name}(R[9])" for name in ["Erf", "Sigmoid", "Tan", "Atan"]),
            *(f"y = Transpose<perm = {list(p)}>(R[35,1,3,34])" for p in itertools.permutations(range(4))),
        ]
        kept = {
            "y = ScatterND(R[3], I[[1], [1]], R[2])": "ScatterND",
            'y = ScatterND<reduction = "add">(R[3], I[[1]], R[1])': "ScatterND",
            "y = ReduceMean(I[1, 2], I[0])": "ReduceMean",
        }
        self.check(dict.fromkeys(folded, "") | kept)

    def test_resize_agrees_with_the_runtime(self) -> None:
        roundings = ["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]
        modes = ['mode = "linear"', 'mode = "cubic"', *(f'nearest_mode = "{name}"' for name in roundings)]
        transformations = ["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"]
        targets = ["F[1, 1, 2, 0.5]", ", I[1, 2, 7, 3]"]
        variants = [
            f'y = Resize<{mode}, coordinate_transformation_mode = "{way}">(R[1,2,4,6], , {target})'
            for mode, way, target in itertools.product(modes, transformations, targets)
        ]
        self.check(dict.fromkeys(variants, ""))

    def test_narrow_weights_stay_narrow(self) -> None:
        for dtype in (np.float16, np.int8):
            variants = ["y = Cast<to = 1>(W[64,64])", "y = Cast<to = 1>(W[3])"]
            graph = self.simplify(self.save(self.build(variants, "", 20, dtype))).graph
            self.assertEqual([node.output for node in graph.node], [["y_0"]])

    def test_a_list_of_short_integers_does_not_grow_into_raw_data(self) -> None:
        model = self.build(["y = Neg(x)"], "", 20, np.float32)
        model.graph.initializer.append(helper.make_tensor("x", TensorProto.INT64, [1000], [1] * 1000))
        self.assertEqual(len(self.simplify(self.save(model), "--max-growth", "6000").graph.node), 1)
        self.assertEqual(len(self.simplify(self.save(model), "--max-growth", "7000").graph.node), 0)

    def test_folds_that_were_wrong(self) -> None:
        for text in [
            "(float[2] x) => (int64[1] y) <bool[3] k = {1, 0, 1}> { c = Compress(x, k) y = Shape(c) }",
            """(float[4,2] x) => (int64[?] y) <int64 i = {0}, int64 n = {1}> {
                s = SplitToSequence<keepdims = 0>(x, n) e = SequenceAt(s, i) y = Shape(e) }""",
            "() => (int64 y) <int64 a = {9007199791611905}> { f = Cast<to = 1>(a) y = Cast<to = 7>(f) }",
        ]:
            with self.subTest(text):
                self.simplified(text)
                self.assertEqual(self.assert_same_results(self.folder / "source.onnx"), 3)


BATCH_NORM = "BatchNormalization(a, W[4], R[4], R[4], W[4])"


class Layers(Variants):
    def test_scaling_joins_the_layer_before_it(self) -> None:
        effects = [
            BATCH_NORM,
            "Mul(R[4,1,1], a)",
            "Add(a, R[1])",
            "Sub(R[4,1,1], a)",
            "Sub(a, N:2)",
            "Div(a, W[4,1,1])",
        ]
        layers = [
            "Conv(x, R[4,4,2,2])",
            "ConvTranspose(x, R[4,4,2,2], R[4])",
            "ConvTranspose<group = 2>(x, R[4,2,2,3])",
            "InstanceNormalization(x, W[4], R[4])",
            BATCH_NORM.replace("(a", "(x"),
        ]
        variants = {
            f"a = {layer} y = {effect}": re.split("[(<]", layer)[0]
            for layer, effect in itertools.product(layers, effects)
        }
        variants |= {
            "a = Conv(x, W[4,4,1,1]) y = Div(W[1], a)": "Conv Div",
            "a = ConvTranspose(x, R[4,4,1,1]) y = Mul(a, R[6])": "ConvTranspose Mul",
            "a = MatMul(x, R[6,3]) y = Add(a, R[3])": "MatMul Add",
            "a = MatMul(x, R[6,3]) b = Add(R[3], a) y = Mul(b, R[3])": "MatMul Add",
            "a = MatMul(x, R[6,5]) y = Mul(a, R[5,1])": "MatMul Mul",
            "a = MatMul(x, R[6,3]) b = Transpose<perm = [0,3,1,2]>(a) y = Mul(b, R[3,1,1])": "MatMul Transpose",
            "a = LayerNormalization(x, R[6]) b = Mul(a, R[6]) y = Add(b, R[6])": "LayerNormalization",
        }
        self.check(variants)

    def test_gemm_takes_scaling_and_transposes(self) -> None:
        layers = [
            "Gemm<alpha = 2.0, beta = 0.5>(x, R[3,4], R[1,4])",
            "Gemm<transB = 1>(x, R[4,3])",
            "MatMul(x, R[3,4])",
        ]
        effects = [BATCH_NORM, "Sub(R[4], a)", "Add(a, R[4])"]
        variants = {f"a = {a} y = {y}": "Gemm" for a, y in itertools.product(layers, effects)}
        variants |= {
            "a = Gemm(x, R[3,4], R[2,4]) y = Mul(a, R[4])": "Gemm Mul",
            "a = Transpose(z) y = MatMul(x, a)": "Gemm",
            "b = Neg(z) a = Transpose(b) y = Gemm<transA = 1>(a, R[3,4])": "Neg Gemm",
        }
        self.check(variants, inputs="float[2,3] x, float[5,3] z")

    def test_a_product_between_reshapes_becomes_gemm(self) -> None:
        product = "a = Reshape(x, I[-1, 10, 3]) b = MatMul(a, R[3,2]) c = Add(R[2], b)"
        self.check({f"{product} y = Reshape(c, I[-1, 4, 5])": "Reshape Gemm Reshape"})
        self.check({f"{product} y = Reshape(c, I[0, 0, 2, 1])": "Reshape MatMul Add Reshape"})

    def test_a_product_with_a_reciprocal_becomes_a_quotient(self) -> None:
        variants = {
            "a = Reciprocal(x) y = Mul(a, R[6])": "Div",
            "b = Exp(x) a = Div(N:1, b) y = Mul(x, a)": "Exp Div",
            "a = Div(N[[[[[1]]]]], x) y = Mul(x, a)": "Div Mul",
        }
        self.check(variants)

    def test_a_float16_weight_does_not_underflow(self) -> None:
        variants = {
            "a = Conv(x, N[[[1e-4]]]) y = Mul(a, N:2e-4)": "Conv Mul",
            "a = Conv(x, N[[[1, 1e-4]]]) y = Mul(a, N:2e-4)": "Conv Mul",
            "a = Conv(x, N[[[1, 1e-6]]]) y = Mul(a, N:0.5)": "Conv",
        }
        self.check(variants, inputs="float16[1,1,4] x", dtype=np.float16)

    def test_pads_join_a_window(self) -> None:
        pad = "a = Pad(x, I[0,0,1,0,0,0,1,1]"
        window = "kernel_shape = [3, 3], strides = [2, 2]"
        variants = {
            f"{pad}) y = Conv<pads = [1,2,0,1]>(a, R[2,4,3,3])": "Conv",
            f'{pad}) y = Conv<auto_pad = "VALID">(a, R[2,4,3,3])': "Conv",
            f'{pad}) y = Conv<auto_pad = "SAME_UPPER">(a, R[2,4,3,3])': "Pad Conv",
            f"{pad}, N:1) y = Conv(a, R[2,4,3,3])": "Pad Conv",
            "a = Pad(x, I[2, 1], , I[-1]) y = Conv(a, R[2,4,3,3])": "Conv",
            "a = Pad(x, I[1, 0], , I[1]) y = Conv(a, R[2,5,3,3])": "Pad Conv",
            "a = Pad(x, I[-1, 1], , I[2]) y = Conv(a, R[2,4,3,3])": "Pad Conv",
            'a = Pad<mode = "edge">(x, I[1, 1], , I[2]) y = Conv(a, R[2,4,3,3])': "Pad Conv",
            f"{pad}) y = AveragePool<{window}>(a)": "AveragePool",
            f"{pad}) y = AveragePool<{window}, pads = [1,1,1,1]>(a)": "Pad AveragePool",
            f"{pad}) y = AveragePool<{window}, pads = [1,1,1,1], count_include_pad = 1>(a)": "AveragePool",
            f"{pad}) y = AveragePool<{window}, ceil_mode = 1>(a)": "Pad AveragePool",
            f"{pad}) y = AveragePool<kernel_shape = [1, 1]>(a)": "Pad AveragePool",
            f"{pad}) y = LpPool<{window}>(a)": "LpPool",
            f"{pad}) y = MaxPool<{window}>(a)": "Pad MaxPool",
            f"{pad}, N:-inf) y = MaxPool<{window}>(a)": "MaxPool",
            f"b = Relu(x) {pad.replace('(x', '(b')}) y = MaxPool<{window}>(a)": "Relu MaxPool",
        }
        self.check(variants)


ERF = "a = Div(x, N:1.4142135) b = Erf(a) c = Add(b, N:1)"
TANH = "d = Mul(N:0.7978846, c) e = Tanh(d) f = Add(N:1, e) g = Mul(x, N:0.5) y = Mul(g, f)"
CENTRED = "m = ReduceMean(x, I[-1]) d = Sub(x, m)"
SPREAD = "s = Pow(d, N:2) v = ReduceMean(s, I[3]) e = Add(v, N:0.01) r = Sqrt(e)"
FORMULAS = {
    f"{ERF} d = Mul(x, c) y = Mul(d, N:0.5)": "Gelu",
    f"{ERF} d = Div(c, N:2) y = Mul(d, x)": "Gelu",
    f"a = Pow(x, N:3) b = Mul(a, N:0.044715) c = Add(x, b) {TANH}": "Gelu",
    f"a = Mul(x, N:0.044715) b = Mul(a, x) h = Add(b, N:1) c = Mul(h, x) {TANH}": "Gelu",
    "a = Add(x, N:3) b = Clip(a, N:0, N:6) c = Mul(x, b) y = Div(c, N:6)": "HardSwish",
    "a = Add(x, N:3) b = Relu(a) c = Min(b, N:6) d = Div(c, N:6) y = Mul(d, x)": "HardSwish",
    "a = Mul(x, N:0.2) b = Add(a, N:0.5) y = Clip(b, N:0, N:1)": "HardSigmoid",
    "a = Add(x, N:2) b = Clip(a, N:0, N:4) c = Mul(x, b) y = Mul(c, N:0.25)": "HardSigmoid Mul",
    "a = Exp(x) b = Add(a, N:1) c = Log(b) d = Tanh(c) y = Mul(x, d)": "Mish",
    "a = Exp(x) b = Add(N:1, a) y = Log(b)": "Softplus",
    "a = Mul(x, N:1.702) b = Sigmoid(a) y = Mul(b, x)": "Swish",
    "a = Neg(x) b = Exp(a) c = Add(b, N:1) y = Reciprocal(c)": "Sigmoid",
    "a = Abs(x) b = Add(a, N:1) y = Div(x, b)": "Softsign",
    "a = Mul(x, N:0.1) y = Max(a, x)": "LeakyRelu",
    "m = ReduceMax(x, I[-1]) d = Sub(x, m) e = Exp(d) s = ReduceSum(e, I[-1]) y = Div(e, s)": "Softmax",
    f"{CENTRED} {SPREAD} n = Div(d, r) o = Mul(n, R[6]) y = Add(o, R[6])": "LayerNormalization",
    f"{CENTRED} {SPREAD} n = Div(d, r) y = Mul(R[1,1,6], n)": "LayerNormalization",
    f"d = Neg(x) {SPREAD} n = Reciprocal(r) o = Mul(d, n) y = Mul(R[6], o)": "Neg RMSNormalization",
}


class Formulas(Variants):
    def test_formulas_become_operators(self) -> None:
        # Equal nodes of two variants would merge, and so gain a reader outside their formula.
        options = ["--fuse", "--skip", "merge_equal_nodes"]
        self.check(FORMULAS, *options, opset=24)
        self.check(FORMULAS, *options, opset=24, inputs="float16[N,4,5,6] x", dtype=np.float16)

    def test_normalization_of_all_but_two_axes_needs_no_late_opset(self) -> None:
        formula = """m = ReduceMean<axes = [2, 3]>(x) d = Sub(x, m) s = Mul(d, d) v = ReduceMean<axes = [-1, -2]>(s)
            e = Add(v, N:0.01) r = Pow(e, N:-0.5) n = Mul(d, r) y = Mul(n, R[4,1,1])"""
        self.check({formula: "InstanceNormalization"}, "--fuse", opset=11)

    def test_near_misses_stay(self) -> None:
        variants = {
            f"{ERF} d = Mul(x, c) y = Mul(d, N:0.51)": "Div Erf Add Mul Mul",
            "a = Exp(x) b = Add(N[[[[[1]]]]], a) y = Log(b)": "Exp Add Log",
            "a = Add(x, N:3) b = Clip(a, N:-1, N:6) y = Div(b, N:6)": "Add Clip Div",
            "a = Mul(x, N:2) y = Max(a, x)": "Mul Max",
            "a = Sigmoid(x) y = Mul(a, x)": "Sigmoid Mul",
            f"m = ReduceMean(x, I[2]) d = Sub(x, m) {SPREAD} y = Div(d, r)": (
                "ReduceMean Sub Pow ReduceMean Add Sqrt Div"
            ),
        }
        self.check(variants, "--fuse")

    def test_it_takes_the_option_and_a_type_that_runs(self) -> None:
        softplus = {"a = Exp(x) b = Add(N:1, a) y = Log(b)": "Exp Add Log"}
        self.check(softplus)
        self.check(softplus, "--fuse", inputs="double[3] x", dtype=np.float64)


class LargeWeights(Simplifying):
    WIDTH, LAYERS = 1024, 40

    def peak_bytes(self, *arguments: object) -> int:
        """A child's peak includes that of the process that starts it, so a small one stands between."""
        measure = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
        done = support.run(sys.executable, "-S", "-c", measure, support.command(), *arguments)
        return int(done.stdout.split()[-1]) * 1024

    @unittest.skipUnless(sys.platform == "linux", "it reads the peak memory as Linux gives it")
    def test_external_weights_stay_external_and_out_of_memory(self) -> None:
        weight = np.random.default_rng(0).random((self.WIDTH, self.WIDTH), np.float32)
        nodes = " ".join(f"t{i} = Transpose(w{i}) x{i + 1} = MatMul(x{i}, t{i})" for i in range(self.LAYERS))
        row = f"float[1,{self.WIDTH}]"
        model = onnx.parser.parse_model(f"main ({row} x0) => ({row} x{self.LAYERS}) {{ {nodes} }}")
        model.ir_version = 10
        model.opset_import.append(helper.make_opsetid("", 18))
        model.graph.initializer.extend(
            numpy_helper.from_array(weight + i, f"w{i}") for i in range(self.LAYERS)
        )
        source = self.folder / "source.onnx"
        onnx.save(model, source, save_as_external_data=True, location="source.data")

        limit = 3 * weight.nbytes + (64 << 20)
        self.assertLess(self.peak_bytes("simplify", source, self.result), limit)
        self.assertLess(self.result.stat().st_size, 1 << 16)
        graph = onnx.load(self.result).graph
        self.assertEqual({node.op_type for node in graph.node}, {"MatMul"})
        np.testing.assert_array_equal(numpy_helper.to_array(graph.initializer[0]), weight.T)

        self.assertLess(self.peak_bytes("mobile", source), limit)
        report = json.loads(support.run(support.command(), "mobile", source, "--json", status=None).stdout)
        self.assertEqual(report["nodes"], self.LAYERS)
