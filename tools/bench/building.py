"""Builds the programs that the benchmark times. Only here is anything linked to the peers."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import onnx

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build-bench"
PREFIX = Path(sys.prefix)  # the conda environment that holds the peers
SCHEMA = Path(onnx.__file__).parent / "onnx-ml.proto"

CXX = shlex.split(os.environ.get("CXX", "g++"))
FLAGS = ["-std=c++20", "-O2", "-DNDEBUG"]

ONNXIO_FLAGS = (f"-I{ROOT / 'include'}",)
LIBONNX_FLAGS = (
    f"-isystem{PREFIX / 'include'}",
    "-DONNX_ML=1",
    "-DONNX_NAMESPACE=onnx",
    "-DPROTOBUF_USE_DLLS",
)
# conda's libraries need its newer libstdc++, which the run path then supplies.
CONDA_LINK = (f"-L{PREFIX / 'lib'}", f"-Wl,-rpath,{PREFIX / 'lib'}", "-Wl,--allow-shlib-undefined")
LIBONNX_LINK = (*CONDA_LINK, "-Wl,--copy-dt-needed-entries", "-lonnx", "-lonnx_proto", "-lprotobuf")


@dataclass(frozen=True)
class Program:
    """The program made from programs/NAME.cpp."""

    name: str
    flags: tuple[str, ...] = ONNXIO_FLAGS
    link: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()  # other targets of build.ninja

    @property
    def path(self) -> Path:
        return BUILD / self.name


WIRE = Program("wire")
FORMATS = Program("formats")
MEMCPY = Program("memcpy")
LIBONNX = Program("libonnx", LIBONNX_FLAGS, LIBONNX_LINK)
UPB = Program(
    "upb", (f"-isystem{PREFIX / 'include'}",), (*CONDA_LINK, "-lupb", "-lutf8_range"), ("upb_tables.o",)
)

RULES = f"""\
rule program
  command = {shlex.join(CXX + FLAGS)} -I. $flags -MMD -MF $out.d $in -o $out -pthread $link
  description = building $out
  depfile = $out.d
  deps = gcc
rule upb_tables
  command = PATH={shlex.quote(str(PREFIX / "bin"))}:"$$PATH" $
    protoc --upb_minitable_out=. -I{shlex.quote(str(SCHEMA.parents[1]))} onnx/onnx-ml.proto && $
    cc -O2 -DNDEBUG -I. -isystem {shlex.quote(str(PREFIX / "include"))} -c onnx/onnx-ml.upb_minitable.c -o $out
  description = building $out
build upb_tables.o: upb_tables
"""


def build(programs: Iterable[Program]) -> None:
    lines, targets = [RULES], []
    for program in programs:
        source = os.path.relpath(HERE / "programs" / f"{program.name}.cpp", BUILD)
        lines.append(f"build {program.name}: program {source} {' '.join(program.objects)}")
        lines += [f"  flags = {shlex.join(program.flags)}", f"  link = {shlex.join(program.link)}"]
        targets.append(program.name)
    BUILD.mkdir(exist_ok=True)
    (BUILD / "build.ninja").write_text("\n".join(lines) + "\n")
    if targets and subprocess.run(["ninja", *targets], cwd=BUILD, stdout=sys.stderr).returncode != 0:
        sys.exit("the benchmark's programs did not build")
