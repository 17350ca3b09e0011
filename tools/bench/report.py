"""Results as Markdown, and their way into the manual."""

import os
import platform
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

import onnx

from building import CXX, FLAGS, PREFIX
from jobs import Job, Sample
from rows import MIB, Result, Row, Table, Target


def rounded(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{rounded(seconds * 1e6)} µs"
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(seconds * 1000)} ms"


def amount(size: int | None) -> str:
    if size is None:
        return "–"
    return f"{size / MIB:,.1f} MiB".replace(".0 ", " ") if size >= MIB else f"{size / 1000:.0f} KB"


def demands(target: Target) -> str:
    parts = [
        target.speedup and f"≥ {target.speedup:g}× as fast",
        target.time_ratio and f"≤ {target.time_ratio:g}× the time",
        target.size_ratio and f"≤ {target.size_ratio:g}× the memory",
        target.size and f"≤ {amount(target.size)}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def cells(row: Row, result: Result) -> list[str]:
    ours, theirs = result.ours, result.theirs
    if row.target.time_ratio:
        ratio = f"{rounded(ours.seconds / theirs.seconds)}× the time"
    else:
        ratio = f"{rounded(theirs.seconds / ours.seconds)}× as fast"
    return [
        row.label,
        str(row.threads),
        duration(ours.seconds),
        result.peer.who + (" (the fastest)" if len(row.peers) > 1 else ""),
        duration(theirs.seconds),
        ratio,
        f"{amount(ours.size)} / {amount(theirs.size)}",
    ]


def verdict(row: Row, result: Result) -> str:
    target = demands(row.target)
    return target and f"{target}: {'met' if result.meets(row.target) else '**missed**'}"


def markdown(table: Table, samples: Mapping[Job, Sample], *, with_targets: bool) -> str:
    """Targets are for whoever runs the benchmark; the manual gets the figures alone."""
    size = f"{table.size_title}, ours / theirs"
    lines = [
        ["Workload", "Threads", "Our time", "Against", "Their time", "Ratio", size],
        ["-", "-:", "-:", "-", "-:", "-:", "-:"],
        *(cells(row, row.result(samples)) for row in table.rows),
    ]
    if with_targets:
        column = ["Target", "-", *(verdict(row, row.result(samples)) for row in table.rows)]
        lines = [[*line, cell] for line, cell in zip(lines, column, strict=True)]
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)


def machine(runs: int) -> str:
    models = re.findall(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    compiler = subprocess.check_output([*CXX, "--version"], text=True).splitlines()[0]
    protobuf = subprocess.check_output([PREFIX / "bin/protoc", "--version"], text=True).split()[-1]
    return (
        f"Best of {runs} runs on {models[0] if models else platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, with {compiler} and `{' '.join(FLAGS)}`. "
        f"The peers are ONNX {onnx.__version__}, and libprotobuf and upb {protobuf}."
    )


def rewrite(page: Path, blocks: Mapping[str, str], titles: Mapping[str, str]) -> None:
    """Replace what stands between each block's markers. A new table gets a section before the method."""
    text = page.read_text(encoding="utf-8")
    for name, block in blocks.items():
        opening, closing = f"<!-- bench: {name} -->", "<!-- end -->"
        if opening not in text:
            text = text.replace("\n## Method", f"\n## {titles[name]}\n\n{opening}{closing}\n\n## Method", 1)
        before, rest = text.split(opening)
        text = f"{before}{opening}\n\n{block}\n\n{rest[rest.index(closing) :]}"
    page.write_text(text, encoding="utf-8")
