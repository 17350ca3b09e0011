"""On the same graph and stored shapes, the 1.26 rules count as ONNX Runtime's own checker does."""

import contextlib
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


def graphs_of(graph):
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_of(attribute.g)


def sort_nodes(graph):
    """Nodes that read a name which nothing defines go last."""
    known = {"", *(value.name for value in [*graph.input, *graph.initializer])}
    ready, waiting = [], list(graph.node)
    while (index := next((i for i, n in enumerate(waiting) if known.issuperset(n.input)), None)) is not None:
        ready.append(waiting.pop(index))
        known.update(ready[-1].output)
    nodes = onnx.GraphProto(node=ready + waiting).node
    del graph.node[:]
    graph.node.extend(nodes)


def with_stored_shapes(path):
    """The model that both sides get. The checker needs sorted nodes, and some `value_info`."""
    model = onnx.load(path, load_external_data=False)
    sort_nodes(model.graph)
    with contextlib.suppress(onnx.shape_inference.InferenceError):  # such as a domain without an import
        model = onnx.shape_inference.infer_shapes(model)
    model.graph.value_info.add(name="unused")
    return model


def spare_the_checker(graph):
    """It crashes on a `Transpose` without attributes, and takes an empty `perm` as no obstacle.

    Unlike us, it also takes an omitted input as dynamic.
    """
    for inner in graphs_of(graph):
        for node in inner.node:
            node.input[:] = [name for name in node.input if name]
            if node.op_type == "Transpose" and not node.attribute:
                node.attribute.add(name="perm", type=onnx.AttributeProto.INTS)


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
        refused = []
        for path in paths:
            with self.subTest(path.name):
                model = with_stored_shapes(path)
                (folder / "model.onnx").write_bytes(model.SerializeToString())
                spare_the_checker(model.graph)
                try:
                    theirs = {
                        name: their_passes(model.graph, folder / file, max_rank)
                        for name, (file, max_rank) in PROVIDERS.items()
                    }
                except ZeroDivisionError:
                    self.assertFalse(model.graph.node)
                    refused.append(path.name)
                    continue
                except ValueError as error:  # an undefined name, or a sparse initializer that it overlooks
                    self.assertIn("missing inputs", str(error))
                    refused.append(path.name)
                    continue
                options = ["--json", "--skip-simplify", "--skip-inference"]
                done = support.run(support.command(), "mobile", folder / "model.onnx", *options, status=None)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                report = json.loads(done.stdout)
                keys = theirs["NNAPI"]["as_is"].keys()
                ours = {entry["name"]: our_passes(report, entry, keys) for entry in report["providers"]}
                self.assertEqual(ours, theirs)
        print(f"the checker cannot read {len(refused)} of {len(paths)} models, and agrees on the rest")
        self.assertLess(len(refused), 10)
