"""The text formats beside libprotobuf's converters and libonnx's parser and printer, and how all four scale."""

from building import FORMATS, LIBONNX, Program
from jobs import Job, Measured
from rows import Row, Table, Target
from workloads import EXTENSIONS, GRAPH, GRAPH_TENTH, TEXT, Workload, converted

SPEEDUPS = {"json": (1.5, 4), "textproto": (3, 1.5), "onnxtxt": (3, 3)}


def job(who: str, program: Program, operation: str, file: Workload, format_name: str) -> Job:
    return Measured(who, (program, operation, file, f"format={format_name}"), most_runs=5)


def format_row(operation: str, name: str, speedup: float) -> Row:
    file = TEXT[name if operation == "read" else "protobuf"]
    peer = job("libonnx" if name == "onnxtxt" else "libprotobuf", LIBONNX, operation, file, name)
    ours = job("onnxio", FORMATS, operation, file, name)
    return Row(f"{operation.title()} `{TEXT[name].name}`", ours, [peer], Target(speedup=speedup))


def scaling_row(operation: str, name: str) -> Row:
    stored = name if operation == "read" else "protobuf"
    large = job("onnxio", FORMATS, operation, converted(GRAPH, stored), name)
    small = job("10,000 nodes", FORMATS, operation, converted(GRAPH_TENTH, stored), name)
    return Row(
        f"{operation.title()} 100,000 nodes, {name}", large, [small], Target(time_ratio=12, size_ratio=12)
    )


OPERATIONS = ("read", "write")
TABLES = [
    Table(
        "text",
        "Text formats",
        [
            format_row(op, name, speedups[i])
            for name, speedups in SPEEDUPS.items()
            for i, op in enumerate(OPERATIONS)
        ],
    ),
    Table(
        "scaling", "Ten times the nodes", [scaling_row(op, name) for name in EXTENSIONS for op in OPERATIONS]
    ),
]
