"""`onnxio run`, with NumPy making and reading the .npy files."""

import io
import json
import platform
import subprocess
import unittest

import numpy as np
import onnx
from onnx import helper, numpy_helper

import support

ADDER = """
<ir_version: 8, opset_import: ["" : 17]>
adder (float[N,2] x, float[N,2] y) => (float[N,2] twice) {
    sum = Add(x, y)
    twice = Add(sum, sum)
}
"""


class Run(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.save(onnx.parser.parse_model(ADDER))

    def save(self, model):
        onnx.save(model, self.folder / "m.onnx")

    def save_graph(self, nodes, inputs, outputs):
        graph = helper.make_graph(nodes, "test", inputs, [onnx.ValueInfoProto(name=name) for name in outputs])
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", 3)]
        self.save(helper.make_model(graph, ir_version=10, opset_imports=opsets))

    def save_identities(self, element, shape, outputs=("y",), name="x"):
        nodes = [helper.make_node("Identity", [name], [output]) for output in outputs]
        self.save_graph(nodes, [helper.make_tensor_value_info(name, element, shape)], outputs)

    def run_model(self, *args, status=0):
        return support.run(support.command(), "run", "m.onnx", *args, status=status, cwd=self.folder)

    def results(self, *args):
        return json.loads(self.run_model("--json", *args).stdout)["results"]

    def assert_refused(self, part, *args):
        done = self.run_model(*args, status=2)
        self.assertIn(part, done.stderr)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))

    def test_inputs_in_any_format(self):
        np.save(self.folder / "x.npy", np.float32([[1, 2]]))
        for name in ["y.pb", "y.json", "y.textproto"]:
            onnx.save_tensor(numpy_helper.from_array(np.float32([[10, 20]]), "other"), self.folder / name)
            done = self.run_model("--input", "x=x.npy", "--input", f"y={name}")
            self.assertEqual((done.stdout, done.stderr), ("twice  float[1,2]  [22, 44]\n", ""))

    def test_the_file_is_null_where_none_is_written(self):
        self.assertIsNone(self.results()[0]["file"])

    def test_a_tensor_file_is_not_taken_for_an_empty_container(self):
        floats = helper.make_tensor_type_proto(onnx.TensorProto.FLOAT, [2])
        identity = helper.make_node("Identity", ["x"], ["y"])
        for name in ["x.pb", "x.json"]:
            onnx.save_tensor(numpy_helper.from_array(np.float32([1, 2])), self.folder / name)
            optional = helper.make_value_info("x", helper.make_optional_type_proto(floats))
            self.save_graph([identity], [optional], ["y"])
            self.assertEqual(self.results("--input", f"x={name}")[0]["summary"], "[1, 2]")
            sequence = helper.make_value_info("x", helper.make_sequence_type_proto(floats))
            self.save_graph([identity], [sequence], ["y"])
            self.assert_refused("must be seq(float[2]), not float[2]", "--input", f"x={name}")

    def test_model_and_input_from_standard_input(self):
        array = io.BytesIO()
        np.save(array, np.zeros((3, 2), np.float32))
        for args, data in [
            (["-", "--dim", "N=3"], (self.folder / "m.onnx").read_bytes()),
            (["m.onnx", "--input", "x=-"], array.getvalue()),
        ]:
            output = subprocess.check_output([support.command(), "run", *args], input=data, cwd=self.folder)
            self.assertIn(b"twice  float[3,2]", output)

    def test_npy_files_agree_with_numpy(self):
        numbers = np.arange(24).reshape(2, 3, 4)
        codes = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", ">i2", ">f8"]
        arrays = [numbers.astype(code) for code in codes]
        arrays += [np.asfortranarray(numbers), np.array(2.5), np.zeros((0, 3))]
        arrays += [np.array(["", "naïve", "🐍"], code) for code in ["<U5", ">U5"]] + [
            np.array([b"\xff", b"ab"])
        ]
        for index, array in enumerate(arrays):
            with self.subTest(dtype=array.dtype, shape=array.shape):
                plain = np.array(array, array.dtype.newbyteorder("="), order="C")
                kind = np.dtype(object) if array.dtype.kind in "SU" else plain.dtype
                self.save_identities(helper.np_dtype_to_tensor_dtype(kind), None)
                with open(self.folder / "x.npy", "wb") as file:
                    np.lib.format.write_array(file, array, version=(1 + index % 3, 0))
                self.run_model("--input", "x=x.npy", "--output-dir", "out", "--output-format", "npy")
                np.testing.assert_array_equal(np.load(self.folder / "out/y.npy"), plain, strict=True)

    def test_random_inputs_follow_the_seed_and_the_dims(self):
        first = self.results("--dim", "N=500", "--fetch", "x", "--fetch", "y")
        self.assertEqual(first, self.results("--dim", "N=500", "--fetch", "x", "--fetch", "y", "--seed", "0"))
        self.assertNotEqual(first[:1], self.results("--dim", "N=500", "--fetch", "x", "--seed", "1"))
        self.assertNotEqual(first[0]["mean"], first[1]["mean"])
        self.assertEqual(first[0]["dims"], [500, 2])
        self.assertTrue(0 <= first[0]["min"] < 0.45 < first[0]["mean"] < 0.55 < first[0]["max"] < 1)
        self.assertEqual(self.results()[0]["dims"], [1, 2])

        np.save(self.folder / "x.npy", np.zeros((7, 2), np.float32))
        self.assertEqual(self.results("--input", "x=x.npy", "--fetch", "y")[0]["dims"], [7, 2])
        self.assert_refused("input 'x' makes it 7", "--input", "x=x.npy", "--dim", "N=2")

    def test_a_failure_says_when_inputs_were_random(self):
        shapes = {"x": [1, "A"], "w": [3, 1]}
        inputs = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shapes[name]) for name in shapes
        ]
        self.save_graph([helper.make_node("MatMul", ["x", "w"], ["y"])], inputs, ["y"])
        self.assert_refused("random inputs may be the cause", "--dim", "A=2")
        self.assertEqual(self.results("--dim", "A=3")[0]["dims"], [1, 1])

    def test_input_shapes(self):
        self.assertEqual(self.results("--input-shape", "x=3,2", "--fetch", "y")[0]["dims"], [3, 2])
        self.assert_refused("axis 1 is fixed at 2", "--input-shape", "x=3,3")
        np.save(self.folder / "x.npy", np.zeros((7, 2), np.float32))
        self.assert_refused(
            "must be float[3,2], not float[7,2]", "--input-shape", "y=3,2", "--input", "x=x.npy"
        )
        for shape in [None, [None, -1]]:
            self.save_identities(onnx.TensorProto.FLOAT, shape)
            self.assertEqual(self.results("--input-shape", "x=4,5")[0]["dims"], [4, 5])

    def test_input_values(self):
        twice = self.results("--input-value", "x=1,2,3,-4.5", "--input-value", "y=10")[0]
        self.assertEqual((twice["dims"], twice["summary"]), ([2, 2], "[22, 24, 26, 11]"))
        self.assert_refused("float[N,2], which 3 values do not fill", "--input-value", "x=1,2,3")
        self.assert_refused("cannot hold 'one'", "--input-value", "x=one")
        self.assert_refused("its inputs are x, y", "--input-value", "z=1")
        self.assert_refused("given twice", "--input-value", "x=1", "--input-value", "x=2")
        for element, shape, text, summary in [
            (onnx.TensorProto.BOOL, ["N"], "true,0,False", "[true, false, false]"),
            (onnx.TensorProto.INT64, [], str(1 - 2**63), f"[{1 - 2**63}]"),
            (onnx.TensorProto.FLOAT16, None, "0.5,-inf", "[0.5, -inf]"),
            (onnx.TensorProto.STRING, [2], "word", "['word', 'word']"),
        ]:
            self.save_identities(element, shape)
            self.assertEqual(self.results("--input-value", f"x={text}")[0]["summary"], summary)
        self.save_identities(onnx.TensorProto.UINT8, [1])
        for text in ["256", "-1", "0.5", ""]:
            self.assert_refused("cannot hold", "--input-value", f"x={text}")

    def test_repeated_runs_are_timed(self):
        self.assertIsNone(json.loads(self.run_model("--json").stdout)["timing"])
        timing = json.loads(self.run_model("--json", "--repeat", "4", "--threads", "1").stdout)["timing"]
        self.assertEqual(timing["runs"], 4)
        self.assertTrue(timing["fastest_seconds"] <= timing["median_seconds"] <= timing["slowest_seconds"])
        self.assertIn("\n1 run: median ", self.run_model("--repeat", "1").stdout)
        self.assert_refused("--repeat needs a number from 1", "--repeat", "0")

    def test_the_limits_apply_to_inputs(self):
        self.save_identities(onnx.TensorProto.STRING, None)
        empty_strings = helper.make_tensor("x", onnx.TensorProto.STRING, [200_000], [b""] * 200_000)
        onnx.save_tensor(empty_strings, self.folder / "x.pb")
        self.assertEqual(self.results("--input", "x=x.pb")[0]["dims"], [200_000])
        self.assert_refused("x.pb", "--input", "x=x.pb", "--max-expansion", "1", "--base-bytes", "64K")

    def test_results_can_be_diffed(self):
        def diff(*args, status):
            return support.run(support.command(), "diff", *args, status=status, cwd=self.folder)

        for folder, value, extension in [("a", "1", "pb"), ("b", "1.25", "pb"), ("a", "1", "npy")]:
            self.run_model(
                "--input-value", f"x={value}", "--output-dir", folder, "--output-format", extension
            )
        self.assertIn(
            "2 of 2 values differ", diff("a/twice.pb", "b/twice.pb", "--type", "tensor", status=1).stdout
        )
        diff("a/twice.pb", "b/twice.pb", "--type", "tensor", "--atol", "0.6", status=0)
        diff("a/twice.pb", "a/twice.npy", "--type", "tensor", status=0)
        diff("a/twice.npy", "b/twice.pb", "--type", "tensor", status=1)
        self.assertIn("--type tensor", diff("a/twice.npy", "b/twice.pb", status=2).stderr)
        for name, number in [("a.pb", 1), ("b.pb", 2)]:
            sequence = numpy_helper.from_list([np.float32([number])])
            (self.folder / name).write_bytes(sequence.SerializeToString())
        self.assertIn("1.0 -> 2.0", diff("a.pb", "b.pb", "--type", "sequence", status=1).stdout)

    def test_a_division_by_zero_is_no_crash(self):
        x = helper.make_tensor_value_info("x", onnx.TensorProto.INT64, [64])
        self.save_graph([helper.make_node("Div", ["x", "x"], ["y"])], [x], ["y"])
        if platform.machine() == "x86_64":
            self.assert_refused("by zero")
        else:  # Other processors may not trap.
            self.assertIn(self.run_model(status=None).returncode, (0, 2))

    def test_summary(self):
        self.save_identities(onnx.TensorProto.DOUBLE, None)
        np.save(self.folder / "x.npy", [1, np.nan, 2.5, -np.inf, 4, -3, 0.5])
        self.assertEqual(
            self.run_model("--input", "x=x.npy").stdout,
            "y  double[7]  [1, nan, 2.5, ...]  min -3  max 4  mean 1  1 NaN  1 infinite\n",
        )

    def test_fetches_and_providers(self):
        self.assertEqual([result["name"] for result in self.results("--fetch-all")], ["sum", "twice"])
        self.assertIn("using CPUExecutionProvider", self.run_model("--provider", "Cpu:a=1,b=2", "-v").stderr)
        self.assert_refused("did you mean 'sum'?", "--fetch", "sun")
        self.assert_refused("CPUExecutionProvider", "--provider", "cpu", "--provider", "abacus")

    def test_mistakes(self):
        np.save(self.folder / "x.npy", np.zeros((1, 2)))
        self.assert_refused("input 'x' must be float[N,2], not double[1,2]", "--input", "x=x.npy")
        self.assert_refused("the model has no input 'z'", "--input", "z=x.npy")
        self.assert_refused("the model's inputs are x, y", "--input", "x.npy")
        self.assert_refused("gone.npy: cannot open", "--input", "x=gone.npy")
        self.assert_refused("the symbolic ones are N", "--dim", "M=2")
        self.assert_refused("whole number", "--dim", "N=-2")
        self.assert_refused("cannot make up input 'x'", "--dim", f"N={2**62}")
        self.assert_refused("needs --output-dir", "--output-format", "npy")
        self.assert_refused("cannot create the folder", "--output-dir", "x.npy")
        self.save_identities(onnx.TensorProto.FLOAT, None)
        self.assert_refused("give it with --input")
        (self.folder / "m.onnx").unlink()
        self.assert_refused("m.onnx: no model could be loaded", "--provider", "abacus", "--dim", "?")

    def test_each_result_gets_a_plain_file_of_its_own(self):
        names = ["../up", "a/b", "a:b", "A_b", "nul", "\x1b[2J", "long" * 100]
        self.save_identities(onnx.TensorProto.FLOAT, [1], names, name="in=put")
        np.save(self.folder / "a=b.npy", np.float32([5]))
        files = [
            result["file"] for result in self.results("--input", "in=put=a=b.npy", "--output-dir", "a/b")
        ]
        self.assertEqual(files[:6], ["___up.pb", "a_b.pb", "a_b-1.pb", "A_b-2.pb", "nul-3.pb", "__2J.pb"])
        self.assertEqual([onnx.load_tensor(self.folder / "a/b" / file).name for file in files], names)

    def test_what_numpy_cannot_hold_is_written_as_protobuf(self):
        node = helper.make_node("ZipMap", ["x"], ["y"], domain="ai.onnx.ml", classlabels_strings=["a", "b"])
        self.save_graph([node], [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 2])], ["y"])
        np.save(self.folder / "x.npy", np.float32([[0.25, 0.75]]))
        done = self.run_model("--input", "x=x.npy", "--output-dir", ".", "--output-format", "npy")
        self.assertIn("1 map, first {'a': 0.25, 'b': 0.75}  -> y.pb", done.stdout)
        self.assertIn("warning: 'y' is written as .pb", done.stderr)
        written = onnx.SequenceProto.FromString((self.folder / "y.pb").read_bytes())
        self.assertEqual(numpy_helper.to_list(written), [{b"a": 0.25, b"b": 0.75}])

    def test_data_folder(self):
        weight = numpy_helper.from_array(np.full(10_000, 3, np.float32), "w")
        self.save_graph([helper.make_node("Neg", ["w"], ["y"])], [], ["y"])
        model = onnx.load(self.folder / "m.onnx")
        model.graph.initializer.append(weight)
        (self.folder / "data").mkdir()
        onnx.save(model, self.folder / "data/m.onnx", save_as_external_data=True, location="w.bin")
        (self.folder / "data/m.onnx").replace(self.folder / "m.onnx")
        self.assert_refused("w.bin")
        self.assertEqual(self.results("--data-folder", "data")[0]["max"], -3)
