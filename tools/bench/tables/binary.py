"""The wire codec, beside libprotobuf and upb."""

from dataclasses import replace

from building import LIBONNX, MEMCPY, UPB, WIRE, Program
from jobs import SCRATCH, Argument, Command, Job, Measured, Warm, python_onnx
from rows import MIB, Row, Table, Target
from workloads import GRAPH, STANDARD_MODELS, TREES, TYPED, WEIGHTS, ZOO, ZOO_STAND_IN, Workload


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


def fastest_peer_row(operation: str, file: Workload, speedup: float) -> Row:
    label = f"{operation.title()} `{file.name}`"
    return Row(label, ours(operation, file), peers(operation, file), Target(speedup=speedup))


def zoo_job(who: str, program: Program, operation: str, *settings: str) -> Job:
    return Warm(who, (program, f"{operation}-warm", ZOO if ZOO.is_dir() else ZOO_STAND_IN, *settings))


def zoo_peers(operation: str) -> list[Job]:
    return [
        zoo_job("libprotobuf", LIBONNX, operation),
        zoo_job("libprotobuf, arena", LIBONNX, operation, "arena=1"),
        zoo_job("upb", UPB, operation),
    ]


def zoo_rows(label: str, job: Job, others: list[Job], speedup: float) -> list[Row]:
    """A row for each peer. The target is for the first, and for the real models only."""
    target = Target(speedup=speedup) if ZOO.is_dir() else Target()
    return [Row(label, job, [peer], target if peer == others[0] else Target()) for peer in others]


def save_rows(sync: bool) -> list[Row]:
    label = f"Save `weights.onnx`, {'synced' if sync else 'not synced'}"
    output = SCRATCH / "saved.onnx"
    args = ("save", WEIGHTS, f"to={output}", f"sync={sync:d}")
    script = 'cp --reflink=never "$0" "$1"' + (' && sync "$1"' if sync else "")
    target = Target(speedup=None if sync else 2, size=32 * MIB)  # the disk bounds a synced save
    return [
        Row(label, ours(*args), [heap(*args)], target),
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


ZOO_NAME = "the zoo" if ZOO.is_dir() else "the zoo's stand-in"
DECODE_ZOO = zoo_job("onnxio, sharing weights", WIRE, "decode")
DECODE_ZOO_COPYING = zoo_job("onnxio, copying weights", WIRE, "decode", "copy=1")
COPYING_ZOO_PEERS = zoo_peers("decode")
DECODE_ZOO_PEERS = [*COPYING_ZOO_PEERS, zoo_job("upb, aliasing the input", UPB, "decode", "alias=1")]
ENCODE_ZOO = zoo_job("onnxio, 1 thread", WIRE, "encode")
DECODE_GRAPH = ours("decode", GRAPH)
UPB_ALIASING = Measured("upb, aliasing the file", (UPB, "decode", GRAPH, "alias=1"))
CODEC = [
    *zoo_rows(f"Decode {ZOO_NAME}, sharing its weights", DECODE_ZOO, DECODE_ZOO_PEERS, speedup=2.5),
    Row(f"Decode {ZOO_NAME}, copying its weights", DECODE_ZOO_COPYING, COPYING_ZOO_PEERS[:1]),
    Row(f"Decode {ZOO_NAME}, copying its weights", DECODE_ZOO_COPYING, COPYING_ZOO_PEERS),
    *zoo_rows(f"Encode {ZOO_NAME}", ENCODE_ZOO, zoo_peers("encode"), speedup=1.2),
    *codec_rows(
        "decode",
        GRAPH,
        one_thread=Target(speedup=2, size_ratio=1),
        two_threads=Target(speedup=1, size_ratio=1),
    ),
    Row("Decode `graph.onnx`", DECODE_GRAPH, [arena("decode", GRAPH)], Target(speedup=1)),
    fastest_peer_row("decode", GRAPH, speedup=1.1),
    Row("Decode `graph.onnx`", DECODE_GRAPH, [UPB_ALIASING]),
    Row("Decode `graph.onnx`", ours("decode", GRAPH, threads=2), [UPB_ALIASING], threads=2),
    *codec_rows("decode", TREES, one_thread=Target(speedup=1.5), two_threads=Target(speedup=1.5)),
    fastest_peer_row("decode", TREES, speedup=1.3),
    *codec_rows("decode", TYPED, one_thread=Target(speedup=1.5), two_threads=Target(speedup=2)),
    *codec_rows("encode", GRAPH, one_thread=Target(speedup=1), two_threads=Target(speedup=1.3)),
    fastest_peer_row("encode", GRAPH, speedup=1.3),
    *codec_rows("encode", TREES, one_thread=Target(), two_threads=Target(speedup=1.3)),
    fastest_peer_row("encode", TREES, speedup=1.3),
    *codec_rows("encode", TYPED, one_thread=Target(), two_threads=Target(speedup=1.3)),
    Row(
        "Decode the small standard models",
        ours("decode-folder", STANDARD_MODELS, threads=2),
        [heap("decode-folder", STANDARD_MODELS)],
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
ZOO_TITLE = "real exported models" if ZOO.is_dir() else "small generated models"
CHART = {
    f"Decode {ZOO_TITLE}": [*DECODE_ZOO_PEERS, DECODE_ZOO_COPYING, DECODE_ZOO],
    f"Encode {ZOO_TITLE}": [*zoo_peers("encode"), ENCODE_ZOO],
} | {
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
