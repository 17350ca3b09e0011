"""The rules for `com.microsoft` give the types and shapes that ONNX Runtime produces."""

import unittest

import comparing
import numpy as np
import onnxruntime
from onnx import helper, numpy_helper


def floats(*shape):
    return np.ones(shape, np.float32)


def octets(*shape):
    return np.ones(shape, np.uint8)


def ints(*shape, value=1):
    return np.full(shape, value, np.int32)


def quantized(*shape):
    return [octets(*shape), *SCALE]


SCALE = [floats(), octets()]
X = floats(2, 3, 8)
HEADS = {"num_heads": 2}
CACHE = floats(2, 2, 5, 4)
PACKED = {"K": 32, "N": 5, "block_size": 16}
GROUPED = {"num_heads": 4, "kv_num_heads": 2}
EMBEDDING = [ints(2, 3), None, floats(9, 8), floats(4, 8), None, floats(8), floats(8), ints(2, 3)]

# The operator, its inputs, its attributes and its outputs, of which those with 0 are omitted.
CASES = [
    ("BiasGelu", [X, floats(8)], {}, [1]),
    ("QuickGelu", [X], {}, [1]),
    ("QuantizeLinear", [X, *SCALE], {}, [1]),
    ("DequantizeLinear", quantized(2, 3), {}, [1]),
    ("QLinearSigmoid", quantized(2, 3) + SCALE, {}, [1]),
    ("QLinearMul", quantized(2, 1) + quantized(3) + SCALE, {}, [1]),
    ("QLinearWhere", [np.ones((4, 1, 1), bool), *quantized(2, 1), *quantized(3), *SCALE], {}, [1]),
    ("QLinearConcat", SCALE + quantized(2, 3) + quantized(2, 4), {"axis": 1}, [1]),
    ("QLinearConv", quantized(1, 7, 6, 2) + quantized(4, 2, 3, 3) + SCALE, {"channels_last": 1}, [1]),
    ("QLinearAveragePool", quantized(1, 7, 6, 2) + SCALE, {"channels_last": 1, "kernel_shape": [2, 3]}, [1]),
    ("QLinearGlobalAveragePool", quantized(1, 7, 6, 2) + SCALE, {"channels_last": 1}, [1]),
    ("QLinearGlobalAveragePool", quantized(1, 7, 6, 2) + SCALE, {}, [1]),
    ("FusedConv", [floats(1, 2, 7, 6), floats(4, 2, 3, 3)], {"activation": "Relu", "strides": [2, 2]}, [1]),
    ("FusedGemm", [floats(2, 3), floats(4, 3)], {"activation": "Relu", "transB": 1}, [1]),
    ("QGemm", quantized(2, 3) + quantized(3, 4), {}, [1]),
    ("QGemm", [*quantized(3, 2), *quantized(3, 4), ints(4), *SCALE], {"transA": 1}, [1]),
    ("FusedMatMul", [floats(5, 3, 2), floats(4, 3)], {"transA": 1, "transB": 1}, [1]),
    (
        "FusedMatMul",
        [floats(2, 5, 6, 3), floats(4, 5, 6, 3)],
        {"transBatchA": 1, "transBatchB": 1, "transB": 1},
        [1],
    ),
    ("DynamicQuantizeMatMul", [X, *quantized(8, 5)], {}, [1]),
    ("MatMulIntegerToFloat", [octets(2, 3), octets(3, 4), floats(), floats()], {}, [1]),
    ("MatMulNBits", [floats(2, 3, 32), octets(5, 2, 8), floats(5, 2)], PACKED | {"bits": 4}, [1]),
    ("MatMulBnb4", [floats(2, 32), octets(80), floats(10)], PACKED | {"quant_type": 1}, [1]),
    ("GatherBlockQuantized", [octets(6, 16), ints(2, 3), floats(6, 2)], {"block_size": 16}, [1]),
    (
        "DynamicQuantizeLSTM",
        [X, octets(1, 8, 20), octets(1, 5, 20), *[None] * 5, *[floats(1), octets(1)] * 2],
        {"hidden_size": 5},
        [1, 1, 1],
    ),
    ("SkipLayerNormalization", [X, X, floats(8)], {}, [1, 0, 0, 1]),
    ("EmbedLayerNormalization", EMBEDDING, {}, [1, 1, 1]),
    ("Attention", [X, floats(8, 24), floats(24), None, floats(2, 2, 2, 5, 4)], HEADS, [1, 1]),
    ("Attention", [X, floats(8, 14), floats(14)], HEADS | {"qkv_hidden_sizes": [4, 4, 6]}, [1]),
    ("QAttention", [octets(2, 3, 8), octets(8, 24), floats(24), floats(), floats()], HEADS, [1]),
    ("MultiHeadAttention", [X, floats(2, 7, 8), floats(2, 7, 6)], HEADS, [1]),
    ("MultiHeadAttention", [X, CACHE, CACHE], HEADS, [1]),
    ("MultiHeadAttention", [X, X, X, None, None, None, CACHE, CACHE], HEADS, [1, 1, 1]),
    (
        "GroupQueryAttention",
        [floats(1, 3, 64), *[None] * 4, ints(1, value=2), ints(value=3)],
        GROUPED,
        [1, 1, 1],
    ),
    *(
        (
            "GroupQueryAttention",
            [
                floats(1, 1, 32),
                *[floats(1, 1, 16)] * 2,
                *[floats(1, 2, past, 8)] * 2,
                ints(1, value=5),
                ints(value=6),
            ],
            GROUPED,
            [1, 1, 1],
        )
        for past in (5, 9)
    ),
    ("RotaryEmbedding", [X, np.zeros(1, np.int64), floats(9, 2), floats(9, 2)], {}, [1]),
]


def model_of(op_type, inputs, attributes, outputs):
    names = ["" if array is None else f"x{i}" for i, array in enumerate(inputs)]
    results = [f"y{i}" if is_wanted else "" for i, is_wanted in enumerate(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op_type, names, results, domain="com.microsoft", **attributes)],
        "g",
        [],
        [helper.make_empty_tensor_value_info(name) for name in results if name],
        [numpy_helper.from_array(array, name) for array, name in zip(inputs, names, strict=True) if name],
    )
    imports = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, ir_version=10, opset_imports=imports)


class Microsoft(unittest.TestCase):
    def test_each_operator(self):
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        for number, case in enumerate(CASES):
            with self.subTest(case[0], number=number):
                result, findings = comparing.infer(model_of(*case))
                self.assertEqual(findings, "")
                session = onnxruntime.InferenceSession(
                    result.SerializeToString(), options, ["CPUExecutionProvider"]
                )
                produced = [
                    (helper.np_dtype_to_tensor_dtype(y.dtype), list(y.shape)) for y in session.run(None, {})
                ]
                self.assertEqual(list(comparing.tensors(result).values()), produced)
