"""On the same graph and stored shapes, the 1.26 rules count as ONNX Runtime's own checker does."""

import json
import unittest
from pathlib import Path

import onnx
from onnxruntime.tools.mobile_helpers import usability_checker as checker

import support

PROVIDERS = {
    "NNAPI": ("nnapi_supported_ops.md", 999),
    "CoreML NeuralNetwork": ("coreml_supported_neuralnetwork_ops.md", 5),
    "CoreML MLProgram": ("coreml_supported_mlprogram_ops.md", 5),
}


def their_assessment(graph, operators, max_rank, uses_shapes):
    supported = checker._SupportedOpsChecker(operators)
    info = checker.check_partitioning(graph, supported, uses_shapes, max_rank)
    return {
        "nodes": info.num_nodes,
        "supported": info.num_supported_nodes,
        "partitions": [len(group) for group in info.supported_groups],
        "verdict": info.suitability().name,
        "unsupported_operators": sorted(info.unsupported_ops),
        "caveats": [":".join(caveat.split(":")[:2]) for caveat in supported.get_caveats()],
        "refused_for_operator": info.nodes_unsupported_due_to_op,
        "refused_for_shape": info.nodes_unsupported_due_to_dynamic_input,
        "refused_for_rank": info.num_unsupported_nodes_due_to_rank,
    }


def their_passes(graph, operators, max_rank):
    as_is = their_assessment(graph, operators, max_rank, uses_shapes=True)
    dynamic_inputs = [value for value in graph.input if not checker.is_fixed_size_tensor(value)]
    if as_is["verdict"] == "YES" or not dynamic_inputs:
        return {"as_is": as_is}
    return {"as_is": as_is, "fixed": their_assessment(graph, operators, max_rank, uses_shapes=False)}


def our_passes(report, provider, keys):
    def comparable(assessment):
        fields = assessment | {"nodes": report["nodes"]}
        return {key: sorted(fields[key]) if isinstance(fields[key], dict) else fields[key] for key in keys}

    return {name: comparable(provider[name]) for name in ("as_is", "fixed") if provider[name]}


class Checker(unittest.TestCase):
    def test_the_corpus_is_split_alike(self):
        folder = support.temp_folder(self)
        for file, _ in PROVIDERS.values():
            text = (Path(checker.__file__).parent / file).read_text()
            (folder / file).write_text(
                text.replace("Argmax", "ArgMax").replace("onnx.ReduceSum", "onnx:ReduceSum")
            )

        paths = [
            path
            for part in ("binary", "mobile")
            for path in support.models_under(support.corpus_folder(part))
        ]
        compared = 0
        for path in paths:
            try:
                model = onnx.shape_inference.infer_shapes(onnx.load(path, load_external_data=False))
                model.graph.value_info.add(name="unused")  # it refuses a graph that has none
                theirs = {
                    name: their_passes(model.graph, folder / file, max_rank)
                    for name, (file, max_rank) in PROVIDERS.items()
                }
            except Exception:  # it crashes in many ways, and then there is nothing to compare with
                continue
            with self.subTest(path.name):
                (folder / "model.onnx").write_bytes(model.SerializeToString())
                options = ["--json", "--skip-simplify", "--skip-inference"]
                done = support.run(support.command(), "mobile", folder / "model.onnx", *options, status=None)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                report = json.loads(done.stdout)
                keys = theirs["NNAPI"]["as_is"].keys()
                ours = {entry["name"]: our_passes(report, entry, keys) for entry in report["providers"]}
                self.assertEqual(ours, theirs)
                compared += 1
        print(f"{compared} of {len(paths)} models agree; the checker fails on the rest")
        self.assertGreater(compared, 600)
