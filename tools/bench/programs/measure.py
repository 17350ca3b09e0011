"""What measure.hpp does, for the peers that are written in Python."""

import os
import time
from collections.abc import Callable
from pathlib import Path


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
