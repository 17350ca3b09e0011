"""The project builds among other people's macros, compilers and versions."""

import os
import re
import shutil
import unittest

import support
from compiler import CXX, INCLUDE, compile_cpp, runtime_flags

# A name with parentheses is a macro that takes arguments.
MACROS = {
    "Qt": "slots signals emit foreach() forever",
    "Unreal": "check() checkf() verify() ensure() TEXT() PI",
    "Xlib": "Bool Status None True False Success Always Above Below Complex Convex Unsorted Expose",
    "Windows": "min() max() near far small interface IN OUT OPTIONAL CONST VOID ERROR DELETE IGNORE INFINITE",
    "Apple": "nil Nil YES NO MIN() MAX()",
    "C libraries": "B0 major() minor() linux unix TRUE FALSE DEBUG DOMAIN OVERFLOW",
}
CUDA_PROGRAM = """
#include <onnxio/graph.hpp>
#include <onnxio/onnxio.hpp>

__global__ void kernel() {}

int main(int, char** argv) {
    onnxio::ModelProto model = onnxio::load_model(argv[1]);
    onnxio::Result<void> saved;
    saved = onnxio::try_save(model, argv[2]);
    return saved && onnxio::check(model).empty() ? 0 : 1;
}
"""
HELP_PROGRAM = """
#include "command.hpp"

using namespace onnxio::cli;

std::vector<Command> commands() {
    return {{"show", "Show it", {positional("IN", "The input")}, [](const Arguments&) { return Exit(); }}};
}

int main(int argc, char** argv) {
    return static_cast<int>(dispatch({"tool", "A tool", {}, nullptr, commands}, {argv + 1, argv + argc}));
}
"""


def after_the_macros():
    """A file of all entry headers, in which a use of any of the macros is an error."""
    text = "".join(header.read_text(encoding="utf-8") for header in INCLUDE.rglob("*.hpp"))
    # The headers of others come first, since those are not ours to mend.
    others = sorted(set(re.findall(r"#\s*include (<(?!onnxio/).+?>)", text)))
    lines = [f"#if __has_include({name})\n#include {name}\n#endif" for name in others if "arm_" not in name]
    lines += ["#ifdef __ARM_NEON\n#include <arm_neon.h>\n#endif"]  # clang has it for any processor
    for macro in " ".join(MACROS.values()).split():
        lines += [f"#undef {macro.removesuffix('()')}", f"#define {macro.replace('()', '(...)')} @"]
    lines += [f"#include <onnxio/{header.name}>" for header in sorted(INCLUDE.glob("onnxio/*.hpp"))]
    lines += ['#include "onnxio/compat/compat.cpp"']
    return "\n".join([*lines, "auto findings = (onnxio::check)(onnxio::ModelProto());", ""])


class Neighbours(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def compile_after_the_macros(self, *compiler):
        source = self.write("macros.cpp", after_the_macros())
        support.run(*compiler, "-std=c++20", "-fsyntax-only", "-I", INCLUDE, *runtime_flags(), source)

    def test_well_known_macros(self):
        self.compile_after_the_macros(*CXX)

    def test_well_known_macros_with_clang(self):
        self.compile_after_the_macros(shutil.which("clang++-19") or support.skip("there is no clang++-19"))

    def test_nvcc(self):
        places = os.pathsep.join([*os.get_exec_path(), "/usr/local/cuda/bin"])
        nvcc = shutil.which("nvcc", path=places) or support.skip_optional("there is no nvcc")
        source = self.write("program.cu", CUDA_PROGRAM)
        support.run(nvcc, "-std=c++20", "-Werror=all-warnings", "-I", INCLUDE, source, cwd=self.folder)
        model = support.debian_folder() / "node/test_add/model.onnx"
        support.run(self.folder / "a.out", model, self.folder / "copy.onnx")
        self.assertEqual((self.folder / "copy.onnx").read_bytes(), model.read_bytes())

    def test_the_help_with_the_newest_cli11(self):
        cli = support.SOURCE / "tools/cli"
        frame = "".join(f'#include "{name}.cpp"\n' for name in ("parser", "console", "format", "platform"))
        flags = ["-I", INCLUDE, "-I", cli, "-isystem", support.environment("cli11") / "include"]
        compile_cpp(*flags, self.write("tool.cpp", frame + HELP_PROGRAM), "-o", self.folder / "tool")
        for words, start, headings in [
            ([], "A tool\nUsage: tool [OPTIONS] [COMMAND]\n", ["Options", "Commands"]),
            (["show"], "Show it\nUsage: tool show [OPTIONS] IN\n", ["Arguments", "Options"]),
        ]:
            text = support.run(self.folder / "tool", *words, "--help").stdout
            self.assertTrue(text.startswith(start), text)
            self.assertEqual(re.findall(r"(?m)^(\w+):$", text), headings)
