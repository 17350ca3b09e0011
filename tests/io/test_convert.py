"""onnxio convert, and what inspect says of data files."""

import json
import os
import resource
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import onnx
from onnx import helper, numpy_helper

import support
from models import adder
from test_layouts import convert, external_tensor, save_tensors


class Convert(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.model = adder()[0]
        self.bytes = self.model.SerializeToString()
        self.source = self.folder / "source.onnx"
        self.source.write_bytes(self.bytes)

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_formats_and_standard_streams(self):
        text = convert(self.source, "-", "--to", "json").stdout
        self.assertEqual(json.loads(text)["graph"]["name"], "adder")
        convert("-", self.folder / "back", "--from", "json", stdin=text)
        self.assertEqual((self.folder / "back").read_bytes(), self.bytes)

    def test_types(self):
        tensor = self.model.graph.initializer[0]
        array = numpy_helper.to_array(tensor)
        messages = {
            "tensor": tensor,
            "sequence": numpy_helper.from_list([array, array]),
            "optional": helper.make_optional("o", onnx.OptionalProto.TENSOR, tensor),
        }
        for kind, message in messages.items():
            self.source.write_bytes(message.SerializeToString())
            text = convert(self.source, "-", "--to", "textproto", "--type", kind).stdout
            read = onnx.serialization.registry.get("textproto").deserialize_proto(text, type(message)())
            self.assertEqual(read, message)

    def test_pipes(self):
        pipes = [self.folder / "in", self.folder / "out"]
        for pipe in pipes:
            os.mkfifo(pipe)
        (self.folder / "link").symlink_to("out")
        with ThreadPoolExecutor() as pool:
            pool.submit(pipes[0].write_bytes, self.bytes)
            received = pool.submit(pipes[1].read_bytes)
            convert(pipes[0], self.folder / "link")
            self.assertEqual(received.result(), self.bytes)
        self.assertTrue(pipes[1].is_fifo() and (self.folder / "link").is_symlink())

    def test_a_link_to_an_open_descriptor_is_written_through(self):
        link = self.folder / "link"
        with (self.folder / "open").open("w+b") as file:
            link.symlink_to(f"/dev/fd/{file.fileno()}")
            subprocess.run(
                [support.command(), "convert", self.source, link], pass_fds=[file.fileno()], check=True
            )
            self.assertEqual(file.read(), self.bytes)
        self.assertTrue(link.is_symlink())

    def test_a_file_size_limit_leaves_the_old_file(self):
        done = subprocess.run(
            [support.command(), "convert", self.source, self.source, "--to", "json"],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("source.onnx: cannot write the file", done.stderr)
        self.assertEqual((self.names(), self.source.read_bytes()), (["source.onnx"], self.bytes))

    def test_missing_data(self):
        (self.folder / "short").write_bytes(b"x")
        tensors = [external_tensor("a", "gone", 8), external_tensor("b", "short", 8)]
        save_tensors(tensors, self.source)
        self.assertIn(
            "tensor 'a': data file 'gone'", convert(self.source, self.folder / "m", status=2).stderr
        )
        self.assertEqual(convert(self.source, self.folder / "m", "--weights", "keep").stderr, "")
        self.assertEqual((self.folder / "m").read_bytes(), self.source.read_bytes())

        text = support.run(support.command(), "inspect", self.source).stdout
        self.assertRegex(text, r"Data files\n +gone +1 tensor +8 B +cannot find it")
        self.assertRegex(text, r"short +1 tensor +8 B +it is too short")

    def test_keep_leaves_values_beside_a_reference(self):
        tensor = external_tensor("a", "never written", 2)
        tensor.raw_data = b"12"
        save_tensors([tensor], self.source)
        before = self.source.read_bytes()
        convert(self.source, self.source, "--weights", "keep")
        self.assertEqual(self.source.read_bytes(), before)

    def test_a_renamed_input_keeps_its_data(self):
        model, backup = self.folder / "m.onnx", self.folder / "backup.onnx"
        for layout in ([], ["--file-per-tensor"]):
            convert(self.source, model, "--weights", "external", "--alignment", "1", *layout)
            model.rename(backup)
            files = {path: path.stat().st_ino for path in self.folder.glob("m.onnx.data*")}
            self.assertIn("go to 'm.onnx.2.data'", convert(backup, model, *layout).stderr)
            refused = convert(backup, model, "--data-file", "m.onnx.data", *layout, status=2)
            self.assertIn("needs another name", refused.stderr)
            self.assertEqual({path: path.stat().st_ino for path in files}, files)
            self.assertEqual(onnx.load(model), onnx.load(backup))
            convert(model, model, "--data-file", "m.onnx.2.data", *layout)

    def test_where_the_data_is(self):
        (self.folder / "home").mkdir()
        (self.folder / "w").write_bytes(b"12")
        model, target = self.folder / "home/m.onnx", self.folder / "out.onnx"
        save_tensors([external_tensor("a", "../w", 2)], model)
        self.assertIn("outside", convert(model, target, status=2).stderr)
        convert(model, target, "--allow-outside-folder")
        save_tensors([external_tensor("a", "w", 2)], model)
        convert(model, target, "--data-folder", self.folder, "--weights", "inline")
        self.assertEqual(onnx.load(target).graph.initializer[0].raw_data, b"12")

    def test_bad_options(self):
        for flags, complaint in (
            (["--weights", "external", "--max-shard-size", "2X"], "needs a size"),
            (["--weights", "keep", "--data-file", "w"], "does not apply"),
            (["--weights", "external", "--data-file", "../w"], "inside the model's folder"),
        ):
            self.assertIn(complaint, convert(self.source, self.folder / "m", *flags, status=2).stderr)
        self.assertEqual(self.names(), ["source.onnx"])
