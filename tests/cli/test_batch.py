"""onnxio edit --batch: each sample gives what it gave alone, or the command refuses."""

import numpy as np
import onnx

import support
from editing import Case, dims_of, feed_for, results, zoo

REPAIRED = {
    "a flattening": "(float[1, 2, 3] x) => (float[1, 6] y) <int64[2] s = {1, -1}> { y = Reshape(x, s) }",
    "a target that weights share": """(float[1, 2, 3] x) => (float[1, 6] y)
        <int64[2] s = {1, 6}, float[6] w = {1, 2, 3, 4, 5, 6}> {
        a = Reshape(x, s)  b = Reshape(w, s)  y = Mul(a, b) }""",
    "heads in the first axis": """(float[1, 2, 3] x) => (float[1, 2, 2] y)
        <int64[3] s = {2, 3, 1}, int64[3] t = {1, 2, 9}, int64[1] a = {0}, int64[1] b = {2}> {
        h = Reshape(x, s)  k = Transpose<perm = [0, 2, 1]>(h)  p = MatMul(h, k)
        q = Reshape(p, t)  y = Slice(q, a, b, b) }""",
    "time first": """(float[1, 2, 3] x) => (float[1, 2, 3] y) <int64[2] s = {2, 3}, int64[3] t = {2, 1, 3}> {
        a = Transpose<perm = [1, 0, 2]>(x)  b = Reshape(a, s)  c = Softmax(b)  d = Reshape(c, t)
        y = Transpose<perm = [1, 0, 2]>(d) }""",
    "a strided view": """(float[1, 2, 3] x) => (float[1, 2] y) <int64[1] s = {-1}, int64[1, 2] i = {5, 1}> {
        flat = Reshape(x, s)  y = Gather(flat, i) }""",
    "a dropped axis": """(float[1, 2, 3] x) => (float[1, 2, 3] y) {
        m = ReduceMax<axes = [1], keepdims = 0>(x)  y = Sub(x, m) }""",
    "a dropped transposition": """(float[1, 2, 3] x) => (float[1, 2, 3] y) <int64[2] s = {2, 3}, int64[2] t = {1, 6},
        int64[3] u = {1, 2, 3}> { a = Transpose<perm = [1, 0, 2]>(x)  b = Reshape(a, s)  c = Reshape(a, t)
        d = Reshape(c, u)  y = Add(b, d) }""",
    "a token": """(float[1, 2, 3] x) => (float[1, 3, 3] y) <float[1, 1, 3] t = {1, 2, 3}> {
        y = Concat<axis = 1>(t, x) }""",
    "sizes": """(float[1, 2, 3] x) => (float[1, 2, 6] y) <int64[3] s = {1, 2, 6}> { y = Resize(x, , , s) }""",
    "a first state": """(float[1, 2, 3] x) => (float[1, 1, 1] y)
        <float[1, 1, 3] w = {1, -1, 1}, float[1, 1, 1] r = {0.5}, float[1, 1, 1] h = {0.25}> {
        t = Transpose<perm = [1, 0, 2]>(x)  all, last = RNN<hidden_size = 1>(t, w, r, , , h)
        y = Transpose<perm = [1, 0, 2]>(last) }""",
}

# At a batch of 1 each of these runs, and most keep the shape at any other.
REFUSED = {
    "Softmax": "y = Softmax<axis = 0>(x)",
    "CumSum": "y = CumSum(x, zero)",
    "ReduceMean": "m = ReduceMean<axes = [0]>(x)  y = Sub(x, m)",
    "Slice": "y = Slice(x, back, start, first, back)",
    "MatMul": "t = Transpose(x)  p = MatMul(t, x)  y = MatMul(x, p)",
    "Add": "t = Transpose(x)  c = ReduceMax<axes = [0]>(t)  r = ReduceMax<axes = [1]>(x)  s = Add(r, c)  y = Mul(x, s)",
    "Cast": "s = Size(x)  n = Cast<to = 1>(s)  y = Div(x, n)",
    "DynamicQuantizeLinear": "q, s, z = DynamicQuantizeLinear(x)  y = DequantizeLinear(q, s, z)",
    "Unknown": "y = local.Unknown(x)",
    "If": """c = Cast<to = 9>(zero)  y = If(c) <then_branch = a () => (float[1, 3] u) { u = Softmax<axis = 0>(x) },
        else_branch = b () => (float[1, 3] v) { v = Neg(x) }>""",
}
CONVOLUTIONAL = ("convnext", "mobilenet", "resnet", "shufflenet", "unet")


class Batch(Case):
    def assert_keeps_samples(self, single, batched, feed):
        alone = [results(single, {name: array[[i]] for name, array in feed.items()}) for i in range(3)]
        wanted = {name: np.concatenate([one[name] for one in alone]) for name in alone[0]}
        self.assert_same(results(batched, feed), wanted)

    def test_constants_are_repaired(self):
        for name, text in REPAIRED.items():
            with self.subTest(name):
                source = path = self.model(text)
                for batch in ("N", 3), (2, "N"), (3,):
                    for step in batch:
                        self.onnxio("edit", path, self.out, f"--batch={step}")
                        path = self.out
                    self.assertEqual(dims_of(self.written().graph.output[0])[0], batch[-1])
                    self.assert_keeps_samples(source, self.out, feed_for(source, {"x": [3, 2, 3]}))
                    path = source
                self.assertNotIn("Shape", [node.op_type for node in self.written().graph.node])

    def test_the_node_that_mixes_samples_is_named(self):
        constants = "<int64 zero = {0}, int64[1] first = {0}, int64[1] back = {-1}, int64[1] start = {-9223372036854775807}>"
        for op_type, nodes in REFUSED.items():
            with self.subTest(op_type):
                path = self.model(f"(float[1, 3] x) => (float[1, 3] y) {constants} {{ {nodes} }}")
                self.assert_refused(f"the {op_type} node", "edit", path, self.out, "--batch=N")

    def test_a_constant_of_an_old_batch_must_be_the_same_for_each_sample(self):
        def model(rows):
            loaded = onnx.load(path := self.model("(float[2, 2] x) => (float[2, 2] y) { y = Add(x, w) }"))
            loaded.graph.initializer.append(onnx.numpy_helper.from_array(np.array(rows, np.float32), "w"))
            onnx.save(loaded, path)
            return path

        self.assert_refused("fits only the old size", "edit", model([[1, 2], [3, 4]]), self.out, "--batch=3")
        self.onnxio("edit", model([[1, 2], [1, 2]]), self.out, "--batch=3")
        self.assert_same(
            results(self.out, {"x": np.zeros((3, 2), np.float32)}), {"y": np.array([[1, 2]] * 3)}
        )

    def test_bad_batches_are_refused(self):
        path = self.model("(float[1, L] x) => (float[1, L] y) { y = Relu(x) }")
        for batch, cause in ("0", "from 1 up"), ("2x", "whole number"), ("L", "also names axis 1"):
            self.assert_refused(cause, "edit", path, self.out, f"--batch={batch}")

    def test_mnist(self):
        path = support.corpus_folder("mobile") / "onnx/mnist.onnx"
        self.onnxio("edit", path, self.out, "--batch=N")
        self.assert_keeps_samples(path, self.out, feed_for(path, {"Input3": [3, 1, 28, 28]}))

    def test_the_zoo_after_its_batch_was_fixed(self):
        fixed = self.folder / "fixed.onnx"
        for path, shapes in zoo("shufflenet_ts12", "unet_ts11", "vit_dy21").items():
            sizes = [
                f"--input-shape={name}={','.join(map(str, [1, *dims[1:]]))}" for name, dims in shapes.items()
            ]
            is_open = dims_of(onnx.load(path).graph.input[0])[0] == "batch"
            for options in sizes, ["--dim=batch=1"] * is_open:
                with self.subTest(path.stem, options=options[:1]):
                    self.onnxio("simplify", path, fixed, *options)
                    done = self.onnxio("edit", fixed, self.out, "--batch=N", status=None)
                    print(path.stem, *options[:1], done.stderr.strip() or "succeeds")
                    if done.returncode != 0:
                        self.assertRegex(done.stderr, r"cannot change the batch: the \w+ node")
                        self.assertFalse(path.stem.startswith(CONVOLUTIONAL))
                        continue
                    feed = feed_for(path, {name: [3, *dims[1:]] for name, dims in shapes.items()})
                    tolerance = 2e-2 if "float16" in path.stem else 1e-3
                    self.assert_same(results(self.out, feed), results(path, feed), tolerance)
