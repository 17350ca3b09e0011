"""A simplified model computes what the original does, by ONNX Runtime 1.26 and the standard's test data."""

import contextlib
import itertools
import json
import math
import random
import unittest

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

import support

onnxruntime.set_default_logger_severity(4)


def open_session(path):
    """Without the runtime's own rewrites, which could hide ours or mend them."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def make_feed(model, session, size, largest_integer):
    """Seeded inputs, with `size` for every dynamic dimension."""
    generator = np.random.default_rng(size)
    types = {value.name: value.type for value in model.graph.input}
    feed = {}
    for value in session.get_inputs():
        tensor = types[value.name].tensor_type
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        shape = [dim.dim_value if dim.dim_value > 0 else size for dim in tensor.shape.dim]
        count = min(math.prod(shape), 65537)  # a larger input repeats, out of step with its rows
        if dtype.kind == "f":
            values = generator.uniform(0.1, 1, count)
        else:
            values = generator.integers(largest_integer // 2, largest_integer + 1, count)
        values = values.astype(str).astype(object) if dtype.kind == "O" else values.astype(dtype)
        feed[value.name] = np.resize(values, shape)
    return feed


def assert_close(actual, expected):
    if isinstance(expected, list):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair)
    elif not isinstance(expected, np.ndarray):
        assert actual == expected
    elif actual.dtype == expected.dtype and np.array_equal(actual, expected):
        pass  # the usual case, and far quicker to see
    elif expected.dtype.kind == "f":
        tolerance = 1e-2 if expected.dtype == np.float16 else 1e-4
        scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * scale, strict=True)
    else:
        np.testing.assert_array_equal(actual, expected, strict=True)


def accepted_runs(path):
    """Yields the feeds that the runtime accepts, each with its results."""
    try:
        session, model = open_session(path), onnx.load(path, load_external_data=False)
    except Exception:  # the runtime raises classes without a common base
        return
    if not model.graph.output:
        return
    for size, largest_integer in [(1, 1), (3, 2), (2, 0)]:
        with contextlib.suppress(Exception):
            feed = make_feed(model, session, size, largest_integer)
            yield feed, session.run(None, feed)


def is_random(path, feed, results):
    """It takes many tries, as a small mask often repeats by chance."""
    session = open_session(path)
    try:
        for _ in range(50):
            assert_close(session.run(None, feed), results)
    except AssertionError:
        return True
    return False


def interface(model):
    defaults = {tensor.name for tensor in model.graph.initializer} if model.ir_version < 4 else set()
    return [value for value in model.graph.input if value.name not in defaults], list(model.graph.output)


def is_valid(model):
    """Not the full check, where a folded shape exposes output declarations that were always wrong."""
    try:
        onnx.checker.check_model(model)
    except onnx.checker.ValidationError:
        return False
    return True


class Simplifying(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.result = self.folder / "result.onnx"

    def simplify(self, source, *options):
        support.run(support.command(), "simplify", source, self.result, *options)
        return onnx.load(self.result)

    def save(self, model):
        onnx.save(model, self.folder / "source.onnx")
        return self.folder / "source.onnx"

    def assert_same_results(self, source):
        """Returns the number of feeds that were compared."""
        session, compared = None, 0
        for feed, expected in accepted_runs(source):
            session = session or open_session(self.result)
            try:
                assert_close(session.run(None, feed), expected)
                compared += 1
            except AssertionError:
                if not is_random(source, feed, expected):
                    raise
        return compared


# The runtime computes a float16 MatMul in float, and skips the rounding unless the product is an output.
ROUNDED_DIFFERENTLY = {"06addf_fuse_sibling_casts_float_float16.onnx"}


class Corpus(Simplifying):
    def test_results_and_interface_stay(self):
        paths = [
            path
            for part in ("binary", "mobile")
            for path in support.models_under(support.corpus_folder(part))
        ]
        changed = compared = 0
        for path in paths:
            with self.subTest(path.name):
                arguments = ["simplify", path, self.result, "--partial-shapes", "--json"]
                done = support.run(support.command(), *arguments, status=None)
                if done.returncode != 0:  # such as a model whose data file is missing
                    self.assertEqual((done.returncode, list(accepted_runs(path))), (2, []))
                    continue
                if not json.loads(done.stdout)["rewrites"]:
                    continue
                before, after = onnx.load(path), onnx.load(self.result)
                changed += 1
                self.assertEqual(interface(after), interface(before))
                self.assertTrue(is_valid(after) or not is_valid(before))
                if path.name not in ROUNDED_DIFFERENTLY:
                    compared += self.assert_same_results(path) > 0
        print(f"{len(paths)} models, {changed} changed, {compared} of those run and agree")
        self.assertGreater(compared, 220)


class Zoo(Simplifying):
    def test_whole_models_get_smaller_than_by_any_peer_and_compute_the_same(self):
        folder = support.corpus_folder("zoo")
        for name, facts in json.loads((folder / "zoo.json").read_text()).items():
            with self.subTest(name):
                source = folder / f"{name}.onnx"
                done = support.run(support.command(), "simplify", source, self.result, "--fuse", "--json")
                self.assertLessEqual(
                    json.loads(done.stdout)["operations_after"], facts["best_peer"]["dynamic"]
                )
                before, after = open_session(source), open_session(self.result)
                for shapes in facts["settings"]:
                    feed = make_feed(onnx.load(source), before, 2, 1)
                    feed |= {key: np.resize(feed[key], shape) for key, shape in shapes.items()}
                    results = [session.run(None, feed) for session in (after, before)]
                    if "float16" in name:  # its outputs are float, but have only that precision
                        results = [[array.astype(np.float16) for array in arrays] for arrays in results]
                    assert_close(*results)


class StandardCases(Simplifying):
    def test_folds_give_the_stored_outputs(self):
        """Each single-operator case, with its inputs made constant."""
        folded = set()
        for path in support.models_under(support.standard_folder() / "node"):
            model = onnx.load(path)
            graph = model.graph
            if len(graph.node) != 1 or graph.node[0].op_type not in FOLDED_OPERATORS:
                continue
            if not all(value.type.HasField("tensor_type") for value in graph.input):
                continue
            data = path.parent / "test_data_set_0"
            for index, value in enumerate(graph.input):
                graph.initializer.append(onnx.load_tensor(data / f"input_{index}.pb"))
                graph.initializer[-1].name = value.name
            del graph.input[:]
            model.ir_version = max(model.ir_version, 4)
            with self.subTest(path.parent.name):
                after = self.simplify(self.save(model)).graph
                if after.node:
                    continue
                constants = {tensor.name: tensor for tensor in after.initializer}
                for index, value in enumerate(graph.output):
                    expected = numpy_helper.to_array(onnx.load_tensor(data / f"output_{index}.pb"))
                    actual = numpy_helper.to_array(constants[value.name])
                    self.assertEqual(actual.dtype, expected.dtype)
                    if expected.dtype.kind == "V":  # a float that NumPy lacks
                        actual, expected = actual.astype(np.float32), expected.astype(np.float32)
                    assert_close(actual, expected)
                folded.add(graph.node[0].op_type)
        self.assertEqual(folded, FOLDED_OPERATORS)


FOLDED_OPERATORS = set(
    """Abs Add And Cast CastLike Ceil Concat ConstantOfShape Cos Div Equal Exp Expand Flatten Floor Gather Greater
    GreaterOrEqual Identity Less LessOrEqual Log Max Min Mod Mul Neg Not Or Pow Range Reciprocal ReduceMax
    ReduceMin ReduceProd ReduceSum Relu Reshape Round Shape Sign Sin Size Slice Split Sqrt Squeeze Sub Sum Tanh
    Tile Transpose Unsqueeze Where Xor
    ArgMax ArgMin Atan Clip CumSum Erf EyeLike GatherElements GatherND Gemm MatMul NonZero OneHot Pad ReduceMean
    Resize Scatter ScatterElements ScatterND Sigmoid Tan Trilu""".split()  # noqa: SIM905
)


class Patterns(Simplifying):
    """Many variants of a pattern, side by side in one model."""

    def setUp(self):
        super().setUp()
        self.random = random.Random(7)
        self.nodes, self.constants, self.outputs = [], [], []

    def constant(self, array):
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weights(self, *shape):
        values = np.random.default_rng(len(self.constants)).uniform(0.5, 2, shape)
        return self.constant(np.asarray(values, np.float32))

    def add(self, op_type, *inputs, **attributes):
        self.nodes.append(helper.make_node(op_type, inputs, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def remaining_operators(self, shape, opset=18):
        graph = helper.make_graph(
            self.nodes,
            "patterns",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self.outputs],
            self.constants,
        )
        source = self.save(
            helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8)
        )
        after = self.simplify(source)
        self.assertGreaterEqual(self.assert_same_results(source), 2)
        return [node.op_type for node in after.graph.node]

    def test_transposes_around_reductions(self):
        for _ in range(200):
            axes = self.random.sample(range(4), self.random.randint(1, 3))
            keepdims = self.random.randint(0, 1)
            rank = 4 if keepdims else 4 - len(axes)
            axes = [axis - self.random.choice([0, 4]) for axis in axes]
            value = self.add(
                "Transpose", "x", perm=self.random.choice([None, self.random.sample(range(4), 4)])
            )
            if self.random.randint(0, 1):
                value = self.add(
                    "ReduceSum", value, self.constant(np.array(axes, np.int64)), keepdims=keepdims
                )
            else:
                value = self.add("ReduceMax", value, axes=axes, keepdims=keepdims)
            for _ in range(self.random.randint(1, 2)):
                value = self.add("Transpose", value, perm=self.random.sample(range(rank), rank))
            self.outputs.append(value)
        self.assertLess(self.remaining_operators([2, 3, 4, 5], opset=13).count("Transpose"), 200)

    def test_conv_takes_what_is_per_channel(self):
        shapes = {(): True, (1,): True, (4, 1, 1): True, (1, 4, 1, 1): True}
        shapes |= {(4,): False, (4, 1): False, (4, 1, 1, 1): False, (1, 1, 4, 1, 1): False}
        for shape, op_type, has_bias, group in itertools.product(
            shapes, ["Add", "Mul"], [False, True], [1, 2]
        ):
            bias = [self.weights(4)] if has_bias else []
            value = self.add("Conv", "x", self.weights(4, 2 // group, 2, 2), *bias, group=group)
            value = self.add("BatchNormalization", value, *(self.weights(4) for _ in range(4)), epsilon=0.1)
            self.outputs.append(self.add(op_type, *self.random.sample([value, self.weights(*shape)], 2)))
        remaining = self.remaining_operators([1, 2, 5, 5])
        self.assertNotIn("BatchNormalization", remaining)
        self.assertEqual(len(remaining) - remaining.count("Conv"), 8 * list(shapes.values()).count(False))

    def test_gemm_takes_an_addend_that_does_not_stretch_the_product(self):
        for shape in [(), (1,), (4,), (1, 4), (1, 1), (3, 4), (1, 1, 4)]:
            self.outputs.append(
                self.add("Add", self.weights(*shape), self.add("MatMul", "x", self.weights(2, 4)))
            )
        self.assertEqual(self.remaining_operators(["N", 2]), ["Gemm"] * 5 + ["MatMul", "Add"] * 2)

    def test_chains_of_slices(self):
        bounds = [-(2**63), -3, 0, 1, 2, 4, 2**63 - 1]
        for _ in range(150):
            value = "x"
            for _ in range(2):
                choices = [bounds, bounds, [0, 1, -1], [1, 1, 1, 2]]
                lists = [np.array([self.random.choice(numbers)], np.int64) for numbers in choices]
                value = self.add("Slice", value, *map(self.constant, lists))
            self.outputs.append(value)
        self.assertLess(self.remaining_operators(["N", 5]).count("Slice"), 200)

    def test_slices_of_constants(self):
        bounds = [-(2**63), -9, -5, -2, -1, 0, 1, 4, 5, 9]
        data = self.weights(2, 5)
        for arguments in itertools.product(bounds, bounds, [-1], [-(2**63) + 9, -2, -1, 1, 3]):
            inputs = [self.constant(np.array([number], np.int64)) for number in arguments]
            self.outputs.append(self.add("Slice", data, *inputs))
        self.assertEqual(self.remaining_operators([1]), [])
