"""A C++11 program that was written for libprotobuf builds on the compatibility targets, by each way in."""

import os
import shutil
import unittest
from pathlib import Path
from unittest import mock

import support
from support import run

PARTS = ["-Dcommand=disabled", "-Dexamples=disabled", "-Dtests=disabled", "-Dinstall_compiled=false"]


# Each test compiles compat.cpp, so they spare it the JSON reader.
@mock.patch.dict(os.environ, CXXFLAGS="-O0 -DONNXIO_HAS_JSON=0", LDFLAGS="")
class WaysIn(unittest.TestCase):
    def setUp(self):
        self.model = support.debian_folder() / "pytorch-converted/test_Conv2d/model.onnx"
        self.folder = support.temp_folder(self)
        self.project = shutil.copytree(Path(__file__).parent / "consumer", self.folder / "consumer")
        self.build = self.folder / "build"

    def check_program(self, name):
        """It must change the producer's name, and no other byte."""
        run(self.build / name, self.model, self.folder / "saved.onnx")
        expected = self.model.read_bytes().replace(b"\x07pytorch", b"\x05float", 1)
        self.assertIn(b"\x05float", expected)
        self.assertEqual((self.folder / "saved.onnx").read_bytes(), expected)

    def check_build(self):
        run("ninja", "-C", self.build)
        self.check_program("consumer")
        self.assertNotIn(b"libprotobuf", (self.build / "consumer").read_bytes())
        self.assertNotIn("google", run("nm", self.build / "consumer").stdout)
        self.assertEqual([path.name for path in self.build.rglob("*.a") if "compat" not in path.name], [])

    def check_cmake(self, *options):
        run("cmake", "-G", "Ninja", "-S", self.project, "-B", self.build, *options)
        self.check_build()

    def test_fetch_content_and_beside_libprotobuf(self):
        self.check_cmake(
            f"-DONNXIO_SOURCE={support.SOURCE}", f"-DPROTOBUF_PREFIX={support.environment('reference')}"
        )
        self.check_program("beside")

    def test_meson_subproject(self):
        copy = self.project / "subprojects/onnxio"
        shutil.copytree(support.SOURCE / "include", copy / "include")
        for name in ("meson.build", "meson_options.txt"):
            shutil.copy(support.SOURCE / name, copy)
        run("meson", "setup", "--force-fallback-for=onnxio", self.build, self.project)
        self.check_build()

    def test_installed_package(self):
        prefix = self.folder / "prefix"
        run("meson", "setup", self.folder / "install", support.SOURCE, f"--prefix={prefix}", *PARTS)
        run("meson", "install", "-C", self.folder / "install")
        self.check_cmake(f"-DCMAKE_PREFIX_PATH={prefix}")
