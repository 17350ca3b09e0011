"""The importer, the editor and the converter, on the model zoo's MNIST, beside ONNX Runtime."""

import unittest

import numpy as np
import onnxruntime

import support

IMAGE = np.random.default_rng(0).random((1, 1, 28, 28), np.float32)


def scores(path):
    return onnxruntime.InferenceSession(path).run(None, {"Input3": IMAGE})[0].ravel()


class Mnist(unittest.TestCase):
    def setUp(self):
        self.model = support.corpus_folder("mobile") / "onnx/mnist.onnx"
        self.folder = support.temp_folder(self)

    def test_the_importer_gives_the_same_scores(self):
        np.save(self.folder / "image.npy", IMAGE)
        printed = support.run(support.program("mnist"), self.model, self.folder / "image.npy").stdout
        np.testing.assert_allclose(np.array(printed.split(), float), scores(self.model), rtol=1e-4, atol=1e-4)

    def test_the_importer_refuses_another_size(self):
        np.save(self.folder / "image.npy", np.zeros((32, 32), np.float32))
        done = support.run(support.program("mnist"), self.model, self.folder / "image.npy", status=2)
        self.assertIn("does not fit float[1,1,28,28]", done.stderr)

    def test_the_converter_takes_weights_that_are_listed_as_inputs(self):
        done = support.run(support.program("to_float16"), self.model, self.folder / "half.onnx")
        self.assertEqual(done.stdout, "converted 6 tensors\n")
        np.testing.assert_allclose(scores(self.folder / "half.onnx"), scores(self.model), atol=1e-2)

    def test_the_edited_model_gives_probabilities(self):
        support.run(support.program("edit_model"), self.model, self.folder / "edited.onnx")
        powers = np.exp(scores(self.model))
        np.testing.assert_allclose(scores(self.folder / "edited.onnx"), powers / powers.sum(), rtol=1e-4)
