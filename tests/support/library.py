"""onnxio's codecs and inference on models in memory, through one process of serve.cpp."""

import subprocess
import unittest

import support


class Library:
    def __init__(self, test: unittest.TestCase):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = test.enterContext(subprocess.Popen([support.program("serve")], **pipes))

    def convert(self, model: bytes, source: str = "protobuf", target: str = "protobuf") -> bytes:
        return self.ask("convert", source, target, model)

    def infer_shapes(self, model: bytes) -> bytes:
        return self.ask("infer-shapes", "protobuf", "protobuf", model)

    def ask(self, action: str, source: str, target: str, model: bytes) -> bytes:
        self.process.stdin.write(f"{action} {source} {target} {len(model)}\n".encode() + model)
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        assert line, f"{action} from {source} to {target} ended with status {self.process.wait()}"
        outcome, size = line.split()
        reply = self.process.stdout.read(int(size))
        assert outcome == b"ok", f"{action} from {source} to {target}: {reply.decode(errors='replace')}"
        return reply
