"""What the comparisons of inferred shapes share."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

import support

Dims = list[int | str | None]


def models(folder: Path) -> Iterator[tuple[Path, onnx.ModelProto]]:
    """The readable models under a folder."""
    for path in support.models_under(folder):
        try:
            model = onnx.load(path, load_external_data=False)
        except DecodeError:
            continue
        if model.graph.node:
            yield path, model


def bare(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy without the types that it declares for computed values."""
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    del copy.graph.value_info[:]
    for output in copy.graph.output:
        output.ClearField("type")
    return copy


def infer(model: onnx.ModelProto) -> tuple[onnx.ModelProto, str]:
    """The model after `onnxio infer-shapes`, and the findings."""
    with tempfile.TemporaryDirectory(prefix="onnxio-test-") as folder:
        source, target = Path(folder, "in.onnx"), Path(folder, "out.onnx")
        source.write_bytes(model.SerializeToString())
        done = support.run(
            support.command(), "infer-shapes", source, target, "--weights", "keep", status=None
        )
        if done.returncode not in (0, 1):
            raise AssertionError(f"infer-shapes exited with {done.returncode}\n{done.stderr}")
        return onnx.load(target, load_external_data=False), done.stdout + done.stderr


def size(dim: onnx.TensorShapeProto.Dimension) -> int | str | None:
    return dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else dim.dim_param or None


def tensors(model: onnx.ModelProto) -> dict[str, tuple[int, Dims | None]]:
    """The element type and the dimensions of each computed tensor of the main graph."""
    found: dict[str, tuple[int, Dims | None]] = {}
    for info in [*model.graph.value_info, *model.graph.output]:
        tensor = info.type.tensor_type
        if tensor.elem_type:
            dims = [size(dim) for dim in tensor.shape.dim]
            found[info.name] = (tensor.elem_type, dims if tensor.HasField("shape") else None)
    return found


def agree(a: Dims | None, b: Dims | None) -> bool:
    """Whether ranks and numbers are the same wherever both are known."""
    if a is None or b is None:
        return True
    return len(a) == len(b) and all(
        x == y for x, y in zip(a, b, strict=True) if isinstance(x, int) and isinstance(y, int)
    )
