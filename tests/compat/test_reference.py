"""exercise.cpp prints the same on our classes as on libprotobuf's."""

import os
import random
import shlex
import signal
import tempfile
import unittest
from pathlib import Path

import onnx
from onnx import TensorProto, helper

import support

HERE = Path(__file__).parent
CXX = shlex.split(os.environ.get("CXX", "c++"))


def long_fields():
    """A model with a field of each kind that is longer than the window through which a stream is read."""
    count = 20_000
    tensors = [
        helper.make_tensor("raw", TensorProto.UINT8, [4 * count], bytes(range(200)) * 400, raw=True),
        helper.make_tensor("floats", TensorProto.FLOAT, [count], range(count)),
        helper.make_tensor("doubles", TensorProto.DOUBLE, [count], range(count)),
        helper.make_tensor("varints", TensorProto.INT32, [count], range(-count // 2, count // 2)),
    ]
    node = helper.make_node(
        "Op", [], ["y"], ints=range(2 * count), floats=[0.5] * count, strings=["abc"] * count
    )
    model = helper.make_model(helper.make_graph([node], "g", [], [], tensors))
    unknown = onnx.TensorProto(raw_data=bytes(100_000)).SerializeToString()
    return model.SerializeToString() + unknown + b"\x7b" + unknown + b"\x7c"  # the second is in a group


def damage(data, chance):
    at = chance.randrange(len(data))
    byte = bytes([data[at] ^ 1 << chance.randrange(8)])
    return chance.choice([data[:at], data[:at] + data[at + 1 :], *[data[:at] + byte + data[at + 1 :]] * 4])


class Reference(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.ours = support.program("exercise")
        prefix = support.environment("reference")
        folder = tempfile.TemporaryDirectory(prefix="onnxio-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.theirs = cls.folder / "exercise"
        flags = [
            "-std=c++20",
            "-w",
            "-DNDEBUG",
            "-I",
            support.SOURCE / "include",
            "-isystem",
            prefix / "include",
        ]
        flags += ["-DONNX_ML=1", "-DONNX_NAMESPACE=onnx", "-DPROTOBUF_USE_DLLS"]
        support.run(*CXX, *flags, "-c", HERE / "exercise.cpp", "-o", cls.folder / "exercise.o")
        link = [
            f"-L{prefix}/lib",
            f"-Wl,-rpath,{prefix}/lib,--allow-shlib-undefined,--copy-dt-needed-entries",
        ]
        support.run(*CXX, cls.folder / "exercise.o", *link, "-lonnx_proto", "-lprotobuf", "-o", cls.theirs)

    def check_same(self, mode, paths=()):
        listing = "".join(f"{path}\n" for path in paths)
        ours, theirs = (
            support.run(program, mode, stdin=listing).stdout for program in (self.ours, self.theirs)
        )
        path = None
        for mine, expected in zip(ours.splitlines(), theirs.splitlines(), strict=False):
            path = expected if expected.startswith("/") else path
            start = max(len(os.path.commonprefix([mine, expected])) - 80, 0) if mine != expected else 0
            self.assertEqual(mine[start:][:200], expected[start:][:200], f"{path}, {expected[:20]}")
        self.assertEqual(len(ours), len(theirs))
        self.assertGreater(ours.count("\n"), len(paths))
        return ours

    def write(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def test_the_whole_interface(self):
        self.check_same("interface")

    def test_standard_models(self):
        self.check_same("models", support.models_under(support.standard_folder()))

    def test_corpus(self):
        self.check_same("models", support.models_under(support.corpus_folder(".")))

    def test_long_fields(self):
        self.assertIn("long.onnx 1", self.check_same("models", [self.write("long.onnx", long_fields())]))

    def test_damaged_files(self):
        chance = random.Random(1)
        small = [path.read_bytes() for path in support.models_under(support.standard_folder())]
        files = [*chance.sample(small, 1000), *[long_fields()] * 20]
        paths = [self.write(f"{index}.onnx", damage(data, chance)) for index, data in enumerate(files)]
        output = self.check_same("damaged", paths)
        self.assertGreater(min(output.count(".onnx 0 0"), output.count(".onnx 1 1")), 100)

    def test_an_index_is_checked(self):
        done = support.run(self.ours, "index", status=-signal.SIGABRT)
        self.assertIn("index 2 is outside a list of 0", done.stderr)
