"""The safetensors package, with the interface of measure.hpp. Importing it is not timed."""

import json
import sys

import numpy as np
import safetensors.numpy
from measure import measure


def describe(path: str) -> object:
    """Opens the file and asks for each tensor's shape, but for no values."""
    file = safetensors.safe_open(path, "numpy")
    return file, [file.get_slice(name).get_shape() for name in file.keys()]  # noqa: SIM118


def mapped(path: str) -> dict[str, np.ndarray]:
    """The tensors over a mapping, as ours are. The package itself would copy them all into memory."""
    file = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(file[:8].tobytes(), "little")
    types = {"F32": np.float32, "I64": np.int64}
    return {
        name: file[start:][slice(*info["data_offsets"])].view(types[info["dtype"]]).reshape(info["shape"])
        for name, info in json.loads(file[8:start].tobytes()).items()
    }


def main(operation: str, path: str, output: str = "") -> None:
    if operation == "open":
        measure(lambda: describe(path))
    else:
        tensors = mapped(path)
        measure(lambda: safetensors.numpy.save_file(tensors, output))


if __name__ == "__main__":
    main(*sys.argv[1:])
