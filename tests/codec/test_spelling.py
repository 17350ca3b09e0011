"""Numbers and strings that models seldom hold are spelled as the reference spells them."""

import random
import struct
import unittest

import onnx

import support


def floats(code, patterns):
    layout = {"f": "<I", "d": "<Q"}[code]
    values = [struct.unpack(f"<{code}", struct.pack(layout, bits))[0] for bits in patterns]
    return [value for value in values if value == value]


def awkward_model():
    rng = random.Random(1)
    powers = [exponent << 23 for exponent in range(256)]
    tensor = onnx.TensorProto(
        float_data=floats("f", [*powers, *range(300), *(rng.getrandbits(32) for _ in range(20_000))]),
        double_data=floats("d", [*range(300), *(rng.getrandbits(64) for _ in range(5_000))]),
        string_data=[bytes(range(256))],
        name="".join(map(chr, [*range(0x300), 0x2028, 0xFFFF, 0x10FFFF])),
    )
    tensor.float_data.extend(10.0**exponent for exponent in range(-45, 39))
    tensor.double_data.extend(10.0**exponent for exponent in range(-323, 309))
    return onnx.ModelProto(graph=onnx.GraphProto(initializer=[tensor]))


class Spelling(unittest.TestCase):
    def test_text_equals_the_references_and_reads_back(self):
        model, folder = awkward_model(), support.temp_folder(self)
        onnx.save(model, folder / "model.onnx")
        for name in ("json", "textproto"):
            with self.subTest(name):
                text = folder / f"model.{name}"
                support.run(support.command(), "convert", folder / "model.onnx", text)
                support.run(support.command(), "convert", text, folder / "back.onnx")
                wanted = onnx.serialization.registry.get(name).serialize_proto(model)
                lines = zip(text.read_bytes().split(b"\n"), wanted.split(b"\n"), strict=True)
                self.assertEqual([pair for pair in lines if pair[0] != pair[1]], [])
                self.assertEqual((folder / "back.onnx").read_bytes(), model.SerializeToString())
