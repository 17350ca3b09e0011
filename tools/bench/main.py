"""Time onnxio beside its peers, and print the results as Markdown tables."""

import argparse
import importlib
import re
import sys
from dataclasses import replace
from pathlib import Path

import chart
import report
from building import ROOT, build
from jobs import Job, Sample
from rows import Table


def all_tables() -> list[Table]:
    """Each module of tables/ has a list TABLES."""
    modules = sorted(path.stem for path in (Path(__file__).parent / "tables").glob("*.py"))
    return [table for name in modules for table in importlib.import_module(f"tables.{name}").TABLES]


def select(tables: list[Table], pattern: str) -> list[Table]:
    wanted = re.compile(pattern, re.IGNORECASE).search
    narrowed = [replace(t, rows=[row for row in t.rows if wanted(t.describe(row))]) for t in tables]
    return [table for table in narrowed if table.rows]


def measure(jobs: list[Job], runs: int) -> dict[Job, Sample]:
    """The best time of each job. They take turns, so that a slow spell of the machine falls on all alike."""
    sizes = {job: job.size() for job in jobs}  # which also warms the page cache
    times: dict[Job, list[float]] = {job: [] for job in jobs}
    for turn in range(runs):
        for job in jobs if turn % 2 == 0 else reversed(jobs):
            if turn < (job.most_runs or runs):
                times[job].append(job.seconds())
    return {job: Sample(min(times[job]), sizes[job]) for job in jobs}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument("--rows", default="", metavar="REGEX", help="only the rows of --list that match")
    parser.add_argument("--runs", type=int, default=15, metavar="N", help="take the best of N (default: 15)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="name the rows, and time nothing")
    action.add_argument(
        "--prepare", action="store_true", help="make the programs and files, and time nothing"
    )
    action.add_argument("--write", action="store_true", help="also put the results into docs/")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def main() -> int:
    args = parse_arguments()
    everything = all_tables()
    tables = select(everything, args.rows)
    if not tables:
        sys.exit(f"no row matches '{args.rows}'; see --list")
    if args.write and any(table not in everything for table in tables):
        sys.exit("--write replaces whole tables, so --rows must match every row of those it touches")
    if args.list:
        print(*(table.describe(row) for table in tables for row in table.rows), sep="\n")
        return 0

    jobs = [job for table in tables for job in table.jobs()]
    build({program for job in jobs for program in job.programs()})
    for job in jobs:
        job.prepare()
    if args.prepare:
        return 0

    blocks = {"machine": report.machine(args.runs)}
    print(blocks["machine"])
    missed = 0
    for table in tables:
        samples = measure(table.jobs(), args.runs)
        blocks[table.name] = report.markdown(table, samples, with_targets=False)
        print(f"\n## {table.title}\n\n{report.markdown(table, samples, with_targets=True)}", flush=True)
        missed += sum(not row.result(samples).meets(row.target) for row in table.rows)
        if args.write and table.chart:
            (ROOT / "docs/benchmark.svg").write_text(chart.draw(table.chart, samples), encoding="utf-8")
    if args.write:
        report.rewrite(ROOT / "docs/performance.md", blocks, {table.name: table.title for table in tables})
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
