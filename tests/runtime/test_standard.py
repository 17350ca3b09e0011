"""Each standard case that Python's ONNX Runtime passes also passes through `onnxio run`."""

import json
import os
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

import support

READERS = {
    "tensor_type": (onnx.TensorProto, numpy_helper.to_array),
    "sequence_type": (onnx.SequenceProto, numpy_helper.to_list),
    "map_type": (onnx.MapProto, numpy_helper.to_dict),
    "optional_type": (onnx.OptionalProto, numpy_helper.to_optional),
}


def read(path, info):
    message, convert = READERS[info.type.WhichOneof("value")]
    proto = message.FromString(path.read_bytes())
    return None if message is onnx.OptionalProto and is_empty(proto) else convert(proto)


def is_empty(optional):
    return not any(field.name.endswith("_value") for field, _ in optional.ListFields())


def matches(actual, expected):
    """Within the tolerances of onnx's own backend tests."""
    if actual is None or expected is None:
        return actual is expected
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(matches, actual, expected))
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return False
    if expected.dtype.kind in "Obiu":
        return np.array_equal(actual, expected)
    return np.allclose(actual.astype(float), expected.astype(float), rtol=1e-3, atol=1e-7, equal_nan=True)


class Case:
    def __init__(self, data):
        self.model = data.parent / "model.onnx"
        graph = onnx.load(self.model).graph
        weights = {tensor.name for tensor in graph.initializer}
        inputs = [info for info in graph.input if info.name not in weights]
        self.inputs = [(data / f"input_{i}.pb", info) for i, info in enumerate(inputs)]
        self.outputs = [(data / f"output_{i}.pb", info) for i, info in enumerate(graph.output)]

    def accepts(self, results):
        return matches(results, [read(*output) for output in self.outputs])

    def passes_in_python(self):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        feeds = {info.name: read(path, info) for path, info in self.inputs}
        try:
            results = onnxruntime.InferenceSession(self.model, options).run(None, feeds)
        except Exception:  # its errors share no base class
            return False
        return self.accepts(results)

    def our_failure(self):
        with tempfile.TemporaryDirectory() as folder:
            line = [support.command(), "run", self.model, "--json", "-q", "--output-dir", folder]
            line += [f"--input={info.name}={path}" for path, info in self.inputs]
            done = subprocess.run(line, capture_output=True, text=True)
            if done.returncode != 0:
                return f"status {done.returncode}: {done.stderr}"
            files = [Path(folder, result["file"]) for result in json.loads(done.stdout)["results"]]
            results = [read(file, info) for file, (_, info) in zip(files, self.outputs, strict=True)]
        return None if self.accepts(results) else "the results differ"


class Standard(unittest.TestCase):
    def test_cases(self):
        onnxruntime.set_default_logger_severity(4)
        # This Python has an older onnx, so the cases come from the reference's.
        found = support.environment("reference").glob("lib/python3.*/site-packages/onnx/backend/test/data")
        cases = [Case(data) for data in sorted(max(found).glob("*/*/test_data_set_*"))]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = {
                case.model.parent.name: pool.submit(case.our_failure)
                for case in cases
                if case.passes_in_python()
            }
        failures = {name: run.result() for name, run in runs.items() if run.result()}
        print(
            f"of {len(cases)} cases Python passes {len(runs)}, and we pass {len(runs) - len(failures)} of those"
        )
        self.maxDiff = None
        self.assertEqual(failures, {})
        self.assertGreater(len(runs), 1000)
