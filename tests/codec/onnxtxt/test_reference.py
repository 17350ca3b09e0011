"""The reference reads our onnxtxt, notes and all, and we read its hand-written forms as it does."""

import unittest

import onnx
from onnx import parser

from support import SOURCE, command, run, temp_folder

GOLDEN = SOURCE / "tests/codec/onnxtxt/golden"

BY_HAND = """
<ir_version: 9, opset_import: ["": 19], opset_import: ["a.b": 1], doc_string: "two
lines", metadata_props: []>
main (float[N, 2] x, int64[1] axes = {-1}, optional(seq(int8[])) o) => (y)  # a comment
<double[2] d = {1, 2.5e-3}, bool[0] none = {}, uint32 u = {7}, float[?] z>
{
    [first] a, , b = a.b.F:v <i = 1, f = -1.5, s = "q\\"", fs = [0.5, 1], e: ints = []> (x, , axes,)
    y = Loop (a) <body = inner (float c) => (float d) { d = Constant <value = float[1] t = {inf}> () }>
}
<domain: "a.b", overload: "v", doc_string: "f">
F <i, f: float = 0.25> (float[] x, skipped) => (y) <int4[2] w> { y = Op <k: int = @i> (x) }
"""


class Reference(unittest.TestCase):
    def test_the_reference_skips_notes(self):
        model = parser.parse_model((GOLDEN / "v1-notes.onnxtxt").read_text(encoding="utf-8"))
        self.assertEqual([node.op_type for node in model.graph.node], ["_My_Op", "If"])
        self.assertEqual(len(model.graph.initializer), 3)

    def test_both_read_a_hand_written_model_alike(self):
        folder = temp_folder(self)
        (folder / "hand.onnxtxt").write_text(BY_HAND)
        run(command(), "convert", folder / "hand.onnxtxt", folder / "hand.onnx")
        theirs = parser.parse_model(BY_HAND)
        loop = theirs.graph.node[1]
        for node in (loop, loop.attribute[0].g.node[0], theirs.functions[0].node[0]):
            node.ClearField("domain")  # the reference adds an empty one
        self.assertEqual(onnx.load(folder / "hand.onnx"), theirs)
