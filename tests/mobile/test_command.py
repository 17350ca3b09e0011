"""`onnxio mobile` on the models that ONNX Runtime's checker is tested with."""

import json
import unittest

import support


def mobile(name, *options, status):
    path = support.corpus_folder("mobile") / "onnx" / f"{name}.onnx"
    return support.run(support.command(), "mobile", path, *options, status=status)


def report(name, *options, status):
    return json.loads(mobile(name, "--json", *options, status=status).stdout)


def results(report, which="as_is"):
    return {
        entry["name"]: entry[which] and (entry[which]["partitions"], entry[which]["verdict"])
        for entry in report["providers"]
    }


class Rules2022(unittest.TestCase):
    def test_mnist(self):
        found = report("mnist", "--rules", "2022", status=0)
        self.assertEqual(found["nodes"], 8)
        self.assertEqual(results(found), {"NNAPI": ([8], "YES"), "CoreML": ([8], "YES")})
        self.assertEqual(results(found, "fixed"), {"NNAPI": None, "CoreML": None})

    def test_subgraphs_only_add_to_the_total(self):
        found = report("scan_1", "--rules", "2022", status=1)
        self.assertEqual((found["nodes"], found["nodes_in_subgraphs"]), (76, 72))
        self.assertEqual(results(found), {"NNAPI": ([], "NO"), "CoreML": ([], "NO")})
        self.assertEqual(found["providers"][0]["as_is"]["unsupported_operators"], {"ai.onnx:Scan": 4})

    def test_free_dimensions(self):
        found = report("abs_free_dimensions", "--rules", "2022", status=0)
        self.assertEqual(found["nodes"], 1)
        self.assertEqual(results(found), {"NNAPI": ([], "NO"), "CoreML": ([], "NO")})
        self.assertEqual(results(found, "fixed"), {"NNAPI": ([1], "YES"), "CoreML": ([], "NO")})

    def test_einsum_export(self):
        found = report("gh_issue_9671", "--rules", "2022", status=1)
        self.assertEqual(found["nodes"], 46)
        self.assertEqual(results(found, "fixed"), {"NNAPI": ([3, 12, 8], "NO"), "CoreML": ([3, 11, 7], "NO")})
        self.assertEqual(
            list(found["providers"][0]["as_is"]["unsupported_operators"]),
            [f"ai.onnx:{op}" for op in ("Gather", "ReduceProd", "ReduceSum", "Shape", "Unsqueeze")],
        )

    def test_stored_shapes_of_unknown_rank(self):
        arguments = [
            "gh_issue_9671.46-nodes.shapes-1.11",
            "--rules",
            "2022",
            "--skip-simplify",
            "--skip-inference",
        ]
        found = report(*arguments, status=1)
        self.assertEqual(results(found), {"NNAPI": ([5, 4, 8], "NO"), "CoreML": ([4, 4, 7], "NO")})
        done = mobile(*arguments, status=1)
        self.assertIn("17 of 46 nodes (37.0%) in 3 partitions of 5, 4, 8", done.stdout)
        self.assertIn("unknown rank", done.stderr)


class Command(unittest.TestCase):
    def test_the_default_rules_look_into_subgraphs(self):
        expected = {"NNAPI": 18, "CoreML NeuralNetwork": 15, "CoreML MLProgram": 15}
        found = results(report("scan_1", status=1))
        self.assertEqual(found, {name: ([size] * 4, "NO") for name, size in expected.items()})

    def test_the_advice_works(self):
        advice = mobile("abs_free_dimensions", status=0).stdout.split("simplify IN OUT")[1].splitlines()[0]
        found = report("abs_free_dimensions", *advice.replace("=N", "=2").split(), status=0)
        self.assertEqual(results(found)["NNAPI"], ([1], "YES"))

    def test_the_advice_comes_true_for_a_resize_without_roi(self):
        path = support.temp_folder(self) / "model.onnxtxt"
        path.write_text("""<ir_version: 8, opset_import: ["" : 17]>
            g (float[N,3,H,W] x) => (y) <float[4] s = {1, 1, 2, 2}> { a = Resize(x, "", s) y = Relu(a) }""")
        advice = support.run(support.command(), "mobile", path).stdout.split("IN OUT")[1].splitlines()[0]
        before = json.loads(support.run(support.command(), "mobile", path, "--json").stdout)
        fixed = support.temp_folder(self) / "fixed.onnx"
        support.run(support.command(), "simplify", path, fixed, *advice.replace("=N", "=32").split())
        after = json.loads(support.run(support.command(), "mobile", fixed, "--json").stdout)
        self.assertEqual((before["verdict"], after["verdict"]), ("YES", "YES"))

    def test_no_advice_where_fixed_inputs_would_not_help(self):
        path = support.temp_folder(self) / "model.onnxtxt"
        steps = "b = Relu(a) c = Relu(b) d = Relu(c) y = Relu(d)"
        for inputs, first in (("float[N] x", "NonZero"), ("float[N,1,1,1,1,1] x", "Relu")):
            with self.subTest(first):
                header = '<ir_version: 8, opset_import: ["" : 17]>'
                path.write_text(f"{header} g ({inputs}) => (y) {{ a = {first}(x) {steps} }}")
                done = support.run(support.command(), "mobile", path, "--provider", "mlprogram", status=1)
                self.assertNotIn("To fix the shapes", done.stdout)

    def test_only_verbose_lists_the_nodes(self):
        self.assertNotIn("MaxPool node", mobile("mnist", status=0).stdout)
        self.assertIn("MaxPool node", mobile("mnist", "-v", status=0).stdout)

    def test_a_list_of_operators_is_a_provider(self):
        path = support.temp_folder(self) / "dsp.txt"
        path.write_text("Conv\nRelu\nMaxPool\n")
        self.assertEqual(results(report("mnist", "--ops", path, status=0)), {"dsp": ([6], "MAYBE")})
        both = report("mnist", "--ops", f"Our DSP={path}", "--provider", "mlprogram", status=0)
        self.assertEqual(list(results(both)), ["CoreML MLProgram", "Our DSP"])
        path.write_text("Conv\nRelu,MaxPool\n")
        self.assertIn("dsp.txt:2:1", mobile("mnist", "--ops", path, status=2).stderr)
        self.assertIn("NNAPI", mobile("mnist", "--provider", "gpu", status=2).stderr)

    def test_dot_fills_a_partition(self):
        drawing = mobile("mnist", "--dot", status=0).stdout
        self.assertTrue(drawing.startswith("digraph"))
        self.assertEqual(drawing.count("#a8dba8"), 8)
