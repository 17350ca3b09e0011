"""Whatever is inferred must be what ONNX Runtime then produces."""

import random
import unittest

import comparing
import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

import support

onnxruntime.set_default_logger_severity(4)

PADDINGS = ["NOTSET", "NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"]
COMPARISONS = ["Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"]


def feeds_for(model, session):
    """Inputs of ones, and the sizes chosen for their symbols. Sizes differ, so that no two pass for equal."""
    sizes, feeds = {}, {}
    declared = {info.name: info.type.tensor_type for info in model.graph.input}
    for wanted in session.get_inputs():
        tensor = declared[wanted.name]
        shape = []
        for dim in tensor.shape.dim:
            if dim.dim_param not in ("", "?"):
                shape.append(sizes.setdefault(dim.dim_param, 2 + len(sizes)))
            else:
                shape.append(dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else 2)
        if not tensor.elem_type or np.prod(shape, dtype=float) > 1e6:
            return None, sizes
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        feeds[wanted.name] = np.full(shape, "a" if dtype.kind == "O" else 1, dtype)
    return feeds, sizes


def produced(model, names):
    """The values of these names in one run, and the sizes of the symbols; nothing where it does not run."""
    probe = onnx.ModelProto.FromString(model.SerializeToString())
    del probe.graph.output[:]
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(probe.SerializeToString(), options, ["CPUExecutionProvider"])
        feeds, sizes = feeds_for(model, session)
        return (
            ({}, {}) if feeds is None else (dict(zip(names, session.run(names, feeds), strict=True)), sizes)
        )
    except Exception:  # many of these models are broken on purpose, or need other inputs
        return {}, {}


def runs_safely(model):
    """Whether the model ends on inputs of ones, and needs no file beside it."""
    text = model.SerializeToString()
    return b"\x04Loop" not in text and b"location" not in text


class RandomNodes:
    """Builds a few nodes with arguments that are often at the edge of what is legal."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.graph = helper.make_graph([], "g", [], [])

    def ints(self, low, high, count):
        return [self.random.randint(low, high) for _ in range(count)]

    def constant(self, values, dtype=np.int64):
        name = f"c{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.array(values, dtype), name))
        return name

    def floats(self, shape):
        return self.constant(np.ones(shape), np.float32)

    def add(self, op_type, *inputs, **attributes):
        name = f"v{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(op_type, inputs, [name], **attributes))
        return name

    def window(self):
        kernel = self.ints(1, 4, 2)
        placing = {"strides": self.ints(1, 4, 2), "auto_pad": self.random.choice(PADDINGS)}
        if placing["auto_pad"] == "NOTSET":
            placing |= {
                "pads": [self.random.randrange(k) for k in kernel * 2],
                "dilations": self.ints(1, 2, 2),
            }
        image = self.floats([1, 2, *self.ints(1, 12, 2)])
        op_type = self.random.choice(["Conv", "ConvTranspose", "MaxPool", "AveragePool", "LpPool"])
        if op_type.endswith("Pool"):
            self.add(op_type, image, kernel_shape=kernel, ceil_mode=self.random.randrange(2), **placing)
        else:
            self.add(op_type, image, self.floats([2, 2, *kernel]), **placing)

    def resize(self):
        image = self.floats(self.ints(1, 30, 2))
        if self.random.randrange(2):
            self.add("Resize", image, "", self.constant([k / 10 for k in self.ints(1, 30, 2)], np.float32))
        else:
            policy = self.random.choice(["not_larger", "not_smaller"])
            self.add(
                "Resize", image, "", "", self.constant(self.ints(1, 30, 2)), keep_aspect_ratio_policy=policy
            )

    def elements(self):
        """Computes on a small matrix, and turns one element of the result into a shape."""

        def matrix(shape):
            return self.constant(np.reshape(self.ints(-9, 9, int(np.prod(shape))), shape))

        def bound():
            return self.constant([self.random.choice([*range(-5, 6), 2**63 - 1, -(2**63)])])

        pick, value = self.random.choice, matrix([3, 4])
        other = matrix(pick([[3, 4], [4], [3, 1], []]))
        divisor, axis = self.constant(pick([-4, -1, 2, 3])), pick([0, 1, -1])
        step = self.constant([pick([-2, -1, 1, 2, 3])])
        value = pick(
            [
                lambda: self.add(pick(["Add", "Sub", "Mul", "Min", "Max"]), value, other),
                lambda: self.add(pick(["Abs", "Neg", "Transpose"]), value),
                lambda: self.add("Div", value, divisor),
                lambda: self.add("Mod", value, divisor, fmod=pick([0, 1])),
                lambda: self.add("Where", self.add(pick(COMPARISONS), value, other), value, other),
                lambda: self.add("Slice", value, bound(), bound(), self.constant([axis]), step),
                lambda: self.add("Gather", value, self.constant(self.ints(-3, 2, 4)), axis=axis),
                lambda: self.add("Concat", value, matrix([3, 4]), axis=axis),
                lambda: self.add("Tile", value, self.constant(self.ints(1, 2, 2))),
                lambda: self.add("Expand", other, self.constant([2, 3, 4])),
                lambda: self.add(pick(["ReduceSum", "ReduceMax", "ReduceMin", "ReduceProd"]), matrix([2])),
                lambda: self.add("Range", matrix([]), matrix([]), divisor),
            ]
        )()
        flat = self.add("Reshape", value, self.constant([-1]))
        count = self.add("Max", self.add("Size", value), self.constant(1))
        position = self.add("Mod", self.constant([self.random.randrange(99)]), count)
        self.add("ConstantOfShape", self.add("Add", self.add("Gather", flat, position), self.constant(99)))


class Runtime(unittest.TestCase):
    def compare(self, model):
        """Returns how many values were compared, and how many of those were inferred in full."""
        result, findings = comparing.infer(model)
        inferred = comparing.tensors(result)
        values, sizes = produced(model, list(inferred)) if inferred else ({}, {})
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        self.assertFalse(arrays and "error:" in findings, findings)
        complete = 0
        for name, value in arrays.items():
            element, dims = inferred[name]
            dims = dims and [sizes.get(dim, dim) for dim in dims]
            self.assertTrue(comparing.agree(dims, list(value.shape)), (name, dims, value.shape))
            if element < onnx.TensorProto.BFLOAT16:  # the later types come back as plain bytes
                self.assertEqual(helper.tensor_dtype_to_np_dtype(element), value.dtype, name)
            complete += dims == list(value.shape)
        return np.array([len(arrays), complete])

    def test_corpus(self):
        counts = np.zeros(2, int)
        for path, model in comparing.models(support.corpus_folder("binary")):
            if runs_safely(model):
                with self.subTest(path.name):
                    counts += self.compare(comparing.bare(model))
        print(f"compared {counts[0]} values, of which {counts[1]} were complete")
        self.assertGreater(counts[1], 4000)

    def test_random_nodes(self):
        for kind in (RandomNodes.window, RandomNodes.resize, RandomNodes.elements):
            counts = np.zeros(2, int)
            for seed in range(300):
                nodes = RandomNodes(seed)
                kind(nodes)
                model = helper.make_model(
                    nodes.graph, ir_version=10, opset_imports=[helper.make_opsetid("", 22)]
                )
                with self.subTest(kind.__name__, seed=seed):
                    counts += self.compare(model)
            print(f"{kind.__name__}: compared {counts[0]} values, of which {counts[1]} were complete")
            self.assertGreater(counts[1], max(150, 0.8 * counts[0]))
