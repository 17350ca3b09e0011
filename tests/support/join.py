"""Print one source file that holds the given doctest files, so that each template is compiled once.

usage: join.py SOURCE...

Every file gets a namespace of its own. Their headers come first, to stay outside those.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'^#include ([<"].+?[>"])', re.MULTILINE)


def headers_of(source: Path) -> Iterator[str]:
    for header in INCLUDE.findall(source.read_text(encoding="utf-8")):
        beside = source.parent / header.strip('"')
        yield f'"{beside}"' if beside.is_file() else header


def main(*names: str) -> None:
    sources = [Path(name).resolve() for name in names]
    for header in dict.fromkeys(header for source in sources for header in headers_of(source)):
        print(f"#include {header}")
    for index, source in enumerate(sources):
        print(f'namespace file_{index} {{\n#include "{source}"\n}}')


if __name__ == "__main__":
    main(*sys.argv[1:])
