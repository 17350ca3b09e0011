"""check, the builder and inlining, held against the reference onnx package."""

import json
import re
import unittest
from collections import Counter

import numpy as np
import onnx
import onnx.inliner
from onnx.reference import ReferenceEvaluator

import support

SHORT_PAYLOAD = re.compile(r" needs \d+ (byte|value)")


def errors(path):
    done = support.run(support.command(), "check", path, "--json", status=None)
    if done.returncode == 2:
        return [done.stderr]
    return [f["message"] for f in json.loads(done.stdout)["findings"] if f["severity"] == "error"]


def accepted(path):
    try:
        onnx.checker.check_model(path, full_check=True)
    except Exception:  # it raises many kinds, and each is a refusal
        return False
    return True


def operators(graph):
    counts = Counter()
    for node in graph.node:
        counts[node.op_type] += node.op_type != "Identity"  # how an input is passed through is a free choice
        for attribute in node.attribute:
            counts += operators(attribute.g)
    return +counts


class Check(unittest.TestCase):
    def test_no_standard_model_has_an_error(self):
        paths = support.models_under(support.standard_folder())
        self.assertGreater(len(paths), 1900)
        self.assertEqual({path: found for path in paths if (found := errors(path))}, {})

    def test_what_the_reference_accepts_has_no_error_but_a_short_payload(self):
        refused = 0
        for path in support.models_under(support.corpus_folder("binary")):
            found = [message for message in errors(path) if not SHORT_PAYLOAD.search(message)]
            refused += bool(found)
            with self.subTest(path.name):
                self.assertFalse(found and accepted(path), found)
        self.assertGreater(refused, 0)


class Builder(unittest.TestCase):
    def built(self, name):
        path = support.temp_folder(self) / "model.onnx"
        support.run(support.program("rewrite"), name, path)
        onnx.checker.check_model(path, full_check=True)
        return path

    def run_in_runtime(self, path, feeds):
        script = (
            "import sys, numpy as np, onnxruntime as ort\n"
            f"print(ort.InferenceSession(sys.argv[1]).run(None, {feeds})[0].sum())"
        )
        return float(support.run(support.environment("runtime") / "bin/python", "-c", script, path).stdout)

    def test_a_sum(self):
        feeds = "{name: np.ones((1, 2, 32, 32), 'f') for name in 'ab'}"
        self.assertEqual(self.run_in_runtime(self.built("sum"), feeds), 4096)

    def test_a_choice(self):
        feeds = "{'flag': np.array(True), 'x': np.ones(3, 'f')}"
        self.assertEqual(self.run_in_runtime(self.built("choice"), feeds), 6)


class Inlining(unittest.TestCase):
    def inlined(self, path):
        out = support.temp_folder(self) / "inlined.onnx"
        support.run(support.program("rewrite"), "inline", path, out)
        return onnx.load(out)

    def test_public_models_stay_valid_and_get_the_same_operators(self):
        paths = [path for path in support.models_under(support.corpus_folder("binary")) if accepted(path)]
        paths = [path for path in paths if onnx.load(path, load_external_data=False).functions]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                ours, theirs = self.inlined(path), onnx.inliner.inline_local_functions(onnx.load(path))
                onnx.checker.check_model(ours, full_check=True)
                if not theirs.functions:
                    self.assertEqual(operators(ours.graph), operators(theirs.graph))

    def test_results_agree(self):
        model = onnx.parser.parse_model("""
            <ir_version: 10, opset_import: ["" : 21, "local" : 1]>
            main (float[3] x, bool c) => (float[3] y) {
                t = local.Outer <slope = 0.5> (x, c)
                y = local.Outer <slope = 0.25> (t, c)
            }
            <domain: "local", opset_import: ["" : 21]>
            Inner <alpha> (x) => (y) { t = LeakyRelu <alpha: float = @alpha> (x)  y = Add (t, x) }
            <domain: "local", opset_import: ["" : 21, "local" : 1]>
            Outer <slope> (y, c) => (x) {
                t = local.Inner <alpha: float = @slope> (y)
                x = If (c) <
                    then_branch = a () => (float[3] u) { u = Mul (t, y) },
                    else_branch = b () => (float[3] u) { u = Sub (t, y) }>
            }""")
        path = support.temp_folder(self) / "model.onnx"
        onnx.save(model, path)
        ours, theirs = self.inlined(path), onnx.inliner.inline_local_functions(model)
        onnx.checker.check_model(ours, full_check=True)
        for condition in (True, False):
            feeds = {"x": np.array([-4, 0, 3], np.float32), "c": np.array(condition)}
            np.testing.assert_array_equal(
                *(ReferenceEvaluator(m).run(None, feeds)[0] for m in (ours, theirs))
            )
