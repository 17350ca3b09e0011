"""Every ```cpp block of the README and the manual compiles, and so does our side of the libonnx tables.

A block with `int main` is a program. Any other is a run of statements, which goes into a function after the
block's own #include lines. Blocks that include the same headers of ours share a translation unit.
"""

import re
import unittest
from collections import defaultdict

import support
from compiler import INCLUDE, compile_cpp, runtime_flags

BLOCK = re.compile(r"^( *)```cpp\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
PREAMBLE = re.compile(r"^ *(#(?:include|define) .*?) *(?://.*)?$", re.MULTILINE)
STANDARD_INCLUDE = re.compile(r"#include <\w+>")
DEFAULT_PREAMBLE = ("#include <onnxio/onnxio.hpp>",)
OUR_CELL = re.compile(r"\|(`[^|]*`)\|$")
LIBONNX_VARIABLES = """#include <onnxio/edit.hpp>
#include <onnxio/onnxio.hpp>
#include <sstream>
using namespace onnxio;
ModelProto model, first, second; GraphProto graph; NodeProto node, a, b; TensorProto tensor;
TypeProto type; TensorShapeProto::Dimension dim;
std::string path, folder, bytes, text, name; std::ostringstream out;
std::vector<std::int64_t> dims; std::vector<float> values; float value = 0;
std::vector<String> inputs, outputs;
"""


def blocks():
    for page in [*support.SOURCE.glob("README.md"), *sorted(support.SOURCE.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            yield page, text.count("\n", 0, block.start(2)) + 1, block[2]


def libonnx_block():
    """Each expression in the last column of from-libonnx.md, as a block that declares its variables."""
    page = support.SOURCE / "docs/from-libonnx.md"
    statements = [
        f'#line {number} "{page}"\nstatic_cast<void>({expression});\n'
        for number, row in enumerate(page.read_text(encoding="utf-8").splitlines(), 1)
        for cell in OUR_CELL.findall(row)
        for expression in re.findall(r"`(.*?)`", cell)
    ]
    assert statements, "no table was found"
    return page, 1, LIBONNX_VARIABLES + "".join(statements)


def translation_units():
    """The text of each unit, by the directives that start it."""
    standard, bodies = defaultdict(set), defaultdict(list)
    for index, (page, line, code) in enumerate([*blocks(), libonnx_block()]):
        directives = PREAMBLE.findall(code)
        key = tuple(d for d in directives if not STANDARD_INCLUDE.match(d)) or DEFAULT_PREAMBLE
        standard[key].update(filter(STANDARD_INCLUDE.match, directives))
        opening = f"namespace block_{index}" if "int main" in code else f"void block_{index}()"
        bodies[key].append(f'{opening} {{\n#line {line} "{page}"\n{PREAMBLE.sub("", code)}}}')
    return {key: "\n".join([*key, *sorted(standard[key]), *bodies[key], ""]) for key in bodies}


class Docs(unittest.TestCase):
    def test_code_compiles(self):
        units = translation_units()
        self.assertTrue(units, "no code was found in the docs")
        source = support.temp_folder(self) / "docs.cpp"
        for directives, text in units.items():
            with self.subTest(directives):
                source.write_text(text, encoding="utf-8")
                # In a namespace, main is an ordinary function that may lack its return.
                flags = [
                    "-fsyntax-only",
                    "-Wno-return-type",
                    "-I",
                    INCLUDE,
                    "-I",
                    support.SOURCE / "single_include",
                ]
                if "ONNXIO_COMPILED" not in text:
                    flags.append("-DONNXIO_COMPILED")
                if "runtime" in "".join(directives):
                    flags += runtime_flags()
                compile_cpp(*flags, source)

    def test_links_lead_somewhere(self):
        for page in [*support.SOURCE.glob("README.md"), *support.SOURCE.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
            for target in re.findall(r"\]\((?!\w+:)([^)#]+)", prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())
