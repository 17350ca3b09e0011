"""The command harms no other model, and leaves nothing behind when it is cut short."""

import contextlib
import os
import pty
import shutil
import signal
import subprocess
import time
import tty
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

import support
from test_layouts import GIB, convert, external_tensor, save_tensors


def python_model(path, first, location=None):
    """y = x + a + b, saved by the reference, which packs the tensors where we would align them."""
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 21]> g (float[300] x) => (float[300] y) { y = Sum(x, a, b) }'
    )
    for index, name in enumerate("ab"):
        model.graph.initializer.append(numpy_helper.from_array(np.full(300, first + index, np.float32), name))
    onnx.save(model, path, save_as_external_data=True, location=location or f"{path.name}.data")


def weights(path):
    return [numpy_helper.to_array(tensor).tolist() for tensor in onnx.load(path).graph.initializer]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.model = self.folder / "m.onnx"

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())


class OtherModels(InFolder):
    def setUp(self):
        super().setUp()
        python_model(self.model, 1)
        self.data, self.weights = self.folder / "m.onnx.data", weights(self.model)

    def test_an_edit_in_place_leaves_the_data_untouched(self):
        backup, before = shutil.copy(self.model, self.folder / "backup.onnx"), self.data.stat()
        self.assertEqual(support.run(support.command(), "simplify", self.model, self.model).stderr, "")
        self.assertEqual(
            (self.data.stat().st_ino, self.data.stat().st_mtime_ns), (before.st_ino, before.st_mtime_ns)
        )
        self.assertEqual([weights(self.model), weights(backup)], [self.weights] * 2)

    def test_an_edit_in_place_leaves_numbered_data_untouched(self):
        shutil.copy(self.model, self.folder / "backup.onnx")
        convert(self.model, self.model, "--weights", "external")
        numbered = self.folder / "m.onnx.2.data"
        before = numbered.stat().st_mtime_ns
        self.assertEqual(convert(self.model, self.model).stderr, "")
        self.assertEqual((numbered.stat().st_mtime_ns, weights(self.model)), (before, self.weights))

    def test_a_new_layout_spares_a_copy(self):
        copies = dict.fromkeys(("backup.onnx", "m.onnx.bak", "m.orig", "backup"), shutil.copy)
        for name, make in {**copies, "hard.onnx": os.link}.items():
            with self.subTest(name):
                home = self.folder / name.replace(".", "-")
                home.mkdir()
                model = home / "m.onnx"
                python_model(model, 1)
                make(model, home / name)
                refused = convert(model, model, "--data-file", "m.onnx.data", status=2)
                self.assertIn(f"the model '{name}' keeps its weights in 'm.onnx.data'", refused.stderr)
                self.assertIn("go to 'm.onnx.2.data'", convert(model, model, "--alignment", "4K").stderr)
                self.assertEqual([weights(model), weights(home / name)], [self.weights] * 2)

    def test_a_link_to_the_target_is_no_other_model(self):
        (self.folder / "latest.onnx").symlink_to("m.onnx")
        self.assertEqual(convert(self.model, self.model, "--weights", "external").stderr, "")
        self.assertEqual(self.names(), ["latest.onnx", "m.onnx", "m.onnx.data"])

    def test_a_renamed_model_keeps_its_data(self):
        old, other = self.model.rename(self.folder / "old.onnx"), self.folder / "other.onnx"
        python_model(other, 5)
        self.assertIn("'old.onnx' keeps its weights in 'm.onnx.data'", convert(other, self.model).stderr)
        self.assertIn("the output needs another name", convert(other, self.data, status=2).stderr)
        self.assertEqual([weights(old), weights(self.model)], [self.weights, weights(other)])

    def test_data_with_the_extension_of_a_model_is_spared(self):
        other = self.folder / "other.onnx"
        python_model(other, 1, "weights.pb")
        refused = convert(self.model, self.folder / "weights.pb", status=2)
        self.assertIn("'other.onnx' keeps its weights in 'weights.pb'", refused.stderr)
        self.assertEqual(weights(other), self.weights)

    def test_no_file_of_the_input_is_overwritten(self):
        (self.folder / "alias").symlink_to(".")
        os.link(self.model, self.folder / "hard")
        before = {name: (self.folder / name).read_bytes() for name in ("m.onnx", "m.onnx.data")}
        for words in (
            ["o.onnx", "--data-file", "m.onnx"],
            ["o.onnx", "--data-file", "m.onnx.data"],
            ["o.onnx", "--data-file", "alias/m.onnx"],
            ["o.onnx", "--data-file", "hard"],
            ["o.onnx", "--data-file", "m", "--file-per-tensor"],
            ["m.onnx.data", "--weights", "inline"],
            ["alias/m.onnx.data", "--weights", "keep"],
        ):
            with self.subTest(words):
                if "--file-per-tensor" in words:
                    os.link(self.model, self.folder / "m.b")
                done = convert("m.onnx", *words, status=2, cwd=self.folder)
                self.assertRegex(done.stderr, "the input .* needs another name")
        self.assertEqual({name: (self.folder / name).read_bytes() for name in before}, before)
        self.assertEqual(self.names(), ["alias", "hard", "m.b", "m.onnx", "m.onnx.data"])


class CutShort(InFolder):
    def write_holes(self):
        """A model whose one tensor is 1 GiB of nothing, inline."""

        def field(tag, head):
            size = len(head) + GIB
            return (
                bytes([tag, *(size >> shift & 0x7F | 0x80 for shift in range(0, 28, 7)), size >> 28]) + head
            )

        tensor = onnx.TensorProto(dims=[GIB], data_type=onnx.TensorProto.UINT8).SerializeToString()
        head = field(0x3A, field(0x2A, tensor + field(0x4A, b"")))
        self.model.write_bytes(head)
        os.truncate(self.model, len(head) + GIB)

    def during_save(self, target, act):
        """Acts once the save has made a file. Returns the exit status and the messages."""
        before = self.names()
        words = [support.command(), "convert", self.model, self.folder / target]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
            while self.names() == before and process.poll() is None:
                time.sleep(0.001)
            act(process)
            messages = process.stderr.read()
        self.assertEqual(self.names(), before)
        return process.returncode, messages

    def test_a_signal_leaves_nothing(self):
        self.write_holes()
        for number in (signal.SIGTERM, signal.SIGHUP):
            self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
            self.assertEqual(
                self.during_save("o.onnx", lambda process, n=number: process.send_signal(n))[0], -number
            )

    def test_a_shortened_input_is_named(self):
        """A write from the mapping fails, reading it for JSON faults, and a small cut does neither."""
        for target, size in (("o.onnx", 0), ("o.json", 0), ("o.onnx", GIB + 1)):
            with self.subTest(target=target, size=size):
                self.write_holes()
                status, messages = self.during_save(
                    target, lambda _, size=size: os.truncate(self.model, size)
                )
                self.assertEqual(status, 2)
                self.assertRegex(messages, r"\Aonnxio: error: \S+/m.onnx: the file was cut short.*\n\Z")

    def test_a_shortened_data_file_is_named(self):
        holes = self.folder / "holes"
        holes.touch()
        os.truncate(holes, 4 * GIB)
        save_tensors([external_tensor("t", "holes", 4 * GIB)], self.model)
        self.assertIn(
            "holes: the file was cut short", self.during_save("o.onnx", lambda _: os.truncate(holes, 0))[1]
        )


class Messages(InFolder):
    def run_with_all_moved(self, text, *words):
        words = ["--from", "onnxtxt", "--weights", "external", "--size-threshold", "0", *words]
        convert("-", self.model, *words, stdin=text)
        python = support.environment("runtime") / "bin/python"
        return support.run(python, Path(__file__).with_name("run_model.py"), self.model).stdout

    def test_the_runtime_loads_a_model_with_a_long_list_of_sizes(self):
        parts = ", ".join(f"p{index}" for index in range(128))
        text = f"""<ir_version: 10, opset_import: ["": 21]> g (float[256] x) => (float[2] y)
            <int64[128] sizes = {{{",".join("2" * 128)}}}, float[2] bias = {{1, 2}}>
            {{ {parts} = Split(x, sizes) y = Add(p5, bias) }}"""
        self.assertEqual(self.run_with_all_moved(text), "3.0\n")

    def test_the_runtime_loads_a_model_whose_attributes_were_moved(self):
        text = """<ir_version: 10, opset_import: ["": 21, "local": 1]> g (float[2, 1] x) => (float[2] y) {
                flat = local.Shaped<given = int64[1] {2}>(x)
                size = Shape(flat)
                y = ConstantOfShape<value = float[1] {3}>(size)
            }
            <domain: "local", opset_import: ["": 21]> Shaped<given>(i) => (o) {
                shape = Constant<value: tensor = @given>()
                o = Reshape(i, shape)
            }"""
        self.assertEqual(self.run_with_all_moved(text, "--move-attributes"), "6.0\n")

    def test_the_extension_of_another_format_gets_a_warning(self):
        save_tensors([], self.model)
        self.assertIn("does not convert to the .tflite", convert(self.model, self.folder / "m.TFLite").stderr)
        self.assertEqual(convert(self.model, self.folder / "m.tflite", "--to", "protobuf").stderr, "")
        self.assertEqual(convert(self.model, self.folder / "m.bin").stderr, "")

    def test_the_limits_have_options(self):
        def nested(levels):
            return "graph {" + "node { attribute { g {" * levels + "}}}" * levels + "}"

        words = ["-", "-", "--from", "textproto", "--to", "json"]
        self.assertIn("--max-depth", convert(*words, stdin=nested(34), status=2).stderr)
        convert(*words, "--max-depth", "1000", stdin=nested(333))
        self.assertIn("at most", convert(*words, "--max-depth", "1001", stdin=nested(1), status=2).stderr)
        tight = [*words, "--base-bytes", "0", "--max-expansion"]
        self.assertIn("--max-expansion", convert(*tight, "1", stdin=nested(1), status=2).stderr)
        convert(*tight, "1000", stdin=nested(1))
        words = [support.command(), "tf", "inspect", "-", "--from", "textproto", "--max-depth", "0"]
        self.assertIn("--max-depth", support.run(*words, stdin="node {}", status=2).stderr)

    def test_tf_names_binary_that_was_read_as_text(self):
        path = self.folder / "graph.pbtxt"
        path.write_bytes(b"\n\x10\n\x01x\x12\x0bPlaceholder")
        self.assertIn(
            "looks like binary", support.run(support.command(), "tf", "inspect", path, status=2).stderr
        )

    def on_terminal(self, target, *words):
        reader, writer = pty.openpty()
        tty.setraw(writer)
        line = [support.command(), "convert", self.model, target or os.ttyname(writer), *words]
        subprocess.run(line, stdout=writer, check=True)
        os.close(writer)
        text = b""
        with open(reader, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while piece := screen.read(4096):
                text += piece
        return text.decode()

    def test_names_cannot_act_on_a_terminal(self):
        nodes = [helper.make_node("Abs", ["a\u009b2J\u202e\u00e9"], ["b\rc"])]
        model = helper.make_model(helper.make_graph(nodes, "g", [], []))
        onnx.save(model, self.model)
        for target, name in (("-", "textproto"), ("-", "onnxtxt"), ("-", "json"), (None, "onnxtxt")):
            with self.subTest(target=target, name=name):
                text = self.on_terminal(target, "--to", name)
                self.assertIn("Abs", text)
                self.assertNotRegex(text, "[\u009b\u202e\r]")
        text = self.on_terminal("-", "--to", "textproto")
        self.assertEqual(
            onnx.serialization.registry.get("textproto").deserialize_proto(text, onnx.ModelProto()), model
        )

    def test_a_drawing_has_no_character_that_xml_forbids(self):
        nodes = [helper.make_node("Abs\uffff", ["a\ufffe"], ["b"], "n\uffff")]
        inputs = [helper.make_tensor_value_info("a\ufffe", onnx.TensorProto.FLOAT, ["N\uffff"])]
        onnx.save(helper.make_model(helper.make_graph(nodes, "g\ufffe", inputs, [])), self.model)
        drawing = support.run(support.command(), "inspect", self.model, "--dot").stdout
        self.assertIn("Abs", drawing)
        self.assertNotRegex(drawing, "[\ufffe\uffff]")
