"""`convert --opset` gives valid models that compute the same. ONNX Runtime is the judge."""

import subprocess
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

import support

Feed = dict[str, np.ndarray]


def model_of(opset: int, graph: str) -> onnx.ModelProto:
    ir_version = 3 if opset < 9 else 10
    imports = f'["": {opset}, "local": 1]' if "local." in graph else f'["": {opset}]'
    return onnx.parser.parse_model(f"<ir_version: {ir_version}, opset_import: {imports}> main {graph}")


def random_feed(model: onnx.ModelProto) -> Feed:
    random, feed = np.random.default_rng(0), {}
    for value in model.graph.input:
        tensor = value.type.tensor_type
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        shape = [dim.dim_value or 5 for dim in tensor.shape.dim]
        numbers = random.standard_normal(shape) if dtype.kind == "f" else random.integers(-2, 2, shape)
        feed[value.name] = np.asarray(numbers).astype(dtype)
    return feed


def run(model: onnx.ModelProto, feed: Feed) -> list[np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return session.run(None, {value.name: feed[value.name] for value in session.get_inputs()})


def stored_arrays(case: Path, kind: str) -> list[np.ndarray]:
    files = sorted(case.parent.glob(f"test_data_set_0/{kind}_*.pb"))
    return [numpy_helper.to_array(onnx.load_tensor(file)) for file in files]


def operators(model: onnx.ModelProto) -> str:
    return " ".join(node.op_type for node in model.graph.node)


class Conversion(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = support.temp_folder(self)
        self.target = self.folder / "out.onnx"

    def command(
        self, model: onnx.ModelProto, *options: object, status: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        source = self.folder / "in.onnx"
        onnx.save(model, source)
        self.target.unlink(missing_ok=True)
        return support.run(
            support.command(), "convert", source, self.target, "--no-sync", *map(str, options), status=status
        )

    def result(self, opset: int) -> onnx.ModelProto:
        result = onnx.load(self.target)
        onnx.checker.check_model(result, full_check=True)
        self.assertEqual({entry.version for entry in result.opset_import if not entry.domain}, {opset})
        return result

    def assert_same(self, got: list[np.ndarray], wanted: list[np.ndarray]) -> None:
        for a, b in zip(got, wanted, strict=True):
            tolerance = 1e-2 if b.dtype == np.float16 else 1e-4
            np.testing.assert_allclose(a, b, rtol=10 * tolerance, atol=tolerance / 10, strict=True)

    def convert(
        self, model: onnx.ModelProto, *opsets: int, like: onnx.ModelProto | None = None
    ) -> onnx.ModelProto:
        """The last result. Each is valid, and computes what the model does, or `like` if no runtime has it."""
        feed = random_feed(model)
        wanted = run(like or model, feed)
        for opset in opsets:
            self.command(model, "--opset", opset)
            result = self.result(opset)
            self.assert_same(run(result, feed), wanted)
        return result

    def assert_refused(self, model: onnx.ModelProto, opset: int, reason: str) -> None:
        self.assertIn(reason, self.command(model, "--opset", opset, status=2).stderr)
        self.assertFalse(self.target.exists())


class SilentFaultsOfTheReference(Conversion):
    """In each of these, the converter of the onnx package reports success and writes a wrong model."""

    def test_softmax_and_its_kin_on_an_inner_axis(self):
        for op_type in ("Softmax", "LogSoftmax", "Hardmax"):
            with self.subTest(op_type):
                graph = f"(float[N,3,4] x) => (float[N,3,4] y) {{ y = {op_type}<axis = 1>(x) }}"
                self.convert(model_of(13, graph), 12, 7)
                self.convert(model_of(11, graph), 13, 21)

    def test_resize_and_upsample_keep_their_coordinates(self):
        for op_type, opset, mode, scales in (
            ("Upsample", 9, "linear", "2, 2"),
            ("Upsample", 9, "nearest", "1.7, 1.7"),
            ("Resize", 10, "linear", "0.6, 1.7"),
            ("Resize", 10, "nearest", "1.7, 1.7"),
            ("Resize", 10, "nearest", "0.6, 0.7"),
            ("Resize", 10, "nearest", "0.6, 1.7"),
        ):
            with self.subTest(op_type, mode=mode, scales=scales):
                graph = f"""(float[1,1,7,7] x) => (float[1,1,H,W] y) <float[4] s = {{1, 1, {scales}}}> {{
                    y = {op_type}<mode = "{mode}">(x, s) }}"""
                result = self.convert(model_of(opset, graph), 11, 19)
                self.convert(result, 7 if op_type == "Upsample" else 10)

    def test_functions_stay_and_are_converted(self):
        graph = """(float[2,3] x) => (float[2,1] y) { y = local.Mean(x) }
            <domain: "local", opset_import: ["": 17]> Mean (a) => (b) { b = ReduceMean<axes = [1]>(a) }"""
        result = self.convert(model_of(17, graph), 11, 21)
        self.assertEqual([function.name for function in result.functions], ["Mean"])

    def test_scan_keeps_the_rank_of_its_inputs(self):
        graph = """(float[3,2] first, float[3,4,2] x) => (float[3,2] last, float[3,4,2] y) {
            last, y = Scan<num_scan_inputs = 1, directions = [1], body = step (float[2] sum, float[2] item)
                => (float[2] next, float[2] shown) { next = Add(sum, item)  shown = Clip<min = 0.0>(next) }>("", first, x) }"""
        model = model_of(8, graph)
        self.assertEqual(self.convert(model, 9, 21).graph.input, model.graph.input)

    def test_subgraphs_of_custom_operators(self):
        graph = """(float[2] x) => (float[2] y) { y = local.Search<decoder = inner (float[2] a) => (float[1,2] b) {
            b = Unsqueeze<axes = [0]>(a) }>(x) }"""
        self.command(model_of(11, graph), "--opset", 13)
        node = self.result(13).graph.node[0].attribute[0].g.node[0]
        self.assertEqual((len(node.input), len(node.attribute)), (2, 0))

    def test_newer_attributes_go_or_refuse(self):
        pool = "(float[1,1,5] x) => (float[1,1,W] y) {{ y = AveragePool<kernel_shape = [2], dilations = [{}]>(x) }}"
        self.convert(model_of(19, pool.format(1)), 18)
        self.assert_refused(model_of(19, pool.format(2)), 18, "'dilations' needs opset 19")
        self.convert(model_of(19, "(float[2] x) => (double[2] y) { y = Cast<to = 11, saturate = 1>(x) }"), 18)
        idle = "(float[2,3] x) => (float[2,3] y) { y = ReduceSum<noop_with_empty_axes = 1>(x) }"
        self.convert(model_of(13, idle), 12)

    def test_new_initializers_are_inputs_at_ir_version_3(self):
        graph = "(float[2,3] x) => (float[2,4] y) { y = Pad<pads = [0, 1, 0, 0]>(x) }"
        self.assertEqual(len(self.convert(model_of(7, graph), 11).graph.input), 1)
        result = self.convert(
            model_of(20, '(float[2] x) => (float[2] y) { y = Gelu<approximate = "tanh">(x) }'), 8
        )
        self.assertEqual(result.ir_version, 3)
        self.assertEqual(len(result.graph.input), 1 + len(result.graph.initializer))

    def test_a_pool_whose_last_window_starts_in_the_padding(self):
        pool = """(float[1,1,2] x) => (float[1,1,{}] y) {{
            y = MaxPool<kernel_shape = [1], strides = [2], ceil_mode = 1>(x) }}"""
        self.convert(model_of(22, pool.format(1)), 21, 9)
        self.convert(model_of(21, pool.format(2)), 22, like=model_of(22, pool.format(1)))

    def test_a_float16_scale_is_widened(self):
        graph = "(int8[4] x, float16 s) => (float16[4] y) { y = DequantizeLinear(x, s) }"
        self.convert(model_of(19, graph), 18, 10)

    def test_new_constants_have_the_type_of_the_data(self):
        graph = """({0}[4] x) => ({0}[5] y) {{
            a = Clip<min = -0.5, max = 3.4028235e38>(x)  y = Pad<pads = [1, 0], value = 2.0>(a) }}"""
        for name, dtype in (("double", np.float64), ("float16", np.float16)):
            model = model_of(9, graph.format(name))
            self.command(model, "--opset", 13)
            x = random_feed(model)["x"]
            wanted = np.append(2, np.maximum(x, -0.5)).astype(dtype)
            self.assert_same(run(self.result(13), {"x": x}), [wanted])

    def test_the_mask_of_dropout_keeps_its_type(self):
        self.convert(model_of(9, "(float[4] x) => (float[4] y, float[4] m) { y, m = Dropout(x) }"), 10)
        self.convert(model_of(12, "(float[4] x) => (float[4] y, bool[4] m) { y, m = Dropout(x) }"), 11, 9, 7)


class Steps(Conversion):
    def test_broadcasting_along_an_axis(self):
        head = "(float[2,3,4] x, float[3] b) => (float[2,3,4] y)"
        old = model_of(6, head + "{ a = Add<broadcast = 1, axis = 1>(x, b)  y = PRelu(a, b) }")
        new = model_of(11, head + "{ c = Unsqueeze<axes = [1]>(b)  a = Add(x, c)  y = PRelu(a, c) }")
        self.convert(old, 7, 21, like=new)

    def test_negative_axes_and_indices(self):
        graph = """(float[N,3] x, int64[4] i) => (float[4,3,1] y) {
            a = Gather<axis = -2>(x, i)  y = Unsqueeze<axes = [-1]>(a) }"""
        self.assertIn("Less", operators(self.convert(model_of(11, graph), 10, 7)))

    def test_layers_with_dynamic_sizes(self):
        for opset, targets, graph in (
            (
                17,
                (16, 7),
                "(float[N,M,4] x, float[4] s) => (float[N,M,4] y) { y = LayerNormalization(x, s, s) }",
            ),
            (
                21,
                (20, 7),
                "(float[N,4,M] x, float[4] s) => (float[N,4,M] y) { y = GroupNormalization<num_groups = 2>(x, s, s) }",
            ),
            (14, (13, 9), "(float[N,M] x) => (float[N,M] y) { y = Trilu(x) }"),
            (18, (17, 10), "(float[N] x) => (float[A] a, float[B] b) { a, b = Split<num_outputs = 2>(x) }"),
            (
                13,
                (10, 7),
                '(float[N,8,H,W] x) => (float[N,2,A,B] y) { y = DepthToSpace<blocksize = 2, mode = "CRD">(x) }',
            ),
            (
                12,
                (11,),
                "(float[N,3,2] x, int64[N,4,1] i) => (float[N,4,2] y) { y = GatherND<batch_dims = 1>(x, i) }",
            ),
            (13, (11, 9), "(int64[N] a, int64[N] b) => (int64[N] y) { y = Max(a, b) }"),
            (13, (7,), "(float[N,1] x) => (float[2,N,3] y) <int64[3] s = {2, 1, 3}> { y = Expand(x, s) }"),
            (
                12,
                (9, 7),
                "(float[N,1,6] x) => (float[N,1,3] y) { y = MaxPool<kernel_shape = [3], strides = [2], ceil_mode = 1>(x) }",
            ),
            (
                23,
                (22, 9),
                "(float[N,4,S,8] q, float[N,2,S,8] k) => (float[N,4,S,8] y) { y = Attention<is_causal = 1>(q, k, k) }",
            ),
        ):
            with self.subTest(graph):
                self.convert(model_of(opset, graph), *targets)

    def test_the_layer_normalization_of_onnx_runtime(self):
        model = model_of(12, "(float[N,4] x, float[4] s) => (float[N,4] y) { y = LayerNormalization(x, s) }")
        self.assertNotIn("LayerNormalization", operators(self.convert(model, 11, 13)))
        self.assertEqual(operators(self.convert(model, 17)), "LayerNormalization")

    def test_scales_for_each_group(self):
        graph = "(float[2,4,3] x, float[2] s) => (float[2,4,3] y) { y = GroupNormalization<num_groups = 2>(x, s, s) }"
        self.convert(model_of(18, graph), 17, 20, 21)

    def test_a_recurrent_layer_with_the_batch_first(self):
        head = "(float[2,3,4] x, float[1,5,4] w, float[1,5,5] r) => (float[2,1,5] y)"
        like = """{ t = Transpose<perm = [1, 0, 2]>(x)  all, h = RNN<hidden_size = 5>(t, w, r)
            y = Transpose<perm = [1, 0, 2]>(h) }"""
        model = model_of(14, head + "{ all, y = RNN<hidden_size = 5, layout = 1>(x, w, r) }")
        self.convert(model, 13, like=model_of(14, head + like))

    def test_withdrawn_operators(self):
        graph = """(float[1,2,5,5] x) => (float[1,2,2,3] y) {
            a = ImageScaler<scale = 2.0, bias = [1.0, 2.0]>(x)  b = Affine<alpha = 0.5, beta = 1.0>(a)
            c = ScaledTanh<alpha = 2.0, beta = 0.3>(b)  y = Crop<border = [1, 2, 1, 1]>(c) }"""
        self.convert(model_of(7, graph), 13)

    def test_a_function_that_depends_on_its_calls_is_inlined(self):
        function = '<domain: "local", opset_import: ["": {}]> F {}'.format
        by_attribute = "(float[2,3] x) => (float[2,1] y) { y = local.F<axes = [1]>(x) }"
        by_attribute += function(17, "<axes> (a) => (b) { b = ReduceMean<axes: ints = @axes>(a) }")
        self.assertEqual(operators(self.convert(model_of(17, by_attribute), 18)), "ReduceMean")
        by_type = "(int8[2] x) => (int8[2] y) { y = local.F(x) }" + function(
            14, "(a) => (b) { b = Add(a, a) }"
        )
        self.assertEqual(operators(self.convert(model_of(14, by_type), 13)), "Cast Cast Add Cast")

    def test_a_call_that_omits_an_input(self):
        graph = """(float[2,2] x) => (float[2,A] y) {{ y = local.F(x) }}
            <domain: "local", opset_import: ["": 13]> F (a, omitted) => (b) {{ {} }}"""
        self.convert(model_of(13, graph.format("b = Gemm(a, a, omitted)")), 10)
        self.convert(model_of(13, graph.format("b, c = Split<axis = 1>(a, omitted)")), 11, 18)

    def test_axes_and_results_in_any_order(self):
        for axes in ("-1, 0", "2, 0"):
            graph = f"(float[1,3,1] x) => (float[3] y) {{ y = Squeeze<axes = [{axes}]>(x) }}"
            self.convert(model_of(11, graph), 10)
        graph = "(float[5] x) => (float[1] y) <int64[1] k = {1}> { y, i = TopK<sorted = 0>(x, k) }"
        self.convert(model_of(11, graph), 9)

    def test_a_range_keeps_a_last_element_that_barely_fits(self):
        graph = "({0} start, {0} limit, {0} delta) => ({0}[N] y) {{ y = Range(start, limit, delta) }}"
        for name, dtype, bounds in (
            ("int64", np.int64, (0, 100_000_001, 100_000)),
            ("int64", np.int64, (7, 2, 2)),
            ("float", np.float32, (0, 0.3, 0.1)),
        ):
            with self.subTest(bounds):
                model = model_of(11, graph.format(name))
                feed = {v.name: np.array(n, dtype) for v, n in zip(model.graph.input, bounds, strict=True)}
                self.command(model, "--opset", 10)
                self.assert_same(run(self.result(10), feed), run(model, feed))

    def test_options_of_the_command(self):
        model = model_of(21, "(float[2] x) => (float[2] y) { y = Relu(x) }")
        self.command(model, "--opset", 13, "--ir-version", 6)
        self.assertEqual(self.result(13).ir_version, 6)
        self.assertIn("opset 21 is newer than IR version 9", self.command(model, "--ir-version", 9).stderr)
        self.assertIn(
            "only to a model", self.command(model, "--opset", 13, "--type", "tensor", status=2).stderr
        )
        self.assert_refused(model, 6, "the choices are 7 to")


class StandardCases(Conversion):
    def convert_case(self, path: Path) -> list[bool]:
        """For each opset, whether it was reached. Nothing for a case that ONNX Runtime gets wrong."""
        model = onnx.load(path)
        try:
            names = [value.name for value in model.graph.input]
            feed = dict(zip(names, stored_arrays(path, "input"), strict=True))
            wanted = stored_arrays(path, "output")
            self.assert_same(run(model, feed), wanted)
        except Exception:
            return []
        reached = []
        for opset in (11, 17, 23):
            reached.append(self.command(model, "--opset", opset, status=None).returncode == 0)
            try:
                if reached[-1]:
                    self.assert_same(run(self.result(opset), feed), wanted)
            except NoKernel:
                reached[-1] = False
        return reached

    def test_a_sample_converts_correctly_or_is_refused(self):
        reached = []
        for path in support.models_under(support.standard_folder() / "node")[::12]:
            with self.subTest(path.parent.name):
                reached += self.convert_case(path)
        self.assertGreater(len(reached), 200)
        self.assertGreater(sum(reached), 0.88 * len(reached))


if __name__ == "__main__":
    unittest.main()
