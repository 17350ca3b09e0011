"""onnxio merge."""

import numpy as np
import onnx

from editing import HIDDEN_SIZE, Case, dims_of, feed_for, names_of, results, zoo

X = np.array([[-1, 3]], np.float32)
NEGATE = "(float[N, 2] x) => (float[N, 2] y) { [n] t = Neg(x)  y = Identity(t) }"
PAIR = "(float[N, 2] x) => (float[N, 2] a, float[N, 2] b) { a = Neg(x)  b = Relu(x) }"


def reads_of(node: onnx.NodeProto) -> set[str]:
    inner = (reads_of(other) for attribute in node.attribute for other in attribute.g.node)
    return set(node.input).union(*inner)


class Merge(Case):
    def merged(self, first: str, second: str, *options: str) -> onnx.GraphProto:
        self.onnxio("merge", self.model(first, "first"), self.model(second, "second"), self.out, *options)
        return self.written().graph

    def test_the_only_output_feeds_the_only_input_and_the_ends_keep_their_names(self):
        graph = self.merged(NEGATE, NEGATE.replace("N,", "M,"))
        self.assertEqual(dims_of(graph.output[0]), ["N", 2])
        self.assert_same(results(self.out, {"x": X}), {"y": X})

    def test_equal_names_connect_and_equal_inputs_are_shared(self):
        self.merged(PAIR, "(float[N, 2] b, float[N, 2] x) => (float[N, 2] y) { a = Add(b, x)  y = Abs(a) }")
        self.assert_same(results(self.out, {"x": X}), {"a": -X, "y": np.array([[1, 6]])})

    def test_connections_may_cross_fan_out_and_pass_through(self):
        second = """(float[N, 2] a, float[N, 2] b, float[N, 2] c, float[N, 2] p) => (float[N, 2] y, float[N, 2] p) {
            t = Sub(a, b)  y = Mul(t, c) }"""
        self.merged(PAIR, second, *(f"--connect={pair}" for pair in ("a=b", "b=a", "a=c", "b=p")))
        self.assert_same(results(self.out, {"x": X}), {"y": np.array([[-1, -18]]), "p": np.array([[0, 3]])})

    def test_a_symbol_of_another_meaning_and_an_input_of_another_type_are_renamed(self):
        second = "(float[M, 2] y, int64[N] x) => (float[N, 2] z) { z = Gather(y, x) }"
        graph = self.merged(NEGATE, second)
        self.assertEqual((names_of(graph.input), dims_of(graph.input[1])), (["x", "x_1"], ["N_1"]))
        self.assert_same(results(self.out, {"x": X, "x_1": np.array([0, 0])}), {"z": -X[[0, 0]]})

    def test_a_formula_of_a_symbol_that_changes_is_dropped(self):
        second = """(float[M, 2] y, float[N, 2] u, float[K, 2] v) => (float["2*N", 2] a, float["2*K", 2] b) {
            a = Concat<axis = 0>(u, u)  b = Concat<axis = 0>(v, v) }"""
        self.assertEqual([dims_of(output)[0] for output in self.merged(NEGATE, second).output], [0, "2*K"])

    def test_a_connection_does_not_show_a_size_to_a_branch_that_never_runs(self):
        path, head, tail = self.model(HIDDEN_SIZE), self.folder / "head.onnx", self.folder / "tail.onnx"
        self.onnxio("extract", path, head, "--output=p")
        self.onnxio("extract", path, tail, "--input=p")
        self.assertIn("a branch that never runs", self.onnxio("merge", head, tail, self.out).stderr)
        self.assert_same(results(self.out, {"x": X}), {"y": X})

    def test_functions_are_joined(self):
        def calling(op_type):
            return f"""(float[N, 2] x) => (float[N, 2] y) {{ y = local.F(x) }}
                <domain: "local", opset_import: ["local": 1]> F (a) => (b) {{ b = local.G(a) }}
                <domain: "local", opset_import: ["": 17]> G (a) => (b) {{ b = {op_type}(a) }}"""

        for op_type, count, wanted in ("Neg", 2, X), ("Relu", 4, np.array([[1, 0]])):
            self.merged(calling("Neg"), calling(op_type))
            self.assertEqual(len(self.written().functions), count)
            self.assert_same(results(self.out, {"x": X}), {"y": wanted})

    def test_both_come_to_the_higher_versions(self):
        text = "(float[N, 2] x, float[2] w) => (float[N, 1] y) <float[2] w = {1, 2}> { t = Mul(x, w)  y = ReduceSum<axes = [1]>(t) }"
        old = self.model(text, "old", opset=8, ir_version=3)
        new = self.model(NEGATE.replace("2]", "K]"), "new")
        for pair in (old, new), (new, old):
            self.onnxio("merge", *pair, self.out)
            model = self.written()
            self.assertEqual((model.ir_version, model.opset_import[0].version), (8, 17))
            self.assertEqual(names_of(model.graph.input), ["x"])
            self.assert_same(results(self.out, {"x": X}), {"y": np.array([[-5]])})

    def test_data_files_of_one_name_stay_apart(self):
        paths = [self.folder / name / "m.onnx" for name in ("two", "three")]
        for factor, path in enumerate(paths, 2):
            model = onnx.load(self.model("(float[512] x) => (float[512] y) { y = Mul(x, w) }"))
            model.graph.initializer.append(
                onnx.numpy_helper.from_array(np.full(512, factor, np.float32), "w")
            )
            path.parent.mkdir()
            onnx.save(model, path, save_as_external_data=True, location="m.onnx.data")
        self.assert_refused("two folders", "merge", *paths, self.out, "--weights=keep")
        self.onnxio("merge", *paths, self.out)
        self.assert_same(results(self.out, {"x": np.ones(512, np.float32)}), {"y": np.full(512, 6)})

    def test_what_does_not_fit_is_refused(self):
        def refused(cause, first, second, *options):
            self.assert_refused(
                cause, "merge", self.model(first, "a"), self.model(second, "b"), self.out, *options
            )

        refused(
            "is float[N,2], and the input 'x' takes double[N,2]", NEGATE, NEGATE.replace("float", "double")
        )
        refused("takes float[N,3]", NEGATE, NEGATE.replace("2]", "3]"))
        refused("takes float[K,K]", NEGATE.replace("N,", "3,"), NEGATE.replace("N, 2", "K, K"))
        refused("say which to connect", PAIR, NEGATE)
        refused("no output 'A'; did you mean 'a'?", PAIR, NEGATE, "--connect=A=x")
        refused("connected twice", PAIR, NEGATE, "--connect=a=x", "--connect=b=x")
        hidden = "(float[N, K] x) => (float[N, 3] y) <float[3] w = {1, 2, 3}> { y = Add(x, w) }"
        refused("cannot run on what the first gives", NEGATE, hidden)

    def test_the_zoo_cut_in_the_middle_and_merged_again(self):
        head, tail = self.folder / "head.onnx", self.folder / "tail.onnx"
        for path, shapes in zoo("llama_ts17", "loop_ts16", "unet_ts11").items():
            with self.subTest(path.stem):
                graph = onnx.load(path).graph
                nodes = [node for node in graph.node if node.op_type != "Constant"]
                middle = len(nodes) // 2
                needed = set(names_of(graph.output)).union(*map(reads_of, nodes[middle:]))
                cut = [name for node in nodes[:middle] for name in node.output if name and name in needed]
                fed = [name for name in names_of(graph.input) if name in needed]
                self.onnxio("extract", path, head, *(f"--output={name}" for name in cut))
                self.onnxio("extract", path, tail, *(f"--input={name}" for name in cut + fed))
                self.onnxio("merge", head, tail, self.out)
                self.onnxio("check", self.out)
                feed = feed_for(path, shapes)
                self.assert_same(results(self.out, feed), results(path, feed), tolerance=0)
