"""Python's onnx on the binary format, with the interface of measure.hpp. Importing it is not timed."""

import sys

import onnx
from measure import measure


def main(operation: str, path: str) -> None:
    def decode() -> onnx.ModelProto:
        return onnx.load(path, load_external_data=False)

    measure(decode if operation == "decode" else decode().SerializeToString)


if __name__ == "__main__":
    main(*sys.argv[1:])
