"""The build's own compiler, for the tests that compile code as a user would."""

import os
import shlex

import support

INCLUDE = support.SOURCE / "include"
CXX = shlex.split(os.environ.get("CXX", "c++"))


def compile_cpp(*args, cwd=None):
    return support.run(*CXX, "-std=c++20", *args, cwd=cwd)


def runtime_flags():
    """What finds the header of ONNX Runtime."""
    return [
        "-isystem",
        os.environ.get("ONNXIO_RUNTIME_INCLUDE") or support.skip("ONNX Runtime was not found"),
    ]
