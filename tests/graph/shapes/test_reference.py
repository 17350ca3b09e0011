"""`onnxio infer-shapes` against the reference's operator list, test data and inference."""

import unittest

import comparing
import onnx
from onnx import helper

import support

# The corpus models in which we find an error, by the start of their file names. Each is really wrong.
FAULTY = {
    "102a2e": "declares [2,1] for a copy of a [1,1]",
    "1173c7": "declares a scalar for a batch of images",
    "263f65": "multiplies [4,5] by [4,5]",
    "499fc2": "multiplies [1,1] by [2,?]",
    "597584": "declares that Expand adds an axis at the back",
    "5a32b0": "declares the final state of a Scan as [3,2], where the state is [2]",
    "696d05": "declares float for the int64 results of its branches",
    "8ca828": "has 5 scales for 1 channel",
    "928e78": "multiplies [1,3] by [4,4]",
    "ae17f6": "reshapes 6,000 elements to 4,000",
    "b48629": "reshapes 3 elements to 1",
    "bfe73c": "declares float for an int64 constant",
    "c361a4": "has 5 scales for 1 channel",
    "ca9b78": "declares [1] for a constant of two strings",
    "e27261": "declares [2,3] for the product of [3,2] and [2,3]",
    "e3609a": "declares rank 3 for a Reshape to two dimensions",
    "eb82a6": "reshapes 6,000 elements to 120,000",
    "f4f3af": "declares rank 3 for a Reshape to four dimensions",
    "f60945": "declares [2,2] for the sum of two shapes, which is [2]",
    "f70ae2": "has 5 scales for 1 channel",
} | dict.fromkeys(
    ["11b324", "1211a2", "5798ee", "5b3878", "5b492d", "5ec93d", "67f569", "817729"],
    "declares the axes of an attention's cache in the wrong order",
)


def with_constant_inputs(path, model):
    """The model with its test inputs as constants, so that rules see the axes, pads and shapes in them."""
    model = comparing.bare(model)
    initialized = {tensor.name for tensor in model.graph.initializer}
    for index, info in enumerate([info for info in model.graph.input if info.name not in initialized]):
        data = path.parent / f"test_data_set_0/input_{index}.pb"
        if info.type.HasField("tensor_type") and data.exists():
            model.graph.initializer.append(onnx.load_tensor(data))
            model.graph.initializer[-1].name = info.name
            model.graph.input.remove(info)
    return model


def is_accepted(model):
    """Whether the reference's checker and its strict inference accept the model."""
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError):
        return False
    return True


class Reference(unittest.TestCase):
    def assert_agree(self, ours, theirs):
        for name in ours.keys() & theirs.keys():
            (our_type, our_dims), (their_type, their_dims) = ours[name], theirs[name]
            self.assertEqual(our_type, their_type, name)
            self.assertTrue(comparing.agree(our_dims, their_dims), (name, our_dims, their_dims))

    def test_every_version_of_every_operator_has_a_rule(self):
        schemas = onnx.defs.get_all_schemas_with_history()
        self.assertGreater(len(schemas), 600)
        for domain, version in sorted({(schema.domain, schema.since_version) for schema in schemas}):
            names = [s.name for s in schemas if (s.domain, s.since_version) == (domain, version)]
            nodes = [helper.make_node(name, [], [name], domain=domain) for name in [*names, "Invented"]]
            opsets = [helper.make_opsetid(domain, version)]
            _, findings = comparing.infer(
                helper.make_model(helper.make_graph(nodes, "g", [], []), opset_imports=opsets)
            )
            warnings = [line for line in findings.splitlines() if "warning" in line]
            self.assertEqual(len(warnings), 1, warnings)
            self.assertIn("no rule infers 'Invented'", warnings[0])

    def test_standard_models_with_constant_inputs(self):
        complete = 0
        for path, model in comparing.models(support.standard_folder()):
            with self.subTest(path.parent.name):
                result, findings = comparing.infer(with_constant_inputs(path, model))
                declared, inferred = comparing.tensors(model), comparing.tensors(result)
                self.assertEqual(findings, "")
                self.assert_agree(inferred, declared)
                complete += bool(declared) and declared.items() <= inferred.items()
        print(f"complete on {complete} models")
        self.assertGreaterEqual(complete, 1841)

    def test_corpus(self):
        faulty = set()
        for path, model in comparing.models(support.corpus_folder("binary")):
            result, findings = comparing.infer(model)
            if "error:" in findings:
                faulty.add(path.name[:6])
                continue
            try:
                theirs = onnx.shape_inference.infer_shapes(comparing.bare(model), data_prop=True)
            except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError):
                continue
            with self.subTest(path.name):
                self.assert_agree(comparing.tensors(result), comparing.tensors(theirs))
                self.assertTrue(is_accepted(result) or not is_accepted(model))
        self.assertEqual(faulty, set(FAULTY))


class Command(unittest.TestCase):
    def run_on(self, graph, *options, status=0):
        folder = support.temp_folder(self)
        model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 21]> g {graph}')
        onnx.save(model, folder / "in.onnx")
        target = folder / "out.onnx"
        done = support.run(
            support.command(), "infer-shapes", folder / "in.onnx", target, *options, status=status
        )
        self.assertEqual(done.stdout, "")
        return comparing.tensors(onnx.load(target)) if target.exists() else None, done.stderr

    def test_dim_gives_a_symbol_its_size(self):
        graph = "(float[N,3] x) => (float[?,3] y) { y = Concat<axis = 0>(x, x) }"
        self.assertEqual(self.run_on(graph, "--dim", "N=4"), ({"y": (1, [8, 3])}, ""))
        written, messages = self.run_on(graph, "--dim", "batch=4", status=2)
        self.assertIsNone(written)
        self.assertIn("no symbolic dimension 'batch'", messages)

    def test_input_shape_reaches_sizes_without_a_name(self):
        graph = "(float[?,3] x) => (float[?,3] y) { y = Concat<axis = 0>(x, x) }"
        self.assertEqual(self.run_on(graph, "--input-shape", "x=4,3"), ({"y": (1, [8, 3])}, ""))

    def test_a_conflict_is_a_finding_and_the_model_is_still_written(self):
        written, messages = self.run_on("(float[2] x) => (float[3] y) { t = Neg(x) y = Abs(t) }", status=1)
        self.assertEqual(written, {"t": (1, [2]), "y": (1, [3])})
        self.assertIn("error: graph.node[1]: 'y' is declared as float[3], but is float[2]", messages)

    def test_an_unknown_operator_is_only_a_warning(self):
        _, messages = self.run_on("(float[2] x) => (float[3] y) { y = Invented(x) }")
        self.assertIn("warning: graph.node[0]: no rule infers 'Invented'", messages)
