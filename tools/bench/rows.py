"""How a table of the benchmark is described. The tables themselves are in tables/."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from jobs import Job, Sample

MIB = 1 << 20


@dataclass(frozen=True)
class Target:
    """What a row must show. Every part is optional."""

    speedup: float | None = None  # at least so many times as fast as the peer
    time_ratio: float | None = None  # at most so many times the peer's time
    size_ratio: float | None = None  # at most so many times the peer's memory
    size: int | None = None  # at most so many bytes


@dataclass(frozen=True)
class Result:
    ours: Sample
    theirs: Sample
    peer: Job

    def meets(self, target: Target) -> bool:
        time, size = self.ours.seconds, self.ours.size or 0
        return (
            (target.speedup is None or time * target.speedup <= self.theirs.seconds)
            and (target.time_ratio is None or time <= target.time_ratio * self.theirs.seconds)
            and (target.size_ratio is None or 0 < size <= target.size_ratio * (self.theirs.size or 0))
            and (target.size is None or 0 < size <= target.size)
        )


@dataclass(frozen=True)
class Row:
    label: str
    ours: Job
    peers: Sequence[Job]  # the fastest of them counts
    target: Target = Target()
    threads: int = 1

    def result(self, samples: Mapping[Job, Sample]) -> Result:
        peer = min(self.peers, key=lambda job: samples[job].seconds)
        return Result(samples[self.ours], samples[peer], peer)


@dataclass(frozen=True)
class Table:
    name: str  # for --rows, and for the table's marker in docs/performance.md
    title: str
    rows: list[Row]
    size_title: str = "Memory"
    # Groups of bars for the README's chart. The first job of a group is the one the others are held against.
    chart: Mapping[str, Sequence[Job]] = field(default_factory=dict)

    def jobs(self) -> list[Job]:
        return list(dict.fromkeys(job for row in self.rows for job in (row.ours, *row.peers)))

    def describe(self, row: Row) -> str:
        peers = " or ".join(job.who for job in row.peers)
        return f"{self.name}: {row.label}, threads {row.threads}, against {peers}"
