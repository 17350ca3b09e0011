"""ONNX Runtime writes the .ort files that we read, and reads the safetensors data files that we write.

Of the corpus this takes a sample. ONNXIO_SAMPLE_STEP=1 takes every model.
"""

import json
import os
import unittest
from collections import Counter

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

import support

STEP = int(os.environ.get("ONNXIO_SAMPLE_STEP", "12"))
Level = onnxruntime.GraphOptimizationLevel
LEVELS = (Level.ORT_ENABLE_BASIC, Level.ORT_ENABLE_EXTENDED)
LARGEST_INPUT = 1 << 22
onnxruntime.set_default_logger_severity(4)

# By the start of the file's name.
SHAPE_LOST = ("5a32b0", "8ca828")  # they declare a wrong shape for an output, so the runtime drops it
UNREPEATABLE = ("17e027", "959910", "bcf369")  # they give random numbers, or read memory that was never set

TEXT = """<ir_version: 10, opset_import: ["" : 21, "ai.onnx.ml" : 3]>
g (float[N,2] x, bool c, seq(float[2]) list) => (float[N,2] y, seq(map(int64,float)) maps, int64 n, string[1] s)
  <float[2,2] w = {1, 2, 3, 4}, float[2] b = {5, 6}, string[1] word = {"hello"}> {
  m = MatMul (x, w)
  a = Add (m, b)
  r = Relu (a)
  y = If (c) <then_branch = t () => (float[N,2] u) { u = Mul (r, sparse) },
              else_branch = e () => (float[N,2] v) { v = Neg (r) }>
  maps = ai.onnx.ml.ZipMap <classlabels_int64s = [0, 1]> (y)
  n = SequenceLength (list)
  s = Identity (word)
}"""


def session(path, level=Level.ORT_DISABLE_ALL, saved=None):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = level
    options.optimized_model_filepath = str(saved or "")
    onnxruntime.set_seed(1)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def feed_for(inputs, shapes):
    """Small values of each input's type. Integers are ones, which most operators take as indices or sizes."""
    random = np.random.default_rng(0)
    feed = {}
    for info in inputs:
        dtype = helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(info.type[7:-1].upper()))
        dims = shapes.get(info.name, [dim if isinstance(dim, int) and dim >= 0 else 1 for dim in info.shape])
        if np.prod(dims, dtype=float) > LARGEST_INPUT:
            raise ValueError("the input is too large")
        values = np.asarray(random.random(dims)) if dtype.kind == "f" else np.ones(dims, int)
        feed[info.name] = values.astype(str if dtype.kind == "O" else dtype).astype(dtype)
    return feed


class WithRuntime(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)

    def onnxio(self, line, status=0):
        return support.run(support.command(), *line.split(), status=status, cwd=self.folder)

    def assert_same(self, ours, theirs):
        if isinstance(theirs, np.ndarray) and theirs.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6, strict=True)
        elif isinstance(theirs, list):
            for pair in zip(ours, theirs, strict=True):
                self.assert_same(*pair)
        elif hasattr(theirs, "get_coo_data"):  # a sparse tensor
            parts = [
                [each.values(), each.get_coo_data().indices(), each.dense_shape()] for each in (ours, theirs)
            ]
            np.testing.assert_equal(*parts)
        else:
            np.testing.assert_equal(ours, theirs)

    def convert_back(self, model, level, make_feed):
        """Says how far the runtime let us get."""
        try:
            session(model, level, self.folder / "m.ort")
        except Exception:  # its errors share no base class
            return "not saved"
        self.onnxio("convert m.ort back.onnx")
        # The runtime also takes some invalid models, such as those whose inputs have no shapes.
        found = self.onnxio("check back.onnx", status=None)
        if found.returncode != 0 and not model.name.startswith(SHAPE_LOST):
            self.assertEqual(
                support.run(support.command(), "check", model, status=None).returncode, 1, found.stdout
            )
        verdict = "valid" if found.returncode == 0 else "invalid"
        try:
            shipped = session(self.folder / "m.ort")
            feed = make_feed(shipped.get_inputs())
            wanted = shipped.run(None, feed)
        except Exception:
            return verdict
        results = session(self.folder / "back.onnx").run(None, feed)
        if model.name.startswith(UNREPEATABLE):
            return verdict
        self.assert_same(results, wanted)
        return f"{verdict}, same results"

    def check_models(self, models, shapes):
        outcomes = Counter()
        for model in models:
            for level in LEVELS:
                with self.subTest(model=model.name, level=level):
                    known = shapes.get(model.stem, {})
                    outcomes[
                        self.convert_back(model, level, lambda inputs, s=known: feed_for(inputs, s))
                    ] += 1
        print(f"{len(models)} models at two levels: {dict(outcomes)}")
        self.assertGreater(outcomes["valid, same results"], len(models) / 2)

    def test_the_corpus_converts_back(self):
        models = [
            path
            for part in ("binary", "mobile")
            for path in support.models_under(support.corpus_folder(part))
        ]
        self.check_models(models[::STEP], {})

    def test_the_zoo_converts_back(self):
        zoo = support.corpus_folder("zoo")
        shapes = {
            name: case["settings"][0] for name, case in json.loads((zoo / "zoo.json").read_text()).items()
        }
        self.check_models(support.models_under(zoo)[:: min(STEP, 4)], shapes)

    def make_sample(self):
        model = onnx.parser.parse_model(TEXT)
        values = numpy_helper.from_array(np.float32([2]), "sparse")
        model.graph.sparse_initializer.append(
            helper.make_sparse_tensor(values, numpy_helper.from_array(np.int64([1])), [2])
        )
        onnx.save(model, self.folder / "m.onnx")
        return {"x": np.float32([[1, -2], [3, 4]]), "c": np.array(True), "list": [np.float32([1, 2])]}

    def test_subgraphs_sparse_initializers_and_containers_convert_back(self):
        feed = self.make_sample()
        for level in LEVELS:
            self.assertEqual(
                self.convert_back(self.folder / "m.onnx", level, lambda _: feed), "valid, same results"
            )
        graph = onnx.load(self.folder / "back.onnx").graph
        self.assertIn("FusedGemm", [node.op_type for node in graph.node])
        self.assertEqual(graph.sparse_initializer[0].values.name, "sparse")

    def test_every_command_takes_an_ort_file(self):
        text = (
            '<ir_version: 8, opset_import: ["" : 17]> g (float[2] x) => (float[2] y) <float[2] w = {1, 2}> {'
        )
        onnx.save(onnx.parser.parse_model(text + "y = Add (x, w) }"), self.folder / "m.onnx")
        session(self.folder / "m.onnx", saved=self.folder / "m.ort")
        for line in ("inspect", "check", "weights list", "diff m.ort"):
            self.onnxio(f"{line} m.ort")
        for line in (
            "infer-shapes m.ort o.onnx",
            "simplify m.ort o.onnx",
            "weights export m.ort w.safetensors",
        ):
            self.onnxio(line)
        self.assertIn(self.onnxio("mobile m.ort", status=None).returncode, (0, 1))
        self.assertEqual(json.loads(self.onnxio("run m.ort --json").stdout)["results"][0]["dims"], [2])
        shipped = (self.folder / "m.ort").read_bytes()
        self.assertIn("does not write the ORT format", self.onnxio("simplify m.ort m.ort", status=2).stderr)
        self.assertEqual((self.folder / "m.ort").read_bytes(), shipped)
        (self.folder / "m.ort").rename(self.folder / "shipped.bin")
        self.assertIn("pass format ort", self.onnxio("check shipped.bin", status=2).stderr)
        self.onnxio("check shipped.bin --from ort")
        (self.folder / "m.onnx").rename(self.folder / "m.ort")
        self.onnxio("check m.ort")
        self.assertIn("was written as protobuf", self.onnxio("convert m.ort m.ort").stderr)

    def test_the_runtime_reads_safetensors_data_files(self):
        feed = self.make_sample()
        wanted = session(self.folder / "m.onnx").run(None, feed)
        for layout in ("", "--file-per-tensor"):
            self.onnxio(f"convert m.onnx o.onnx --data-format safetensors --size-threshold 0 {layout}")
            weights = onnx.load(self.folder / "o.onnx", load_external_data=False).graph.initializer[0]
            self.assertTrue(weights.external_data[0].value.endswith(".safetensors"))
            self.assert_same(session(self.folder / "o.onnx").run(None, feed), wanted)
