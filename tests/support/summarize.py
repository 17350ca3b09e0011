"""Count the test cases in Meson's logs, and repeat why any were skipped."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path


def count_cases(output: str) -> tuple[int, int]:
    """How many cases a doctest or unittest run holds, and how many of them failed."""
    if found := re.search(r"test cases: *(\d+) \| *\d+ passed \| *(\d+) failed", output):
        return int(found[1]), int(found[2])
    if found := re.search(r"^Ran (\d+) tests? in ", output, re.MULTILINE):
        return int(found[1]), len(set(re.findall(r"^(?:FAIL|ERROR): \S+ \(\S+\)", output, re.MULTILINE)))
    return 1, 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path, help="testlog.json files; a failed build leaves none")
    parser.add_argument("--passed", type=int, default=0, help="other checks that passed")
    parser.add_argument("--failed", type=int, default=0, help="other checks that failed")
    args = parser.parse_args()

    total = Counter(passed=args.passed, failed=args.failed)
    for line in (line for log in args.logs if log.exists() for line in log.read_text().splitlines()):
        test = json.loads(line)
        output = test["stdout"] + test.get("stderr", "")
        cases, failed = count_cases(output)
        reasons = re.findall(r"^SKIPPED: (.*)", output, re.MULTILINE)
        for reason in dict.fromkeys(reasons):
            print(f"skipped in {test['name']}: {reason}")
        if test["result"] not in ("OK", "SKIP"):
            failed = max(failed, 1)
        total.update(passed=max(cases - failed - len(reasons), 0), failed=failed, skipped=len(reasons))
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")


if __name__ == "__main__":
    main()
