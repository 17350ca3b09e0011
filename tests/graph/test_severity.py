"""A node that does not fit its signature is an error just where the reference and ONNX Runtime refuse it."""

import json
import re
import unittest

import onnx
import onnxruntime

import support

BRANCHES = (
    "then_branch = t () => (float[2] a) { a = Neg(x) }, else_branch = e () => (int64[1] b) { b = Neg(n) }"
)
# The body of each function that a case may call.
FUNCTIONS = {
    "Odd": "b = Neg<odd = 1>(a)",
    "OddReference": "b = Neg<odd: int = @k>(a)",
    "MistypedReference": "b = Elu<alpha: int = @k>(a)",
}
# The opset, and nodes with one mistake.
CASES = [
    (19, "y = Gelu(x)"),
    (12, "y = LayerNormalization(x, x)"),
    (9, "y = ThresholdedRelu(x)"),
    (10, "y = Upsample(image, scales)"),
    (11, "y = Scatter(x, n, x)"),
    (18, "y = GroupNormalization<num_groups = 1>(image, one, one)"),
    (18, "y = Relu(x, x)"),
    (18, 'y = Relu(x, "")'),
    (18, 'y, "" = Relu(x)'),
    (18, "y = Add(x)"),
    (18, 'y = Sum("")'),
    (15, "y, m = BatchNormalization(image, one, one, one, one)"),
    (18, "y = ReduceMean<axes = [0]>(x)"),
    (18, "y = Concat(x)"),
    (18, "y = Elu<alpha = 1>(x)"),
    (18, "y = LayerNormalization<odd = 1>(x, x)"),
    (18, 'y = DepthToSpace<blocksize = 1, mode = "RCD">(image)'),
    (18, "y = Constant()"),
    (18, "y = Constant<value_int = 1, odd = 1>()"),
    (7, "y = Constant<value = int64[1] {1}>()"),
    (18, "y = Not(x)"),
    (18, "y = Add(x, n)"),
    (18, "declared = Shape(x) y = Neg(declared)"),
    (11, "y = Cast<to = 16>(x)"),
    (18, "y = Cast<to = 99>(x)"),
    (18, "y = RandomNormalLike<dtype = 99>(x)"),
    (18, f"y = If<{BRANCHES}>(c)"),
    (18, "y = my.Odd(x)"),
    (18, "y = my.OddReference(x)"),
    (18, "y = my.MistypedReference<k = 1.0>(x)"),
    (18, "y = com.microsoft.BiasGelu(x)"),
]


def model_with(opset, nodes):
    functions = "".join(
        f'<domain: "my", opset_import: ["": 18]> {name} <k> (a) => (b) {{ {body} }}'
        for name, body in FUNCTIONS.items()
        if re.search(rf"\bmy\.{name}\b", nodes)
    )
    return onnx.parser.parse_model(f"""
        <ir_version: 10, opset_import: ["": {opset}, "com.microsoft": 1, "my": 1]>
        g (float[2] x, float[1] one, float[1,1,2,2] image, float[4] scales, int64[1] n, bool c)
            => (float[2] z) <float[1] declared> {{ {nodes} z = Neg(x) }}
        {functions}""")


def refuses(use, *args, **options):
    try:
        use(*args, **options)
    except Exception:  # they raise many kinds, and each is a refusal
        return True
    return False


class Severity(unittest.TestCase):
    def test_errors_are_what_both_refuse(self):
        onnxruntime.set_default_logger_severity(4)
        path = support.temp_folder(self) / "model.onnx"
        for opset, nodes in CASES:
            with self.subTest(nodes):
                onnx.save(model_with(opset, nodes), path)
                both_refuse = refuses(onnx.checker.check_model, path, full_check=True) and refuses(
                    onnxruntime.InferenceSession, path
                )
                done = support.run(support.command(), "check", path, "--json", status=None)
                severities = {finding["severity"] for finding in json.loads(done.stdout)["findings"]}
                self.assertEqual(severities, {"error" if both_refuse else "warning"}, done.stdout)
