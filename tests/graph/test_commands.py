"""onnxio check, diff and inspect --dot."""

import json
import shutil
import unittest
from xml.etree import ElementTree

import numpy as np
import onnx
from onnx import numpy_helper

import support


def sample(weights=(1, 2)):
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        main (float[N,2] x) => (float[N,2] y) { t = Add (x, w)  y = Relu (t) }""")
    model.graph.initializer.append(numpy_helper.from_array(np.array(weights, np.float32), "w"))
    return model


class CommandTest(unittest.TestCase):
    def save(self, model, name="model.onnx", external=False):
        path = support.temp_folder(self) / name
        onnx.save(model, path, save_as_external_data=external, location="w.bin", size_threshold=0)
        return path

    def onnxio(self, *args, **options):
        return support.run(support.command(), *args, **options)


class Check(CommandTest):
    def test_a_valid_model(self):
        self.assertEqual(
            self.onnxio("check", self.save(sample()), "--strict").stdout, "0 errors, 0 warnings\n"
        )

    def test_warnings_count_only_when_strict(self):
        model = sample()
        model.graph.output.append(model.graph.output[0])
        path = self.save(model)
        self.assertIn("warning: graph.output[1]: ", self.onnxio("check", path).stdout)
        self.onnxio("check", path, "--strict", status=1)

    def test_json(self):
        model = sample()
        model.graph.node[1].input[0] = 'a"b'
        report = json.loads(self.onnxio("check", self.save(model), "--json", status=1).stdout)
        finding = {"severity": "error", "path": "graph.node[1]", "message": "input 'a\"b' is not defined"}
        self.assertEqual(report, {"valid": False, "findings": [finding]})

    def test_data_files(self):
        path = self.save(sample(), external=True)
        data = path.with_name("w.bin")
        self.onnxio("check", path, "--strict")
        data.write_bytes(bytes(7))
        self.assertIn("too short", self.onnxio("check", path, status=1).stdout)
        data.unlink()
        self.assertRegex(
            self.onnxio("check", path, status=1).stdout, r"error: graph.initializer\[0\]: .*'w.bin'"
        )

    def test_a_stated_length(self):
        for dims, status, start in ((1, 0, "warning"), (3, 1, "error")):
            path = self.save(sample(), external=True)
            path.with_name("w.bin").write_bytes(bytes(12))
            model = onnx.load(path, load_external_data=False)
            model.graph.initializer[0].dims[0] = dims
            path.write_bytes(model.SerializeToString())
            self.assertRegex(self.onnxio("check", path, status=status).stdout, f"^{start}: .*but there are 8")

    def test_a_warning_does_not_hide_a_missing_file(self):
        for spoil in (
            lambda tensor: tensor.external_data.add(key="offset", value="x"),
            lambda tensor: setattr(tensor, "data_type", 99),
        ):
            path = self.save(sample(), external=True)
            model = onnx.load(path, load_external_data=False)
            spoil(model.graph.initializer[0])
            path.write_bytes(model.SerializeToString())
            self.assertIn("0 errors, 1 warning", self.onnxio("check", path).stdout)
            path.with_name("w.bin").unlink()
            self.assertRegex(self.onnxio("check", path, status=1).stdout, "^error: .*cannot find it")

    def test_a_file_that_is_no_model(self):
        path = self.save(sample())
        path.write_bytes(path.read_bytes()[:-9])
        self.assertIn(path.name, self.onnxio("check", path, status=2).stderr)


class Diff(CommandTest):
    def test_format_and_storage_do_not_count(self):
        first = self.save(sample(), external=True)
        for name in ("b.onnx", "b.json", "b.txtpb"):
            self.assertEqual(self.onnxio("diff", first, self.save(sample(), name)).stdout, "")

    def test_equal_references_to_different_data(self):
        first, second = self.save(sample(), external=True), self.save(sample((1, 2.5)), external=True)
        self.assertEqual(first.read_bytes(), second.read_bytes())
        report = json.loads(self.onnxio("diff", first, second, "--json", status=1).stdout)
        self.assertEqual([d["path"] for d in report["differences"]], ["graph.initializer[0].values"])
        self.onnxio("diff", first, second, "--atol", "0.5")
        self.onnxio("diff", first, second, "--rtol", "0.1", status=1)
        self.onnxio("diff", first, second, "--ignore", "initializer", "--ignore", "doc_string")

    def test_missing_data(self):
        first, second = self.save(sample(), external=True), self.save(sample(), external=True)
        second.with_name("w.bin").unlink()
        self.assertIn("the second cannot be read", self.onnxio("diff", first, second, status=1).stdout)
        self.assertIn("only the references", self.onnxio("diff", second, second).stderr)

    def test_bad_arguments(self):
        path = self.save(sample())
        for option, value in (("--atol", "much"), ("--rtol", "nan"), ("--ignore", "docstring")):
            self.assertIn(value, self.onnxio("diff", path, path, option, value, status=2).stderr)
        self.onnxio("diff", "-", "-", status=2)


class Dot(CommandTest):
    def test_graphviz_shows_inferred_shapes_and_names_as_they_are(self):
        dot = shutil.which("dot") or support.skip("Graphviz is not installed")
        model = sample()
        model.graph.node[0].name = name = '"]; a -> b \\N &lt; <b>é</b> \\'
        drawing = self.onnxio("inspect", self.save(model), "--dot").stdout
        svg = ElementTree.fromstring(support.run(dot, "-Tsvg", stdin=drawing).stdout)
        texts = [element.text.strip() for element in svg.findall(".//{*}text")]
        self.assertIn(name, texts)
        self.assertIn("w: float[2]", texts)
        self.assertEqual(texts.count("float[N,2]"), 3)
