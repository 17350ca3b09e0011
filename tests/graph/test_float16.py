"""`convert --float16` gives valid models that compute nearly the same. ONNX Runtime is the judge."""

import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, numpy_helper

import support

Feed = dict[str, np.ndarray]
RANDOM = np.random.default_rng(0)
X = RANDOM.standard_normal((4, 4)).astype(np.float32)
W = RANDOM.standard_normal((4, 4)).astype(np.float32)


def model_of(graph: str, opset: int = 18, ir_version: int = 8, **weights: np.ndarray) -> onnx.ModelProto:
    header = f'<ir_version: {ir_version}, opset_import: ["": {opset}, "custom": 1]> main '
    model = onnx.parser.parse_model(header + graph)
    model.graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in weights.items())
    return model


def graphs_of(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_of(attribute.g)


def listing(model: onnx.ModelProto) -> str:
    """The operators, each with 16 after it if it gives float16. Subgraphs come last."""
    graphs = list(graphs_of(onnx.shape_inference.infer_shapes(model).graph))
    values = [value for graph in graphs for value in (*graph.value_info, *graph.output)]
    halves = {value.name for value in values if value.type.tensor_type.elem_type == TensorProto.FLOAT16}
    nodes = [node for graph in graphs for node in graph.node if node.op_type != "Constant"]
    return " ".join(node.op_type + ("16" if node.output[0] in halves else "") for node in nodes)


def weight_types(model: onnx.ModelProto) -> dict[str, str]:
    return {tensor.name: numpy_helper.to_array(tensor).dtype.name for tensor in model.graph.initializer}


def run(model: onnx.ModelProto, feed: Feed) -> list[np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    halves = {value.name for value in session.get_inputs() if value.type == "tensor(float16)"}
    return session.run(
        None, {name: a.astype(np.float16) if name in halves else a for name, a in feed.items()}
    )


class Float16(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = support.temp_folder(self)
        self.source, self.target = self.folder / "in.onnx", self.folder / "out.onnx"

    def command(
        self, source: Path, target: Path, *options: str, status: int = 0
    ) -> subprocess.CompletedProcess[str]:
        return support.run(support.command(), "convert", source, target, "--no-sync", *options, status=status)

    def convert(self, model: onnx.ModelProto, feed: Feed | None, *options: str) -> onnx.ModelProto:
        """The result, which is valid, close, and left alone by a second conversion."""
        onnx.save(model, self.source)
        self.messages = self.command(self.source, self.target, "--float16", *options).stderr
        result = onnx.load(self.target)
        onnx.checker.check_model(result, full_check=True)
        self.command(self.target, self.folder / "again.onnx", "--float16", *options)
        self.assertEqual(onnx.load(self.folder / "again.onnx"), result)
        if "--float16-io" not in options:
            self.assertEqual(result.graph.output, model.graph.output)
        for got, wanted in zip(run(result, feed), run(model, feed), strict=True) if feed else ():
            np.testing.assert_allclose(got, wanted, atol=1e-2 * np.abs(wanted).max())
        return result

    def test_casts_stand_at_the_borders(self):
        model = model_of(
            """(float[4,4] x) => (float[4,4] h, float[4,4] y, int64[2] s) {
                t = Transpose(w)  h = MatMul(x, t)  c = Constant<value_float = 0.5>()
                same = Cast<to = 1>(h)  like = CastLike(c, h)  y = Mul(same, like)  s = Shape(y) }""",
            w=W,
        )
        result = self.convert(onnx.shape_inference.infer_shapes(model), {"x": X})
        self.assertEqual(listing(result), "Transpose16 Cast16 MatMul16 Mul16 Shape Cast Cast")
        self.assertEqual(weight_types(result), {"w": "float16"})
        result = self.convert(model, {"x": X}, "--float16-io")
        self.assertEqual(listing(result), "Transpose16 MatMul16 Mul16 Shape")

    def test_the_user_keeps_operators_and_nodes(self):
        model = model_of(
            "(float[4,4] x) => (float[4,4] y) { h = MatMul(x, w)  r = Relu(h)  y = Add(r, w) }", w=W
        )
        result = self.convert(model, {"x": X}, "--keep-op", "MatMul")
        self.assertEqual(listing(result), "MatMul Cast16 Relu16 Add16 Cast")
        self.assertEqual(weight_types(result), {"w": "float32", "w_float16": "float16"})
        result = self.convert(model, {"x": X}, "--keep-node", "r")
        self.assertEqual(listing(result), "Cast16 MatMul16 Cast Relu Cast16 Add16 Cast")

    def test_a_sum_of_squares_stays_float_until_it_divides(self):
        model = model_of(
            """(float[4,4] x) => (float[4,4] y) <float eps = {1e-12}> {
                q = Mul(x, x)  m = ReduceMean(q)  v = Add(m, eps)  d = Sqrt(v)  n = Div(x, d)  y = MatMul(n, w) }""",
            w=W,
        )
        result = self.convert(model, {"x": X * 1000})
        self.assertEqual(listing(result), "Mul ReduceMean Add Sqrt Div Cast16 MatMul16 Cast")
        self.assertIn("would overflow or vanish: 'eps'", self.messages)

    def test_an_epsilon_in_an_attribute_still_guards(self):
        graph = "(float[4,4] x) => (float[4,4] y) { r = Relu(x)  c = Clip<min = 1e-12>(r)  y = Log(c) }"
        result = self.convert(model_of(graph, opset=9), {"x": X})
        self.assertEqual(listing(result), "Cast16 Relu16 Cast Clip Log")

    def test_a_fill_that_is_no_tensor_is_left_alone(self):
        graph = """(int64[1] s, float[2] x) => (float[2] y) <float[2] c> {
            c = ConstantOfShape<value = 1.5>(s)  y = Add(c, x) }"""
        model = model_of(graph)
        onnx.save(model, self.source)
        self.command(self.source, self.target, "--float16")
        self.assertEqual(onnx.load(self.target).graph.node[0], model.graph.node[0])

    def test_masks_still_mask(self):
        model = model_of(
            """(float[4,4] x, float[4,4] hidden) => (float[4,4] y) <float lowest = {-3.4e38}> {
                s = MatMul(x, w)  m = Mul(hidden, lowest)  a = Add(s, m)  p = Softmax(a)  y = MatMul(p, w) }""",
            w=W,
        )
        result = self.convert(model, {"x": X, "hidden": np.triu(np.ones_like(X))})  # the first row whole
        self.assertEqual(listing(result), "Cast16 MatMul16 Mul Cast Add Softmax Cast16 MatMul16 Cast")
        self.assertIn("'lowest'", self.messages)

    def test_sizes_and_positions_stay_exact(self):
        model = model_of(
            """(float[N] x, int64[4,1] at) => (int64[1] size, float[4,4] wave) <float part = {0.3}> {
                s = Shape(x)  f = Cast<to = 1>(s)  g = Mul(f, part)  size = Cast<to = 7>(g)
                p = Cast<to = 1>(at)  angle = MatMul(p, w)  c = Cos(angle)  wave = Neg(c) }""",
            w=W[:1],
        )
        result = self.convert(model, {"x": np.zeros(70001, np.float32), "at": np.full((4, 1), 4097)})
        self.assertEqual(listing(result), "Shape Cast Mul Cast Cast MatMul Cos Cast16 Neg16 Cast")

    def test_values_pass_through_subgraphs_as_float16(self):
        model = model_of(
            """(float[4,4] x, int64 n, bool go) => (float[4,4] y, float[?,4,4] all, float[4,4] z) {
                y, all = Loop(n, go, x) <body = body(int64 i, bool c, float[4,4] h)
                        => (bool d, float[4,4] next, float[4,4] each) {
                    d = Identity(c)  m = MatMul(h, w)  each = Tanh(m)
                    next = If(c) <then_branch = yes() => (float[4,4] a) { a = Neg(each) },
                                  else_branch = no() => (float[4,4] b) { b = Floor(x) }> }>
                z = Scan(x) <num_scan_inputs = 1, body = rows(float[4] row) => (float[4] r) { r = Relu(row) }> }""",
            w=W,
        )
        result = self.convert(model, {"x": X, "n": np.array(2), "go": np.array(True)})
        for part in ("Loop16", "Identity MatMul16 Tanh16 If16 Neg16 Floor Cast16", "Relu16"):
            self.assertIn(part, listing(result))

    def test_quantized_operators_keep_their_floats(self):
        model = model_of(
            """(float[4,4] x) => (float[4,4] y) <float scale = {0.05}, int8 zero = {0}> {
                q = QuantizeLinear(x, scale, zero)  d = DequantizeLinear(q, scale, zero)
                v = DequantizeLinear(w, scale, zero)  m = MatMul(d, v)  r = Relu(m)
                p = QuantizeLinear(r, scale, zero)  y = DequantizeLinear(p, scale, zero) }""",
            opset=19,
            w=(W * 20).astype(np.int8),
        )
        self.assertEqual(self.convert(model, {"x": X}).graph.node, model.graph.node)

    def test_an_unknown_operator_gets_floats(self):
        graph = "(float[4,4] x) => (float[4,4] y) { r = Relu(x)  u = custom.Op(r)  y = MatMul(u, w) }"
        result = self.convert(model_of(graph, w=W), None)
        self.assertEqual(listing(result), "Cast16 Relu16 Cast Op Cast16 MatMul16 Cast")

    def test_the_subgraphs_of_an_unknown_operator_keep_their_names_and_types(self):
        inner = "(float[4,4] a) => (float[4,4] logits) <float[4,4] w> { logits = MatMul(a, w) }"
        graph = f"(float[4,4] x) => (float[4,4] y) {{ y = custom.Search(x) <e = e{inner}, d = d{inner}> }}"
        model = model_of(graph, w=W)
        result = self.convert(model, None)
        for old, new in zip(list(graphs_of(model.graph))[1:], list(graphs_of(result.graph))[1:], strict=True):
            self.assertEqual((new.input, new.output), (old.input, old.output))
            self.assertEqual(new.value_info[0].type.tensor_type.elem_type, TensorProto.FLOAT16)

    def test_initializers_that_are_listed_as_inputs(self):
        graph = "(float[4,4] x, float[4,4] w) => (float[4,4] y) { y = MatMul(x, w) }"
        self.assertEqual(weight_types(self.convert(model_of(graph, 8, 3, w=W), {"x": X})), {"w": "float16"})
        self.assertEqual(weight_types(self.convert(model_of(graph, w=W), {"x": X, "w": X})), {"w": "float32"})
        self.assertIn("also inputs", self.messages)
        result = self.convert(model_of(graph, w=W), {"x": X}, "--float16-io")
        self.assertEqual(weight_types(result), {"w": "float16"})

    def test_weights_only(self):
        graph = "(float[4,4] x) => (float[4,4] y) { h = Gemm(x, w, bias)  y = MatMul(h, huge) }"
        model = model_of(graph, w=W, bias=W[0], huge=W * 1e6)
        result = self.convert(model, {"x": X}, "--weights-only")
        self.assertEqual(listing(result), "Cast Gemm MatMul")
        self.assertEqual(weight_types(result), {"w": "float16", "bias": "float32", "huge": "float32"})

    def test_external_weights_stay_external(self):
        weight = RANDOM.standard_normal((4, 256)).astype(np.float32)
        model = model_of("(float[4,4] x) => (float[4,256] y) { y = MatMul(x, w) }", w=weight)
        onnx.save(model, self.source, save_as_external_data=True, location="in.data")
        self.command(self.source, self.target, "--float16")
        self.assertEqual((self.folder / "out.onnx.data").read_bytes(), weight.astype("<f2").tobytes())

    def test_refusals_write_nothing(self):
        graph = "(float[4,4] x) => (float[4,4] y) { y = MatMul(x, w) }"
        short = model_of(graph, w=W)
        short.graph.initializer[0].raw_data = b"1234"
        for model, options, cause in (
            (short, ["--float16"], "needs 64 bytes"),
            (model_of(graph), ["--float16"], "'w'"),
            (model_of(graph, 5, w=W), ["--float16"], "opset 6"),
            (model_of(graph, w=W), ["--float16", "--keep-node", "z"], "no node 'z'"),
            (model_of(graph, w=W), ["--weights-only"], "needs --float16"),
        ):
            with self.subTest(cause):
                onnx.save(model, self.source)
                self.assertIn(cause, self.command(self.source, self.target, *options, status=2).stderr)
                self.assertFalse(self.target.exists())

    def test_whole_models(self):
        for name in ("bert_int8", "convnext_dy20", "detector_ts12", "loop_ts16", "t5_encoder_ts13"):
            with self.subTest(name):
                self.convert(onnx.load(support.corpus_folder("zoo") / f"{name}.onnx"), None)
