"""The headers behave in a stranger's program: no warning, no clash, no race."""

import os
import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import support
from compiler import CXX, EXHAUSTIVE, INCLUDE, WARNINGS, compile_cpp, reached, runtime_flags

HERE = Path(__file__).parent / "manners"
HEADERS = sorted(INCLUDE.rglob("*.hpp"))
# To save time, a header starts from the first of these that it includes anyway.
PRECOMPILED = [
    "shapes/context.hpp",
    "ops/node_view.hpp",
    "io/detail/placement.hpp",
    "io/detail/data_origin.hpp",
    "schema/graph.hpp",
    "core/detail/fields.hpp",
    "core/detail/raise.hpp",
    "core/string.hpp",
]


def precompiled_base(name):
    return next((base for base in PRECOMPILED if base in reached(name)), None)


class Manners(unittest.TestCase):
    def setUp(self):
        self.model = support.debian_folder() / "pytorch-converted/test_Conv2d/model.onnx"
        self.folder = support.temp_folder(self)

    def build(self, *args):
        compile_cpp("-I", INCLUDE, *args, cwd=self.folder)

    def test_every_header_compiles_alone(self):
        """The internal ones, which no user includes, only in the exhaustive form."""
        names = [header.relative_to(INCLUDE / "onnxio").as_posix() for header in HEADERS]
        names = [name for name in names if EXHAUSTIVE or "/detail/" not in name]
        # With the bodies left to another file, nothing is instantiated that the header does not name.
        flags = ["-DONNXIO_COMPILED", "-I", INCLUDE, *runtime_flags()]
        starts = {None: []}
        for index, base in enumerate(set(map(precompiled_base, names)) - {None}):
            (self.folder / f"{index}.hpp").write_text(f"#include <onnxio/{base}>\n")
            self.build(*flags, "-x", "c++-header", f"{index}.hpp", "-o", f"{index}.hpp.gch")
            starts[base] = [f"-include{index}.hpp"]

        def complaints(name):
            start = starts[precompiled_base(name)]
            command = [*CXX, "-std=c++20", "-fsyntax-only", *flags, *start, "-x", "c++", "-"]
            done = support.run(*command, stdin=f"#include <onnxio/{name}>\n", status=None, cwd=self.folder)
            return done.returncode, done.stderr

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for name, (status, errors) in zip(names, pool.map(complaints, names), strict=True):
                with self.subTest(name):
                    self.assertEqual(status, 0, errors)

    def test_two_files_link_without_a_warning(self):
        """One of them lacks the JSON reader, which must not change what the other gets."""
        entries = [word for header in INCLUDE.glob("onnxio/*.hpp") for word in ("-include", header)]
        flags = [*WARNINGS, *runtime_flags(), *entries, "-c"]
        self.build(*flags, HERE / "first.cpp")
        self.build(*flags, "-DONNXIO_HAS_JSON=0", HERE / "second.cpp")
        self.build("second.o", "first.o", "-o", "program")
        support.run(self.folder / "program", self.model)

    def test_the_users_own_warnings_stay_on(self):
        """Only the pragmas that a header leaves are compiled, which saves compiling the header."""
        support.run(sys.executable, support.SOURCE / "tools/amalgamate", "--output", self.folder)
        shadowing = "int f(int x) { { int x = 1; return x; } }"
        for header in [*INCLUDE.glob("onnxio/*.hpp"), *self.folder.glob("*.hpp")]:
            with self.subTest(header):
                flags = ["-I", INCLUDE, *runtime_flags(), "-include", header]
                code = compile_cpp("-E", "-P", *flags, "-x", "c++", os.devnull).stdout
                pragmas = re.findall(r"(?m)^#pragma \w+ diagnostic (\w+.*)", code)
                self.assertEqual(pragmas.count("push"), pragmas.count("pop"))
                lines = [f"#pragma GCC diagnostic {pragma}" for pragma in pragmas]
                (self.folder / "user.cpp").write_text("\n".join([*lines, shadowing]))
                with self.assertRaisesRegex(AssertionError, r"user.cpp:\d+:\d+: error: .*shadows"):
                    self.build("-fsyntax-only", "-Wshadow", "-Werror", "user.cpp")

    def test_beside_libonnx_with_the_codecs_in_another_file(self):
        """The program also calls a pass, which that file does not hold."""
        prefix = support.environment("reference")
        theirs = [
            "-isystem",
            prefix / "include",
            "-DONNX_ML=1",
            "-DONNX_NAMESPACE=onnx",
            "-DPROTOBUF_USE_DLLS",
        ]
        (self.folder / "codecs.cpp").write_text(
            "#define ONNXIO_IMPLEMENTATION\n#include <onnxio/onnxio.hpp>\n"
        )
        self.build("-DONNXIO_SEPARATE_COMPILATION", *theirs, "-c", HERE / "beside_libonnx.cpp", "codecs.cpp")
        link = [
            f"-L{prefix}/lib",
            f"-Wl,-rpath,{prefix}/lib,--allow-shlib-undefined,--copy-dt-needed-entries",
        ]
        link += ["-lonnx", "-lonnx_proto", "-lprotobuf", "-o", "program"]
        with self.assertRaisesRegex(AssertionError, "undefined.*onnxio::"):
            self.build("beside_libonnx.o", *link)
        self.build("beside_libonnx.o", "codecs.o", *link)
        support.run(self.folder / "program", self.model)

    def test_threads_do_not_race(self):
        self.build("-fsanitize=thread", "-g1", "-pthread", HERE / "threads.cpp", "-o", "program")
        support.run(self.folder / "program", self.model, self.folder / "large.onnx")

    def test_no_macro_or_namespace_leaks(self):
        """By reading the text, which also covers the branches for other platforms."""
        for header in HEADERS:
            text = header.read_text(encoding="utf-8")
            with self.subTest(header.name):
                defined = set(re.findall(r"^\s*#\s*define (?!ONNXIO_)(\w+)", text, re.MULTILINE))
                taken_back = set(
                    re.findall(r'^\s*#\s*(?:undef |pragma pop_macro\(")(\w+)', text, re.MULTILINE)
                )
                self.assertEqual(defined - taken_back, set())
                self.assertNotRegex(text, r"(?m)^(namespace onnx\b|using namespace )")
