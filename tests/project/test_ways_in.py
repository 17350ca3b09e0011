"""Each way of adding onnxio to a project builds a program, outside the checkout, that loads and saves a model."""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import support
from compiler import EXHAUSTIVE, INCLUDE, WARNINGS, compile_cpp
from support import run

VERSION = re.findall(r'ONNXIO_VERSION "(.+)"', (INCLUDE / "onnxio/core/version.hpp").read_text())[0]
WRAP = "[wrap-git]\nurl = {url}\nrevision = main\n\n[provide]\ndependency_names = onnxio, onnxio-compiled\n"


class WaysIn(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Commit the files as they are now to a repository of their own."""
        folder = tempfile.TemporaryDirectory(prefix="onnxio-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.repository = Path(folder.name) / "onnxio"

        def generated(parent, names):
            return [
                name for name in names if Path(parent) == support.SOURCE and name.startswith(("build", "."))
            ]

        shutil.copytree(support.SOURCE, cls.repository, ignore=generated)
        git = ["git", "-C", cls.repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot")

    def setUp(self):
        self.model = support.debian_folder() / "pytorch-converted/test_Conv2d/model.onnx"
        self.folder = support.temp_folder(self)
        self.project = self.folder / "consumer"
        shutil.copytree(Path(__file__).parent / "consumer", self.project)

    def check_program(self, program):
        """It must change the producer's name, and no other byte."""
        run(program, self.model, self.folder / "saved.onnx")
        signature = f"consumer of onnxio {VERSION}".encode()
        expected = self.model.read_bytes().replace(b"\x07pytorch", bytes([len(signature)]) + signature, 1)
        self.assertIn(signature, expected)
        self.assertEqual((self.folder / "saved.onnx").read_bytes(), expected)

    def compile_and_check(self, *flags):
        compile_cpp(*WARNINGS, *flags, "main.cpp", "-o", "consumer", cwd=self.project)
        self.check_program(self.project / "consumer")

    def check_build(self, build):
        """The consumer works, and is all that was built, with no flag of ours."""
        run("ninja", "-C", build)
        self.check_program(build / "consumer")
        self.assertEqual([path.name for path in build.rglob("*.cpp.o")], ["main.cpp.o"])
        steps = run("ninja", "-C", build, "-t", "commands", "consumer").stdout
        self.assertNotRegex(steps, r" -(DONNXIO|Wall|Wconversion|Wshadow|O2|pthread)")

    def check_compiled_plan(self, build):
        """Building the library takes minutes, so most ways in only show that they would build and link it."""
        steps = run("ninja", "-C", build, "-t", "commands", "compiled_consumer").stdout.splitlines()
        for source in [
            "compiled.cpp",
            *(f"compiled/{path.name}" for path in INCLUDE.glob("onnxio/compiled/*")),
        ]:
            [step] = [step for step in steps if step.endswith(source)]
            self.assertRegex(step, r" -DONNXIO_COMPILED ")
            self.assertRegex(step, r" -std=(c|gnu)\+\+20 ")
        self.assertRegex(steps[-1], r"libonnxio.compiled\.a")

    def check_compiled(self, build):
        run("ninja", "-C", build, "compiled_consumer")
        self.check_program(build / "compiled_consumer")

    def check_meson(self):
        build = self.folder / "build"
        run("meson", "setup", "--force-fallback-for=onnxio", build, self.project)
        self.check_build(build)
        self.check_compiled_plan(build)
        for question in ("--tests", "--installed", "--dependencies"):
            self.assertFalse(json.loads(run("meson", "introspect", question, build).stdout), question)

    def check_cmake(self, option):
        build = self.folder / "build"
        run(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            self.project,
            "-B",
            build,
            option,
        )
        self.check_build(build)
        self.check_compiled_plan(build)
        return build

    def install_this_build(self, build, prefix):
        """Install what has been built already, as if it had been configured for this prefix."""
        options = json.loads(run("meson", "introspect", "--buildoptions", build).stdout)
        [configured] = [option["value"] for option in options if option["name"] == "prefix"]
        stage = self.folder / "stage"
        # `ninja uninstall` reads this log, so it must go on naming the user's own installation.
        log = build / "meson-logs/install-log.txt"
        self.addCleanup(log.write_bytes, log.read_bytes() if log.exists() else b"")
        run("meson", "install", "-C", build, "--no-rebuild", "--destdir", stage)
        (stage / configured.lstrip("/")).rename(prefix)
        for file in prefix.rglob("*.pc"):
            file.write_text(file.read_text().replace(f"prefix={configured}\n", f"prefix={prefix}\n"))

    def test_single_headers(self):
        run(sys.executable, support.SOURCE / "tools/amalgamate", "--output", self.folder)
        for name in ("onnxio.hpp", "onnxio_all.hpp"):
            with self.subTest(name):
                copy = (self.folder / name).rename(self.project / name)
                self.compile_and_check(f'-DSINGLE_HEADER="{name}"')
                copy.unlink()

    def test_single_header_compiled_once(self):
        run(sys.executable, support.SOURCE / "tools/amalgamate", "--output", self.project)
        (self.project / "bodies.cpp").write_text('#define ONNXIO_IMPLEMENTATION\n#include "onnxio_all.hpp"\n')
        flags = [*WARNINGS, "-DONNXIO_COMPILED", '-DSINGLE_HEADER="onnxio_all.hpp"']
        compile_cpp(*flags, "-c", "compiled.cpp", "bodies.cpp", cwd=self.project)
        with self.assertRaisesRegex(AssertionError, "undefined.*onnxio::simplify"):
            compile_cpp("compiled.o", cwd=self.project)
        compile_cpp("compiled.o", "bodies.o", "-o", "consumer", cwd=self.project)
        self.check_program(self.project / "consumer")

    def test_include_folder(self):
        self.compile_and_check("-I", INCLUDE)

    def test_meson_subproject(self):
        shutil.copytree(self.repository, self.project / "subprojects/onnxio")
        self.check_meson()

    def test_meson_wrap(self):
        (self.project / "subprojects").mkdir()
        (self.project / "subprojects/onnxio.wrap").write_text(WRAP.format(url=self.repository.as_uri()))
        self.check_meson()

    def test_cmake_fetch_content(self):
        self.check_cmake(f"-DONNXIO_URL={self.repository.as_uri()}")

    def test_installed_archive(self):
        runtime = Path(os.environ.get("ONNXIO_RUNTIME_INCLUDE", "").partition("/include")[0] or "/nowhere")
        options = ["-Dtests=disabled", "-Dexamples=disabled", "-Doptimization=0"]
        options.append(f"-Druntime_prefix={runtime}" if runtime.exists() else "-Druntime=disabled")
        run("meson", "setup", self.folder / "dist", self.repository, *options)
        run("meson", "dist", "-C", self.folder / "dist", "--no-tests", "--formats=gztar")
        source, prefix = self.folder / f"onnxio-{VERSION}", self.folder / "prefix"
        run("tar", "-xf", self.folder / f"dist/meson-dist/{source.name}.tar.gz", "-C", self.folder)
        run("meson", "setup", source / "build", source, f"--prefix={prefix}", *options)
        if EXHAUSTIVE or "ONNXIO_BUILD_DIR" not in os.environ:
            run("meson", "install", "-C", source / "build")
        else:
            self.install_this_build(Path(os.environ["ONNXIO_BUILD_DIR"]), prefix)
        shutil.rmtree(source)

        with self.subTest("the command"):
            self.assertIn("Conv", run(prefix / "bin/onnxio", "inspect", self.model).stdout)
            if runtime.exists():
                self.assertIn("float[", run(prefix / "bin/onnxio", "run", self.model).stdout)
        with self.subTest("Meson, with the compiled library"):
            build = self.folder / "meson-build"
            run("meson", "setup", f"--pkg-config-path={prefix}/share/pkgconfig", build, self.project)
            self.check_compiled(build)
        with self.subTest("pkg-config"):
            pkg_config = ["env", f"PKG_CONFIG_LIBDIR={prefix}/share/pkgconfig", "pkg-config", "onnxio"]
            self.assertEqual(run(*pkg_config, "--modversion").stdout.strip(), VERSION)
            flags = shlex.split(run(*pkg_config, "--cflags", "--libs").stdout)
            self.assertEqual(flags, [f"-I{prefix}/include"])
            self.compile_and_check(*flags)
        with self.subTest("pkg-config, for the compatibility classes"):
            flags = shlex.split(run(*pkg_config[:-1], "--cflags", "--libs", "onnxio-compat-protobuf").stdout)
            source = support.SOURCE / "tests/compat/consumer/main.cpp"
            compile_cpp("-std=c++11", "-DONNX_NAMESPACE=theirs", source, *flags, "-o", self.folder / "compat")
            run(self.folder / "compat", self.model, self.folder / "signed.onnx")
        with self.subTest("find_package, after the tree has moved"):
            build = self.check_cmake(f"-DCMAKE_PREFIX_PATH={prefix.rename(self.folder / 'moved')}")
            if EXHAUSTIVE:
                self.check_compiled(build)

    def test_cmake_states_the_same_version(self):
        self.assertIn(f"project(onnxio VERSION {VERSION} ", (support.SOURCE / "CMakeLists.txt").read_text())
