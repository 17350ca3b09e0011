"""The first promise: what was written for the released commit still works."""

import os
import re
import shlex
import sys
import unittest
from unittest import mock

import support
from compiler import CXX, EXHAUSTIVE, INCLUDE, compile_cpp, runtime_flags

RELEASE = "a4c0cc722c02f11d58f73a2b8046f6d0176068ff"
# Whether a call compiles depends on the declarations, so the bodies of the passes may be left out.
WITHOUT_BODIES = [] if EXHAUSTIVE else ["-DONNXIO_COMPILED"]

# The released options, each with every one of its choices or with a sample value. Never take one out.
FORMATS = "protobuf|json|textproto|onnxtxt"
READING = f"--from={FORMATS} --data-folder=d --allow-outside-folder"
WRITING = (
    f"--to={FORMATS} --weights=auto|keep|inline|external --size-threshold=1K --move-attributes "
    "--data-file=w --file-per-tensor --max-shard-size=2G --alignment=4K --no-sync"
)
FIXING = "--dim=N=1 --input-shape=x=1,2"
TF_FORMATS = "protobuf|json|textproto"
TF_OUTPUTS = f"--from={TF_FORMATS} --output=y --mark-all"
OPTIONS = {
    "check IN": f"{READING} --strict --json --quiet --verbose -q -v",
    "convert IN OUT": f"{READING} {WRITING} --type=model|tensor|sequence|optional",
    "diff IN IN": f"{READING} --ignore=doc_string --atol=1 --rtol=1 --json",
    "infer-shapes IN OUT": f"{READING} {WRITING} {FIXING}",
    "inspect IN": f"{READING} --json --dot",
    "mobile IN": f"{READING} {FIXING} --rules=1.26|2022 --provider=NNAPI --ops=f --skip-simplify "
    "--skip-inference --json --dot",
    "run IN": f"{READING} --input=x=f --dim=N=1 --seed=1 --fetch=y --fetch-all --provider=cpu --no-optimize "
    "--output-dir=d --output-format=pb|npy --json",
    "simplify IN OUT": f"{READING} {WRITING} {FIXING} --only=fold --skip=fold --partial-shapes "
    "--max-growth=1M --json",
    "tf inspect IN": f"{TF_OUTPUTS} --json",
    "tf convert IN OUT": f"--from={TF_FORMATS} --to={TF_FORMATS}",
    "tf tensorboard IN OUT": f"--from={TF_FORMATS}",
}
RUNTIME_USER = """
#include <onnxio/runtime.hpp>

bool uses(const onnxio::GraphProto& graph) {
    return onnxio::real_inputs(graph).empty() && onnxio::find_constant(graph, "w") &&
           onnxio::get_attribute<int>(graph.node[0], "axis") == 0;
}
"""


def spellings(options):
    """The words of each use of each option."""
    for option in options.split():
        name, _, values = option.partition("=")
        yield from ([name, value] if value else [name] for value in values.split("|"))


class Promise(unittest.TestCase):
    def released(self, *paths):
        """A folder with these parts of the released commit."""
        folder = support.temp_folder(self)
        archive = folder / "release.tar"
        git = ["git", "-C", support.SOURCE]
        if support.run(*git, "cat-file", "-e", RELEASE, status=None).returncode != 0:
            support.skip_optional("the git history here does not reach the released commit")
        support.run(*git, "archive", "-o", archive, RELEASE, *paths)
        support.run("tar", "-xf", archive, cwd=folder)
        return folder

    def test_the_examples_compile(self):
        examples = sorted(self.released("examples").glob("examples/*.cpp"))
        self.assertTrue(examples)
        flags = ["-fsyntax-only", "-DONNXIO_SEPARATE_COMPILATION", "-I", INCLUDE, *runtime_flags()]
        compile_cpp(*flags, *WITHOUT_BODIES, *examples)

    def test_the_runtime_header_stands_alone(self):
        """It gave the lookups too. A function that lacks its body is a warning here."""
        source = support.temp_folder(self) / "user.cpp"
        source.write_text(RUNTIME_USER, encoding="utf-8")
        flags = ["-fsyntax-only", "-Werror", "-DONNXIO_SEPARATE_COMPILATION", "-I", INCLUDE, *runtime_flags()]
        compile_cpp(*flags, source)

    def test_the_code_of_the_manual_compiles(self):
        """By the release's own test of its manual, which is given today's headers."""
        folder = self.released("README.md", "docs", "tests/project", "tests/support")
        runtime_flags()  # skips this test where that one could not run
        (folder / "include").symlink_to(INCLUDE)
        compiler = shlex.join([*CXX, *WITHOUT_BODIES])
        with mock.patch.dict(os.environ, PYTHONPATH=str(folder / "tests/support"), CXX=compiler):
            test = "test_docs.Docs.test_code_compiles"
            support.run(sys.executable, "-m", "unittest", test, cwd=folder / "tests/project")

    def test_the_list_of_options_is_whole(self):
        code = "".join(path.read_text() for path in self.released("tools/cli").glob("tools/cli/*.cpp"))
        declared = set(re.findall(r'(?:flag|option|repeatable|choice)\("(--[\w-]+)"', code))
        listed = {words[0] for options in OPTIONS.values() for words in spellings(options)}
        self.assertEqual(declared - listed, {"--version"})

    def test_every_option_is_taken(self):
        """No input exists, so each use ends in an error, which must not be the parser's."""
        folder = support.temp_folder(self)
        refusal = r"--help'\)|takes one of"

        def complaint(*words):
            return support.run(support.command(), *words, status=2, cwd=folder).stderr

        self.assertRegex(complaint("check", "IN", "--invented"), refusal)
        self.assertRegex(complaint("check", "IN", "--from", "invented"), refusal)
        for line, options in OPTIONS.items():
            for words in spellings(options):
                with self.subTest(line, option=words):
                    self.assertNotRegex(complaint(*line.split(), *words), refusal)
