"""Runs the commands of docs/deploying.md on a model such as it describes."""

import os
import re
import shlex

import numpy as np
import onnx

import support
from editing import Case, dims_of, names_of, results

EXPORTED = """(float[1, 3, 32, 32] "input.1") => (float[1, 10] "42") <int64[2] flat = {1, -1}> {
    c = Conv<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>("input.1", kernel)
    n = BatchNormalization(c, scale, bias, mean, variance)
    r = Relu(n)
    p = MaxPool<kernel_shape = [8, 8], strides = [8, 8]>(r)
    features = Reshape(p, flat)
    logits = Gemm(features, weights, offsets)
    "42" = Softmax(logits)
}"""
WEIGHTS = {"kernel": [4, 3, 3, 3], "weights": [64, 10], "offsets": [10]}
WEIGHTS |= {name: [4] for name in ("scale", "bias", "mean", "variance")}


class Deploying(Case):
    def export(self):
        model = onnx.load(path := self.model(EXPORTED, "exported", opset=11, ir_version=6))
        random = np.random.default_rng(0)
        for name, dims in WEIGHTS.items():
            model.graph.initializer.append(
                onnx.numpy_helper.from_array(random.random(dims, np.float32) / 4, name)
            )
        onnx.save(model, path)
        return path

    def test_the_page_leads_to_models_that_agree_with_the_export(self):
        if not os.environ.get("ONNXIO_RUNTIME_INCLUDE"):
            support.skip("the command was built without ONNX Runtime")
        exported = self.export()
        page = (support.SOURCE / "docs/deploying.md").read_text(encoding="utf-8")
        (self.folder / "normalize.onnxtxt").write_text(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1])
        for line in re.findall(r"^onnxio (.*)$", page, re.MULTILINE):
            support.run(support.command(), *shlex.split(line), cwd=self.folder)

        pixels = np.random.default_rng(1).integers(0, 256, (3, 3, 32, 32), np.uint8)
        images = (pixels.astype(np.float32) - 127.5) / 127.5
        scores = np.concatenate([results(exported, {"input.1": image[None]})["42"] for image in images])
        self.assert_same(results(self.folder / "server.onnx", {"pixels": pixels}), {"scores": scores}, 0.02)
        self.assert_same(results(self.folder / "phone.onnx", {"image": images[:1]}), {"scores": scores[:1]})
        outputs = onnx.load(self.folder / "embedding.onnx").graph.output
        self.assertEqual((names_of(outputs), dims_of(outputs[0])), (["features"], ["N", 64]))
