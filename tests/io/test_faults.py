"""Saving and loading where the system refuses: a step of a replacing save, or a thread."""

import re
import shutil
import unittest

import numpy as np
import onnx
from onnx import helper, numpy_helper

import support


def model_bytes(name, first):
    """Two tensors, whose files have the same names and sizes in every model, so a mix would load."""
    tensors = [numpy_helper.from_array(np.full(300, first + i, np.float32), f"w{i}") for i in range(2)]
    return helper.make_model(helper.make_graph([], name, [], [], tensors)).SerializeToString()


def contents(path):
    """The model with its data inline. The reference would refuse data that has a second name."""
    model = onnx.load(path, load_external_data=False)
    for tensor in model.graph.initializer:
        where = {entry.key: entry.value for entry in tensor.external_data}
        tensor.raw_data = (path.parent / where["location"]).read_bytes()[int(where["offset"]) :]
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
    return model.SerializeToString()


class Faults(unittest.TestCase):
    """Whatever step fails, the old model or the new one is there, whole."""

    def setUp(self):
        self.folder = support.temp_folder(self)
        self.old, self.new = model_bytes("old", 10), model_bytes("new", 20)
        (self.folder / "old.onnx").write_bytes(self.old)
        (self.folder / "new.onnx").write_bytes(self.new)
        (self.folder / "start").mkdir()
        self.save("old.onnx", "start", 0, "fail", "links")

    def save(self, source, home, step, fault, naming):
        program = support.program("faulty_save")
        target = self.folder / home / "m.onnx"
        return support.run(program, self.folder / source, target, str(step), fault, naming, status=None)

    def replace(self, step, fault, naming):
        home = self.folder / "home"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self.folder / "start", home)
        done = self.save("new.onnx", "home", step, fault, naming)
        return done, contents(home / "m.onnx"), sorted(path.name for path in home.iterdir())

    def test_every_step(self):
        tidy = ["m.onnx", "m.onnx.data", "m.onnx.data.1"]
        for naming in ("links", "copies"):
            done, model, names = self.replace(0, "fail", naming)
            self.assertEqual((done.returncode, model, names), (0, self.new, tidy))
            steps = done.stdout.split()
            self.assertLessEqual(
                {"open", "write", "fchmod", "fsync", "close", "rename", "remove"}, set(steps)
            )
            self.assertEqual("link" in steps, naming == "links")
            commit = steps.index("rename") + 1
            self.assertNotIn("write", steps[commit:])

            self.assertLess(steps.index("flock"), commit)
            self.assertNotIn("flock", steps[commit : len(steps) - steps[::-1].index("rename")])

            for fault in ("fail", "full", "kill", "lie"):
                for step, call in enumerate(steps, 1):
                    with self.subTest(naming=naming, fault=fault, step=step, call=call):
                        done, model, names = self.replace(step, fault, naming)
                        is_new = done.returncode == 0 or step > commit
                        self.assertEqual(model, self.new if is_new else self.old)
                        if (fault, call) in (("fail", "flock"), ("lie", "link"), ("lie", "rename")):
                            self.assertEqual((done.returncode, names), (0, tidy))
                        elif fault != "kill" and call in ("write", "fsync", "rename"):
                            self.assertEqual(done.returncode, 2)
                            self.assertIn("No space left", done.stderr)
                        if fault in ("fail", "lie") and not is_new:
                            self.assertEqual(names, tidy)

    def test_a_rename_that_loses_its_target_keeps_the_new_file(self):
        """As ReplaceFileW may. The model is whole, at worst under the name that the error gives."""
        steps = self.replace(0, "fail", "links")[0].stdout.split()
        for step in (step for step, call in enumerate(steps, 1) if call == "rename"):
            with self.subTest(step=step):
                home = self.folder / str(step)
                shutil.copytree(self.folder / "start", home)
                message = self.save("new.onnx", home, step, "lose", "links").stderr
                if not (home / "m.onnx").exists():
                    (home / re.search("kept as '(.+?)'", message)[1]).rename(home / "m.onnx")
                self.assertEqual(contents(home / "m.onnx"), self.new)


class Threads(unittest.TestCase):
    def test_only_a_large_model_asks_for_them_and_does_without(self):
        done = support.run(support.program("no_threads"), support.temp_folder(self) / "m.onnx")
        self.assertEqual(
            done.stdout.splitlines(),
            ["30000 1 alone alone same", "30000 4 tried tried same", "1000 4 alone alone same"],
        )
