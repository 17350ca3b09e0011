"""The wire codec, beside libprotobuf and upb."""

from dataclasses import replace

from building import LIBONNX, MEMCPY, UPB, WIRE
from jobs import SCRATCH, Argument, Command, Job, Measured, python_onnx
from rows import MIB, Row, Table, Target
from workloads import GRAPH, STANDARD_MODELS, TREES, TYPED, WEIGHTS, Workload


def ours(*args: Argument, threads: int = 1) -> Job:
    return Measured(f"onnxio, {threads} thread{'s' * (threads > 1)}", (WIRE, *args, f"threads={threads}"))


def heap(*args: Argument) -> Job:
    return Measured("libprotobuf", (LIBONNX, *args))


def arena(*args: Argument) -> Job:
    return Measured("libprotobuf, arena", (LIBONNX, *args, "arena=1"))


def upb(*args: Argument) -> Job:
    return Measured("upb", (UPB, *args))


def peers(*args: Argument) -> list[Job]:
    return [heap(*args), arena(*args), upb(*args)]


def codec_rows(operation: str, file: Workload, *, one_thread: Target, two_threads: Target) -> list[Row]:
    label = f"{operation.title()} `{file.name}`"
    return [
        Row(label, ours(operation, file), [heap(operation, file)], one_thread),
        Row(label, ours(operation, file, threads=2), peers(operation, file), two_threads, threads=2),
    ]


def save_rows(sync: bool) -> list[Row]:
    label = f"Save `weights.onnx`, {'synced' if sync else 'not synced'}"
    output = SCRATCH / "saved.onnx"
    args = ("save", WEIGHTS, f"to={output}", f"sync={sync:d}")
    script = 'cp --reflink=never "$0" "$1"' + (' && sync "$1"' if sync else "")
    return [
        Row(label, ours(*args), [heap(*args)], Target(speedup=2, size=32 * MIB)),
        Row(label, ours(*args), [Command("`cp`", ("sh", "-c", script, WEIGHTS, output))]),
    ]


def context_rows(file: Workload) -> list[Row]:
    runs = 5  # these rows have no target, and Python is slow to start
    copy = Measured("`memcpy`", (MEMCPY, "copy", file), runs)
    return [
        Row(f"{operation.title()} `{file.name}`", replace(ours(operation, file), most_runs=runs), [peer])
        for operation in ("decode", "encode")
        for peer in (python_onnx(operation, file, most_runs=runs), copy)
    ]


DECODE_GRAPH = ours("decode", GRAPH)
CODEC = [
    *codec_rows(
        "decode",
        GRAPH,
        one_thread=Target(speedup=2, size_ratio=1),
        two_threads=Target(speedup=1, size_ratio=1),
    ),
    Row("Decode `graph.onnx`", DECODE_GRAPH, [arena("decode", GRAPH)], Target(speedup=1)),
    Row("Decode `graph.onnx`", DECODE_GRAPH, [upb("decode", GRAPH)]),
    Row(
        "Decode `graph.onnx`",
        ours("decode", GRAPH, threads=2),
        [Measured("upb, aliasing the file", (UPB, "decode", GRAPH, "alias=1"))],
        threads=2,
    ),
    *codec_rows("decode", TREES, one_thread=Target(speedup=1.5), two_threads=Target(speedup=1.5)),
    *codec_rows("decode", TYPED, one_thread=Target(speedup=1.5), two_threads=Target(speedup=2)),
    *codec_rows("encode", GRAPH, one_thread=Target(speedup=1), two_threads=Target(speedup=1.3)),
    *codec_rows("encode", TREES, one_thread=Target(), two_threads=Target(speedup=1.3)),
    *codec_rows("encode", TYPED, one_thread=Target(), two_threads=Target(speedup=1.3)),
    Row(
        "Decode the small standard models",
        ours("decode-folder", STANDARD_MODELS, threads=2),
        [heap("decode-folder", STANDARD_MODELS)],
        Target(speedup=1.5),
        threads=2,
    ),
    Row(
        "The same, from memory",
        ours("parse-folder", STANDARD_MODELS, threads=2),
        [heap("parse-folder", STANDARD_MODELS)],
        threads=2,
    ),
    Row(
        "The same files, read and not decoded",
        ours("read-folder", STANDARD_MODELS),
        [heap("decode-folder", STANDARD_MODELS)],
    ),
    Row("Noise: decode `graph.onnx`", DECODE_GRAPH, [replace(DECODE_GRAPH, who="itself")]),
]
CHART = {
    f"{operation.title()} {title}": [
        *peers(operation, file),
        *(ours(operation, file, threads=n) for n in (1, 2)),
    ]
    for file, title in ((GRAPH, "100,000 nodes"), (TREES, "a tree ensemble"), (TYPED, "typed tensors"))
    for operation in ("decode", "encode")
}
OPEN = Row(
    "Open `weights.onnx`",
    ours("decode", WEIGHTS),
    [heap("decode", WEIGHTS)],
    Target(speedup=100, size=16 * MIB),
)

TABLES = [
    Table("codec", "Decoding and encoding", CODEC, chart=CHART),
    Table("weights", "A gibibyte of weights", [OPEN, *save_rows(sync=False), *save_rows(sync=True)]),
    Table(
        "context", "Python and memcpy", [row for file in (GRAPH, TREES, TYPED) for row in context_rows(file)]
    ),
]
