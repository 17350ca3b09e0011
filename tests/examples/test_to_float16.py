"""The weight converter keeps a model's meaning, in memory that does not grow with the model."""

import resource
import subprocess
import unittest

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import support

WIDTH, LAYERS = 1024, 48
TENSOR_BYTES = WIDTH * WIDTH * 4


class ToFloat16(unittest.TestCase):
    def test_a_model_larger_than_the_memory_allowed(self):
        generator = np.random.default_rng(0)
        weight = (generator.standard_normal((WIDTH, WIDTH)) / np.sqrt(WIDTH)).astype(np.float32)
        graph = helper.make_graph(
            [helper.make_node("MatMul", [f"x{i}", f"w{i}"], [f"x{i + 1}"]) for i in range(LAYERS)],
            "layers",
            [helper.make_tensor_value_info("x0", TensorProto.FLOAT, [WIDTH])],
            [helper.make_tensor_value_info(f"x{LAYERS}", TensorProto.FLOAT, [WIDTH])],
            [numpy_helper.from_array(weight, f"w{i}") for i in range(LAYERS)],
        )
        folder = support.temp_folder(self)
        onnx.save(helper.make_model(graph), folder / "in.onnx")

        program = support.program("to_float16")
        limit = 2 * TENSOR_BYTES + (64 << 20)
        if b"__asan_init" in program.read_bytes() or b"__tsan_init" in program.read_bytes():
            limit = resource.RLIM_INFINITY  # a sanitizer reserves terabytes
        subprocess.run(
            [program, folder / "in.onnx", folder / "out.onnx"],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)),
            check=True,
        )

        self.assertEqual((folder / "out.onnx.data").stat().st_size, LAYERS * TENSOR_BYTES // 2)
        onnx.checker.check_model(folder / "out.onnx", full_check=True)
        expected = x = np.ones(WIDTH, np.float32)
        for _ in range(LAYERS):
            expected = expected @ weight.astype(np.float16).astype(np.float32)
        (y,) = ReferenceEvaluator(onnx.load(folder / "out.onnx")).run(None, {"x0": x})
        np.testing.assert_allclose(y, expected, atol=1e-3)
