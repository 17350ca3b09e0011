"""The headers and the build's own compiler, for the tests that compile code as a user would."""

import functools
import os
import re
import shlex

import support

INCLUDE = support.SOURCE / "include"
CXX = shlex.split(os.environ.get("CXX", "c++"))
# Turns on the slow checks, which docs/testing.md lists.
EXHAUSTIVE = os.environ.get("ONNXIO_EXHAUSTIVE") == "1"
WARNINGS = [
    *["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wsign-conversion", "-Wshadow", "-Wold-style-cast"],
    *["-Wcast-qual", "-Wundef", "-Wnon-virtual-dtor", "-Woverloaded-virtual", "-Wimplicit-fallthrough"],
    *["-Wextra-semi", "-Wformat=2", "-Wmissing-declarations", "-Werror"],
]


def compile_cpp(*args, cwd=None):
    return support.run(*CXX, "-std=c++20", *args, cwd=cwd)


def runtime_flags():
    """What finds the header of ONNX Runtime."""
    return [
        "-isystem",
        os.environ.get("ONNXIO_RUNTIME_INCLUDE") or support.skip("ONNX Runtime was not found"),
    ]


@functools.cache
def reached(header):
    """The headers of ours that a header includes, directly or not, under any condition."""
    found, pending = set(), [header]
    while pending:
        text = (INCLUDE / "onnxio" / pending.pop()).read_text(encoding="utf-8")
        new = set(re.findall(r'^\s*#\s*include ["<]onnxio/(.+?)[">]', text, re.MULTILINE)) - found
        found |= new
        pending += new
    return found
