"""What all commands share: help, exit statuses, streams and messages."""

import contextlib
import os
import pty
import re
import subprocess
import time
import unittest

import support


def onnxio(*args, **options):
    return support.run(support.command(), *args, **options)


class Frame(unittest.TestCase):
    def setUp(self):
        self.model = support.debian_folder() / "node/test_add/model.onnx"

    def test_version_is_the_projects(self):
        version = re.search(r" version: '(.+)'", (support.SOURCE / "meson.build").read_text())[1]
        self.assertEqual(onnxio("--version").stdout, f"onnxio {version}\n")

    def test_every_command_has_help_and_is_in_the_manual(self):
        manual = "".join(page.read_text(encoding="utf-8") for page in support.SOURCE.glob("docs/*.md"))
        names = re.findall(r"^  (\S+)", onnxio("--help").stdout.split("Commands:")[1], re.MULTILINE)
        self.assertIn("inspect", names)
        for name in names:
            with self.subTest(name):
                self.assertIn(f"Usage: onnxio {name} ", onnxio(name, "--help").stdout)
                self.assertTrue(f"onnxio {name} " in manual)

    def test_no_command_shows_the_help_as_an_error(self):
        done = onnxio(status=2)
        self.assertEqual((done.stdout, done.stderr), ("", onnxio("--help").stdout))

    def test_a_mistake_is_one_line_on_standard_error(self):
        for args, part in [
            (["inspekt", "m"], "did you mean 'inspect'?"),
            (["--json", "inspect", "m"], "no option '--json' before the command"),
            (["inspect"], "IN is required (see 'onnxio inspect --help')"),
            (["inspect", "m", "extra"], "extra"),
            (["inspect", "m", "inspect"], "inspect"),
            (["inspect", "m", "--jsn"], "--jsn"),
            (["inspect", "m", "--from", "xml"], "--from takes one of protobuf, "),
            (["inspect", "no\x1b[2J\nfile"], r"no\x1b[2J\x0afile: cannot open"),
            (["-q", "inspect", "-"], "empty"),
        ]:
            with self.subTest(args):
                done = onnxio(*args, status=2)
                self.assertRegex(done.stderr, rf"\Aonnxio: error: .*{re.escape(part)}.*\n\Z")
                self.assertEqual(done.stdout, "")

    def test_dash_is_standard_input(self):
        piped = subprocess.check_output([support.command(), "inspect", "-"], input=self.model.read_bytes())
        self.assertEqual(piped.decode(), onnxio("inspect", self.model).stdout)

    def test_a_failed_write_is_an_error(self):
        for args in [["--version"], ["inspect", self.model], ["convert", self.model, "-"]]:
            with self.subTest(args), open("/dev/full", "w") as full:
                done = subprocess.run([support.command(), *args], stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"cannot write", done.stderr)

    def messages_of_slow_read(self, on_terminal, *options):
        """A model comes down a pipe, with a pause after more than the pipe holds."""
        reader, writer = pty.openpty() if on_terminal else os.pipe()
        line = [support.command(), "inspect", "-", *options]
        with subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=writer
        ) as process:
            os.close(writer)
            process.stdin.write(b"\x32\x80\x80\x40" + b" " * 2**20)  # a doc_string
            time.sleep(0.4)
            process.communicate(self.model.read_bytes())
        self.assertEqual(process.returncode, 0)
        text = b""
        with open(reader, "rb", buffering=0) as messages, contextlib.suppress(OSError):
            while piece := messages.read(4096):
                text += piece
        return text

    def test_progress_shows_only_on_a_terminal_and_is_erased(self):
        self.assertRegex(self.messages_of_slow_read(True), rb"Reading [\d.]+ \w+\r +\r\Z")
        self.assertEqual(self.messages_of_slow_read(True, "-q"), b"")
        self.assertEqual(self.messages_of_slow_read(False), b"")
