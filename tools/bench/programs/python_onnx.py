"""Python's onnx on the binary format, with the interface of measure.hpp. Importing it is not timed."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import onnx


def anonymous_memory() -> int:
    resident, file_backed = map(int, Path("/proc/self/statm").read_text().split()[1:3])
    return (resident - file_backed) * os.sysconf("SC_PAGESIZE")


def measure(work: Callable[[], object]) -> None:
    start = time.perf_counter()
    result = work()
    if "BENCH_MEMORY" in os.environ:
        print(anonymous_memory())
    else:
        del result
        print(time.perf_counter() - start)


def main(operation: str, path: str) -> None:
    def decode() -> onnx.ModelProto:
        return onnx.load(path, load_external_data=False)

    measure(decode if operation == "decode" else decode().SerializeToString)


if __name__ == "__main__":
    main(*sys.argv[1:])
