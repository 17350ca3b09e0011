"""The amalgamator keeps the meaning of includes, on a small library made to trip it."""

import itertools
import re
import shutil
import sys
import unittest

import support
from compiler import compile_cpp

HEADERS = {
    "onnxio.hpp": """
#include "onnxio/core/base.hpp"
#if ONE
#include "onnxio/core/shared.hpp"
#elif TWO
#include "onnxio/core/platform.hpp"
#else
#ifndef THREE
#include "onnxio/core/platform.hpp"
#endif
#endif
#ifdef LATER
#include "onnxio/core/late.hpp"
#endif
#define LATER
#ifdef LATER
#include "onnxio/core/late.hpp"
#endif
#if THREE
#include "onnxio/core/definitions.hpp"
#endif
int main_part;
""",
    "graph.hpp": '#include "onnxio/core/shared.hpp"\nint graph_part;',
    "runtime.hpp": "#include <onnxruntime_c_api.h>\nint runtime_part;",
    "core/base.hpp": 'int base;\n#if THREE\n#include "onnxio/core/definitions.hpp"\n#endif',
    "core/definitions.hpp": '#include "onnxio/core/base.hpp"\nint definitions;',
    "core/shared.hpp": '#include "onnxio/core/base.hpp"\nint shared;',
    "core/platform.hpp": '#include "onnxio/core/shared.hpp"\nint platform;',
    "core/late.hpp": "int late;",
}
NEEDS = [
    ("base;", "definitions;"),
    ("base;", "shared;"),
    ("shared;", "platform;"),
    ("shared;", "graph_part;"),
]


class Amalgamate(unittest.TestCase):
    def setUp(self):
        self.root = support.temp_folder(self)
        for name in ("meson.build", "LICENSE"):
            shutil.copy(support.SOURCE / name, self.root)
        for name, text in HEADERS.items():
            path = self.root / "include/onnxio" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"#pragma once\n{text}\n")
        self.amalgamate()

    def amalgamate(self, *args, status=0):
        support.run(
            sys.executable, support.SOURCE / "tools/amalgamate", "--source", self.root, *args, status=status
        )

    def tokens(self, folder, headers, *flags):
        (self.root / "user.cpp").write_text("".join(f"#include <{header}>\n" for header in headers))
        code = compile_cpp("-E", "-P", "-I", folder, *flags, "user.cpp", cwd=self.root).stdout
        tokens = re.sub(r"#pragma GCC diagnostic .*", "", code).split()
        for needed, user in NEEDS:
            if user in tokens:
                self.assertIn(needed, tokens[: tokens.index(user)])
        return sorted(tokens)

    def test_every_configuration_sees_the_same_code(self):
        for choice in itertools.product([False, True], repeat=3):
            flags = list(itertools.compress(["-DONE", "-DTWO", "-DTHREE"], choice))
            with self.subTest(flags):
                main = self.tokens("include", ["onnxio/onnxio.hpp"], *flags)
                everything = self.tokens("include", ["onnxio/onnxio.hpp", "onnxio/graph.hpp"], *flags)
                self.assertEqual(self.tokens("single_include", ["onnxio.hpp"], *flags), main)
                for both in itertools.permutations(["onnxio.hpp", "onnxio_all.hpp"]):
                    self.assertEqual(self.tokens("single_include", both, *flags), everything)

    def test_the_runtime_comes_only_with_its_header(self):
        self.assertNotIn("runtime_part;", self.tokens("single_include", ["onnxio_all.hpp"]))
        (self.root / "onnxruntime_c_api.h").touch()
        self.assertIn("runtime_part;", self.tokens("single_include", ["onnxio_all.hpp"], "-I."))

    def test_no_header_is_repeated_without_need(self):
        text = (self.root / "single_include/onnxio_all.hpp").read_text()
        self.assertEqual(
            [text.count(f"int {name};") for name in ("base", "shared", "definitions")], [1, 1, 1]
        )

    def test_check_finds_a_stale_header(self):
        self.amalgamate("--check")
        (self.root / "include/onnxio/graph.hpp").write_text("#pragma once\n")
        self.amalgamate("--check", status=1)

    def test_headers_carry_the_version_and_the_licence(self):
        for name in ("onnxio.hpp", "onnxio_all.hpp"):
            text = (self.root / "single_include" / name).read_text()
            self.assertRegex(text, r"\A// onnxio \d+\.\d+\.\d+: ")
            for line in (self.root / "LICENSE").read_text().splitlines():
                self.assertIn(line, text)
