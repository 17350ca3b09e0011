"""OnnxSlim on each model of a folder, with the interface of measure.hpp. Loading them is not timed."""

import sys
from pathlib import Path

import onnx
import onnxslim
from measure import measure


def main(folder: str) -> None:
    models = [onnx.load(path) for path in sorted(Path(folder).glob("*.onnx"))]
    measure(lambda: [onnxslim.slim(model) for model in models])


if __name__ == "__main__":
    main(*sys.argv[1:])
