"""The importer and the editor, on the model zoo's MNIST, beside ONNX Runtime."""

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

    def test_the_edited_model_gives_probabilities(self):
        support.run(support.program("edit_model"), self.model, self.folder / "edited.onnx")
        powers = np.exp(scores(self.model))
        np.testing.assert_allclose(scores(self.folder / "edited.onnx"), powers / powers.sum(), rtol=1e-4)
