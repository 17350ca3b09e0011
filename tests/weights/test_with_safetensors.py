"""`onnxio weights` and `--data-format safetensors`, beside the safetensors package."""

import base64
import json
import unittest

import numpy as np
import safetensors

import support

# The package's name for a type, the header's, and ONNX's name, number and bits.
TYPES = [
    ("bool", "BOOL", "bool", 9, 8),
    ("uint8", "U8", "uint8", 2, 8),
    ("int8", "I8", "int8", 3, 8),
    ("uint16", "U16", "uint16", 4, 16),
    ("int16", "I16", "int16", 5, 16),
    ("uint32", "U32", "uint32", 12, 32),
    ("int32", "I32", "int32", 6, 32),
    ("uint64", "U64", "uint64", 13, 64),
    ("int64", "I64", "int64", 7, 64),
    ("float16", "F16", "float16", 10, 16),
    ("bfloat16", "BF16", "bfloat16", 16, 16),
    ("float32", "F32", "float", 1, 32),
    ("float64", "F64", "double", 11, 64),
    ("complex64", "C64", "complex64", 14, 64),
    ("float4_e2m1fn_x2", "F4", "float4e2m1", 23, 4),
    (None, "F6_E2M3", "float6e2m3", 27, 6),  # the package reads these two, but does not write them
    (None, "F6_E3M2", "float6e3m2", 28, 6),
    ("float8_e4m3fn", "F8_E4M3", "float8e4m3fn", 17, 8),
    ("float8_e4m3fnuz", "F8_E4M3FNUZ", "float8e4m3fnuz", 18, 8),
    ("float8_e5m2", "F8_E5M2", "float8e5m2", 19, 8),
    ("float8_e5m2fnuz", "F8_E5M2FNUZ", "float8e5m2fnuz", 20, 8),
    ("float8_e8m0fnu", "F8_E8M0", "float8e8m0", 24, 8),
]
DIMS = [3, 4]


def values(seed):
    random = np.random.default_rng(seed)
    return {name: random.bytes(12 * bits // 8) for _, _, name, _, bits in TYPES}


def as_the_package_reads(data):
    return {name: {"dtype": dtype, "shape": DIMS, "data": data[name]} for _, dtype, name, _, _ in TYPES}


class Weights(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.data = values(0)
        tensors = [
            {
                "name": name,
                "dims": DIMS,
                "data_type": code,
                "raw_data": base64.b64encode(self.data[name]).decode(),
            }
            for _, _, name, code, _ in TYPES
        ]
        (self.folder / "m.json").write_text(json.dumps({"ir_version": 14, "graph": {"initializer": tensors}}))

    def onnxio(self, line, status=0):
        return support.run(support.command(), *line.split(), status=status, cwd=self.folder)

    def read(self, pattern):
        files = sorted(self.folder.glob(pattern))
        return {name: tensor for file in files for name, tensor in safetensors.deserialize(file.read_bytes())}

    def write(self, name, data, dims=DIMS, **more):
        """The package takes the shape of the bytes for its packed type."""
        arrays = {key: np.frombuffer(raw, np.uint8) for key, raw in data.items()}
        specs = {
            key: safetensors.TensorSpec(
                dtype=dtype,
                shape=[dims[0], dims[1] // 2] if bits == 4 else dims,
                data_ptr=arrays[key].ctypes.data,
                data_len=arrays[key].size,
            )
            for dtype, _, key, _, bits in TYPES
            if dtype and key in data
        }
        safetensors.serialize_file(specs, self.folder / name, **more)

    def test_the_package_reads_every_type_that_we_write(self):
        self.onnxio("weights export m.json w.safetensors")
        self.onnxio("weights export m.json s.safetensors.index.json --max-shard-size 500")
        self.onnxio("convert m.json o.onnx --data-format safetensors --size-threshold 0")
        self.onnxio("convert o.onnx p.onnx --data-format safetensors --size-threshold 0 --max-shard-size 500")
        for pattern in ("w.safetensors", "s-*.safetensors", "o.onnx.safetensors", "p.onnx-*.safetensors"):
            with self.subTest(pattern):
                self.assertEqual(self.read(pattern), as_the_package_reads(self.data))
        self.onnxio("diff m.json p.onnx")
        index = json.loads((self.folder / "s.safetensors.index.json").read_text())
        self.assertEqual(index["metadata"]["total_size"], sum(map(len, self.data.values())))
        for name, shard in index["weight_map"].items():
            self.assertIn(name, self.read(shard))

    def test_we_read_every_type_that_the_package_writes(self):
        new = values(1)
        self.write("w.safetensors", new, metadata={"note": 'é\n"'})
        listed = json.loads(self.onnxio("weights list w.safetensors --json").stdout)
        self.assertEqual(listed["metadata"], [{"key": "note", "value": 'é\n"'}])
        self.assertCountEqual(
            listed["tensors"],
            [
                {"name": n, "element_type": n, "dims": DIMS, "bytes": len(new[n])}
                for d, _, n, _, _ in TYPES
                if d
            ],
        )

        self.onnxio("convert m.json m.onnx --weights external --size-threshold 0")
        done = self.onnxio("weights import m.onnx w.safetensors m.onnx")
        self.assertIn("2 weights only in the model, left unchanged: 'float6e2m3', 'float6e3m2'", done.stderr)
        self.onnxio("weights export m.onnx back.safetensors")
        kept = {name: self.data[name] for name in ("float6e2m3", "float6e3m2")}
        self.assertEqual(self.read("back.safetensors"), as_the_package_reads(new | kept))
        self.assertIn("m.onnx.data  22 tensors", self.onnxio("inspect m.onnx").stdout)

    def test_a_listing(self):
        self.write("w.safetensors", {"float": self.data["float"]})
        self.assertEqual(
            self.onnxio("weights list w.safetensors").stdout, "float  float[3,4]  48 B\n1 tensor, 48 B\n"
        )
        self.assertRegex(self.onnxio("weights list m.json").stdout, r"\nfloat6e2m3 +float6e2m3\[3,4\] +9 B\n")

    def test_bare_data_gets_a_warning_where_safetensors_may_be_expected(self):
        self.onnxio("weights export m.json w.safetensors")
        for line, warns in {
            "convert m.onnx m.onnx": True,
            "weights import m.onnx w.safetensors m.onnx": True,
            "convert m.onnx o.onnx --data-file o.safetensors": True,
            "convert m.onnx o.onnx": False,
            "convert m.onnx m.onnx --data-format raw": False,
            "convert m.onnx m.onnx --weights keep": False,
            "weights import o.onnx w.safetensors o.onnx": False,
        }.items():
            with self.subTest(line):
                self.onnxio("convert m.json m.onnx --data-format safetensors --size-threshold 0")
                self.assertEqual("not written as safetensors" in self.onnxio(line).stderr, warns)

    def test_diff_compares_the_bytes_of_an_unknown_type_wherever_they_are(self):
        for name, raw in (("a", "AAAA"), ("b", "AAAB")):
            tensor = {"name": "w", "dims": [9], "data_type": 99, "raw_data": raw}
            (self.folder / f"{name}.json").write_text(json.dumps({"graph": {"initializer": [tensor]}}))
            self.onnxio(f"convert {name}.json {name}.onnx --data-format safetensors --size-threshold 0")
        self.onnxio("diff a.json a.onnx")
        self.assertIn("their bytes differ", self.onnxio("diff a.onnx b.onnx", status=1).stdout)

    def test_refusals_write_nothing(self):
        self.write("turned.safetensors", {"float": self.data["float"]}, [4, 3])
        self.write("none.safetensors", {})
        self.onnxio("convert m.json m.onnx --data-format safetensors --size-threshold 0")
        self.onnxio("convert m.json m.pb")
        self.onnxio("weights export m.json s.safetensors.index.json")
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        for line, cause in {
            "weights import m.onnx turned.safetensors o.onnx": "it is float[4,3], but the model's is float[3,4]",
            "weights import m.onnx none.safetensors o.onnx": "no tensor has the name",
            "weights import m.onnx m.onnx.safetensors o.onnx --weights keep": "cannot take new weights",
            "weights import m.json m.onnx.safetensors m.onnx.safetensors": "needs another name",
            "weights export m.onnx m.onnx.safetensors": "the input keeps its weights in",
            "weights export m.json m.onnx.safetensors.index.json": "the model 'm.onnx' keeps its weights in",
            "weights import m.onnx s.safetensors.index.json s.safetensors": "needs another name",
            "weights export m.pb m.pb": "the model's own file",
            "weights export m.json m.onnx": "is a model's name",
            "weights export m.onnx m.json": "is a model's name",
            "weights export m.onnx w.safetensors --max-shard-size 1K": "shards need an index",
            "convert m.onnx o.onnx --data-format safetensors --alignment 64": "has no gaps",
            "convert m.onnx o.onnx --data-format safetensors --weights inline": "writes no data file",
        }.items():
            with self.subTest(line):
                self.assertIn(cause, self.onnxio(line, status=2).stderr)
                self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)
