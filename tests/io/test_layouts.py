"""The reference and ONNX Runtime load what we save, in each layout, and we load what the reference saves."""

import json
import resource
import subprocess
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

import support
from models import adder

LAYOUTS = {
    "one": [],
    "named": ["--data-file", "weights/all.bin"],
    "each": ["--file-per-tensor", "--move-attributes"],
    "shards": ["--max-shard-size", "4K", "--alignment", "64"],
    "packed": ["--size-threshold", "0", "--alignment", "1"],
    "aligned": ["--alignment", "64KiB", "--move-attributes"],
}
GIB = 1 << 30


def convert(*args, **options):
    return support.run(support.command(), "convert", *args, **options)


def inlined(path):
    """What the reference loads, without the data_location that it leaves behind."""
    model = onnx.load(path)
    for tensor in onnx.external_data_helper._get_all_tensors(model):
        tensor.ClearField("data_location")
    return model


def external_tensor(name, location, size, offset=0):
    tensor = TensorProto(
        name=name, data_type=TensorProto.UINT8, dims=[size], data_location=TensorProto.EXTERNAL
    )
    for key, value in (("location", location), ("offset", offset), ("length", size)):
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def save_tensors(tensors, path):
    path.write_bytes(helper.make_model(helper.make_graph([], "g", [], [], tensors)).SerializeToString())


class Layouts(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.model, self.y = adder()
        self.source = self.folder / "source.onnx"
        onnx.save(self.model, self.source)

    def test_others_load_ours(self):
        paths = []
        for name, flags in LAYOUTS.items():
            paths.append(self.folder / f"{name}.onnx")
            for _ in ("new", "replaced"):
                self.assertEqual(convert(self.source, paths[-1], "--weights", "external", *flags).stderr, "")
            self.assertLess(paths[-1].stat().st_size, self.source.stat().st_size / 2)
            self.assertEqual(inlined(paths[-1]), self.model, name)
            onnx.checker.check_model(paths[-1])
        python = support.environment("runtime") / "bin/python"
        sums = support.run(python, Path(__file__).with_name("run_model.py"), *paths).stdout.split()
        self.assertEqual([float(text) for text in sums], [self.y.sum(dtype=float)] * len(paths))

    def test_others_load_our_text(self):
        for name in ("m.json", "m.txtpb"):
            convert(self.source, self.folder / name, "--weights", "external")
            self.assertEqual(inlined(self.folder / name), self.model)

    def test_we_load_theirs(self):
        for index, options in enumerate(({}, {"all_tensors_to_one_file": False, "convert_attribute": True})):
            path = self.folder / str(index) / "m.onnx"
            path.parent.mkdir()
            onnx.save(adder()[0], path, save_as_external_data=True, **options)
            convert(path, self.folder / "back.onnx", "--weights", "inline")
            self.assertEqual((self.folder / "back.onnx").read_bytes(), self.source.read_bytes())
            convert(path, self.folder / "moved.onnx")
            self.assertEqual(inlined(self.folder / "moved.onnx"), self.model)

    def test_ten_thousand_data_files(self):
        count = 10_000
        for index in range(count):
            (self.folder / str(index)).write_bytes(index.to_bytes(2, "little"))
        save_tensors([external_tensor(f"t{i}", str(i), 2) for i in range(count)], self.source)
        words = [support.command(), "convert", self.source, self.folder / "m.onnx", "--file-per-tensor"]
        subprocess.run(
            [*words, "--no-sync"],
            check=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
        )
        values = [numpy_helper.to_array(t) for t in onnx.load(self.folder / "m.onnx").graph.initializer]
        np.testing.assert_array_equal(np.concatenate(values).view("<u2"), np.arange(count))

    def test_above_two_gibibytes(self):
        """One file of that size loads, and by default its weights move out."""
        size = GIB + 4096
        with (self.folder / "holes").open("wb") as file:
            file.seek(2 * size - 3)
            file.write(b"end")
        save_tensors([external_tensor(f"t{i}", "holes", size, i * size) for i in range(2)], self.source)
        single, split = self.folder / "single.onnx", self.folder / "split.onnx"
        self.assertIn("2 GiB", convert(self.source, single, "--weights", "inline", "--no-sync").stderr)
        self.assertEqual(convert(single, split, "--no-sync").stderr, "")
        files = json.loads(support.run(support.command(), "inspect", split, "--json").stdout)["data_files"]
        self.assertEqual(
            files, [{"location": "split.onnx.data", "tensors": 2, "bytes": 2 * size, "problem": None}]
        )
        with (self.folder / "split.onnx.data").open("rb") as file:
            file.seek(2 * size - 4)
            self.assertEqual(file.read(), b"\0end")
