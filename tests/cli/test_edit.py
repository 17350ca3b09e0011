"""onnxio edit, but for --batch, and onnxio extract."""

import numpy as np
import onnx

from editing import HIDDEN_SIZE, Case, dims_of, names_of, results

BRANCHING = """(float[N, 2] x, bool c) => (float[N, 2] y) <float[2] w = {1, 2}> {
    r = Relu(x)
    y = If(c) <then_branch = yes () => (float[N, 2] s) { s = Add(r, w) },
               else_branch = no () => (float[N, 2] n) { n = Neg(r) }>
}"""
X = np.array([[-1, 3]], np.float32)


class Edit(Case):
    def test_renaming_reaches_subgraphs_and_annotations(self):
        model = onnx.load(path := self.model(BRANCHING))
        model.graph.quantization_annotation.add(tensor_name="r").quant_parameter_tensor_names.add(
            key="SCALE_TENSOR", value="w"
        )
        model.graph.value_info.append(onnx.helper.make_tensor_value_info("scale", onnx.TensorProto.BOOL, []))
        onnx.save(model, path)
        self.onnxio(
            "edit", path, self.out, *(f"--rename={pair}" for pair in ("x=y", "y=x", "r=s", "w=scale", "n=m"))
        )
        graph = self.written().graph
        annotation = graph.quantization_annotation[0]
        self.assertEqual(
            (annotation.tensor_name, annotation.quant_parameter_tensor_names[0].value), ("s", "scale")
        )
        self.assertEqual(names_of(graph.node[1].attribute[1].g.output), ["m"])
        self.assert_same(results(self.out, {"y": X, "c": np.array(True)}), {"x": np.array([[1, 5]])})

    def test_bad_names_are_refused(self):
        edit = ("edit", self.model(BRANCHING), self.out)
        self.assert_refused("no value 'R'; did you mean 'r'?", *edit, "--rename", "R=q")
        self.assert_refused("cannot rename 'r' to 'w': another value", *edit, "--rename", "r=w")
        self.assert_refused("needs a name", *edit, "--rename", "r=")
        self.assert_refused("renamed twice", *edit, "--rename", "r=a", "--rename", "r=b")
        self.assert_refused("'s' lies in a subgraph", *edit, "--add-output", "s")

    def test_an_added_output_gets_its_type_and_goes_by_either_name(self):
        for name in ("r", "hidden"):
            options = ("--rename=r=hidden", "--add-output", name, "--add-output=y")
            self.onnxio("edit", self.model(BRANCHING), self.out, *options)
            outputs = self.written().graph.output
            self.assertEqual((names_of(outputs), dims_of(outputs[1])), (["y", "hidden"], ["N", 2]))

    def test_an_added_output_does_not_show_a_size_to_a_branch_that_never_runs(self):
        done = self.onnxio("edit", self.model(HIDDEN_SIZE), self.out, "--add-output=p")
        self.assertIn("the output 'p' has no shape", done.stderr)
        self.assert_same(results(self.out, {"x": X}), {"y": X, "p": X})

    def test_metadata_is_set_replaced_and_removed(self):
        self.onnxio("edit", self.model(BRANCHING), self.out, *(f"--metadata={key}=old" for key in "abc"))
        done = self.onnxio("edit", self.out, self.out, "--metadata=a=x=1", "--metadata=b=", "--metadata=z=")
        entries = [(entry.key, entry.value) for entry in self.written().metadata_props]
        self.assertEqual(entries, [("a", "x=1"), ("c", "old")])
        self.assertIn("no metadata 'z'", done.stderr)

    def test_an_edit_in_place_leaves_the_data_file_alone(self):
        model = onnx.load(
            self.model("(float[1, 2] x) => (float[1, 512] y) { t = MatMul(x, w)  y = Relu(t) }")
        )
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((2, 512), np.float32), "w"))
        onnx.save(model, self.out, save_as_external_data=True, location="weights.bin")
        before = (self.folder / "weights.bin").stat()
        self.onnxio("edit", self.out, self.out, "--rename=w=weights", "--add-output=t", "--batch=N")
        after = (self.folder / "weights.bin").stat()
        self.assertEqual((before.st_ino, before.st_mtime_ns), (after.st_ino, after.st_mtime_ns))
        self.assertEqual(results(self.out, {"x": X})["t"].sum(), 1024)


class Extract(Case):
    def ends(self, *options: str) -> tuple[list[str], list[str]]:
        self.onnxio("extract", self.model(BRANCHING), self.out, *options)
        graph = self.written().graph
        return names_of(graph.input), names_of(graph.output)

    def test_the_ends_that_are_not_named_are_those_of_the_model(self):
        self.assertEqual(self.ends("--output=r"), (["x", "c"], ["r"]))
        self.assertEqual(self.ends("--output=r", "--input=x"), (["x"], ["r"]))
        self.assertEqual(self.ends("--input=c", "--input=r"), (["c", "r"], ["y"]))
        self.assert_same(results(self.out, {"r": X, "c": np.array(False)}), {"y": -X})

    def test_a_subgraph_gives_up_a_name_that_a_later_node_has(self):
        path = self.model(BRANCHING.replace("Neg(r) }>", "Neg(r) }>  n = Abs(x)"))
        self.onnxio("extract", path, self.out, "--output=y", "--output=n")
        self.assertEqual(names_of(self.written().graph.node[1].attribute[1].g.output), ["n_1"])

    def test_a_new_input_does_not_show_a_size_to_a_branch_that_never_runs(self):
        self.onnxio("extract", self.model(HIDDEN_SIZE), self.out, "--input=p")
        self.assertEqual(dims_of(onnx.load(self.out).graph.input[0]), [0, 0])
        self.assert_same(results(self.out, {"p": X}), {"y": X})

    def test_an_output_of_unknown_type_gets_a_warning(self):
        custom = self.model("(float[2] x) => (float[2] y) { t = local.Unknown(x)  y = Relu(t) }")
        self.assertIn(
            "the output 't' has no type", self.onnxio("extract", custom, self.out, "--output=t").stderr
        )

    def test_mistakes_are_named(self):
        extract = ("extract", self.model(BRANCHING), self.out)
        self.assert_refused("did you mean 'r'?", *extract, "--output=R")
        self.assert_refused("depend on 'c'", *extract, "--input=r")
        custom = self.model("(float[2] x) => (float[2] y) { t = local.Unknown(x)  y = Relu(t) }")
        self.assert_refused("the type of 't'", "extract", custom, self.out, "--input=t")
