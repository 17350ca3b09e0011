"""OnnxSlim on each model of a folder, with the interface of measure.hpp. Loading them is not timed."""

import sys
from pathlib import Path

import onnx
import onnxslim
from measure import measure


def slim(model: onnx.ModelProto) -> None:
    """Where it fails, only its time until then counts, which is in its favour."""
    try:
        onnxslim.slim(model)
    except Exception as error:
        print(f"OnnxSlim fails on {model.graph.name!r}: {error}", file=sys.stderr)


def main(folder: str) -> None:
    models = [onnx.load(path) for path in sorted(Path(folder).glob("*.onnx"))]
    measure(lambda: list(map(slim, models)))


if __name__ == "__main__":
    main(*sys.argv[1:])
