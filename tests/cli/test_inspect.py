"""`onnxio inspect`, on models written by hand and on real ones."""

import json
import math
import unittest
from collections import Counter

import onnx
from onnx import TensorProto, helper

import support

MODEL = """
<ir_version: 8, opset_import: ["" : 17, "local" : 1], producer_name: "maker", producer_version: "2.0",
 doc_string: "First line\nsecond line", metadata_props: ["licence" : "MIT"]>
net (float[N,3] x, bool flag, float[3] bias) => (float[N,?] y) <float[3] bias = {1, 2, 3}> {
    sum = Add(x, bias)
    y = If(flag) <
        then_branch = yes () => (float[N,3] a) { a = local.Scale(sum) },
        else_branch = no () => (float[N,3] b) <float[1] one = {1}> { b = Add(sum, one) }>
}
<domain: "local", opset_import: ["" : 17]>
Scale (value) => (scaled) {
    factor = Constant<value = float[2] {2, 2}>()
    scaled = Mul(value, factor)
}
"""

TEXT = """\
Graph        net
Description  First line ...
Producer     maker 2.0
IR version   8
Opsets       ai.onnx 17, local 1
Nodes        6
Functions    1
Parameters   1,000,006 in 4 tensors, 488.3 KiB

Metadata
  licence  MIT

Inputs
  x     float[N,3]
  flag  bool[]

Outputs
  y  float[N,?]

Operators
  Add          2
  Constant     1
  If           1
  Mul          1
  local.Scale  1

Largest tensors
  packed  int4[1000,1000]  488.3 KiB
  bias    float[3]              12 B
  factor  float[2]               8 B
  one     float[1]               4 B
"""


def nodes_under(nodes):
    for node in nodes:
        yield node
        for attribute in node.attribute:
            for graph in [attribute.g, *attribute.graphs]:
                yield from nodes_under(graph.node)


class Inspect(unittest.TestCase):
    def setUp(self):
        self.path = support.temp_folder(self) / "m.onnx"
        self.model = onnx.parser.parse_model(MODEL)

    def inspect(self, *args, replace=(b"", b"")):
        self.path.write_bytes(self.model.SerializeToString().replace(*replace))
        return support.run(support.command(), "inspect", self.path, *args)

    def test_text(self):
        packed = helper.make_tensor("packed", TensorProto.INT4, [1000, 1000], bytes(500_000), raw=True)
        self.model.graph.initializer.append(packed)
        done = self.inspect()
        self.assertEqual((done.stdout, done.stderr), (TEXT, ""))

    def test_json(self):
        values = helper.make_tensor("sparse", TensorProto.FLOAT, [2], [1, 2])
        indices = helper.make_tensor("", TensorProto.INT64, [2], [0, 99])
        self.model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, indices, [10, 10]))
        found = json.loads(self.inspect("--json").stdout)
        self.assertEqual(found["doc_string"], "First line\nsecond line")
        self.assertEqual(found["opsets"][1], {"domain": "local", "version": 1})
        self.assertEqual(found["metadata"], [{"key": "licence", "value": "MIT"}])
        self.assertEqual(found["outputs"], [{"name": "y", "type": "float[N,?]"}])
        self.assertEqual((found["tensors"], found["parameters"], found["parameter_bytes"]), (4, 8, 48))
        self.assertEqual(
            found["largest_tensors"][0],
            {"name": "sparse", "type": "sparse_tensor(float[10,10])", "elements": 2, "bytes": 24},
        )

    def test_names_stay_text(self):
        self.model.graph.name = '"\\\x1b[2J\u202e名@@'
        not_utf8 = (b"@@", b"\xff\x00")
        self.assertIn('"\\\\x1b[2J\\xe2\\x80\\xae名\\xff\\x00\n', self.inspect(replace=not_utf8).stdout)
        output = self.inspect("--json", replace=not_utf8).stdout
        self.assertEqual(json.loads(output)["graph_name"], '"\\\x1b[2J\u202e名\\xff\x00')
        self.assertTrue(output.replace("\n", "").isprintable())

    def test_impossible_dims_are_a_warning(self):
        self.model.graph.initializer[0].dims[:] = [2**62, 2**62]
        self.assertRegex(self.inspect().stderr, r"^onnxio: warning: tensor 'bias': .* too many elements\n$")
        self.assertEqual(self.inspect("-q").stderr, "")

    def test_a_model_of_nothing_but_a_version(self):
        self.model = onnx.ModelProto(ir_version=3)
        found = json.loads(self.inspect("--json").stdout)
        self.assertEqual((found["ir_version"], found["nodes"], found["inputs"]), (3, 0, []))

    def test_real_models_agree_with_the_reference(self):
        for path in support.models_under(support.standard_folder())[::10]:
            with self.subTest(path):
                model = onnx.load(path)
                found = json.loads(support.run(support.command(), "inspect", path, "--json").stdout)
                nodes = list(nodes_under([n for part in [model.graph, *model.functions] for n in part.node]))
                self.assertEqual(
                    {(entry["domain"], entry["op_type"]): entry["count"] for entry in found["operators"]},
                    Counter((node.domain, node.op_type) for node in nodes),
                )
                attributes = [attribute for node in nodes for attribute in node.attribute]
                tensors = [attribute.t for attribute in attributes if attribute.HasField("t")]
                for graph in [model.graph, *(attribute.g for attribute in attributes)]:
                    tensors += graph.initializer
                self.assertEqual(found["parameters"], sum(math.prod(tensor.dims) for tensor in tensors))
