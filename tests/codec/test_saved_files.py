"""Each text format gives one result, however the file was saved and whatever the locale."""

import os
import shutil
import subprocess
import unittest

import support

# The numbers take every path: short cuts, exponents, subnormals, and digits that a locale would group.
MODEL = """
ir_version: 10
graph {
  node { output: "y" op_type: "Op" attribute { name: "alpha" f: 0.25 type: FLOAT } doc_string: "é 😀" }
  name: "größe"
  initializer { dims: 7 data_type: FLOAT name: "f"
                float_data: [0.1, -1234567.5, 1.5e-07, 1.4013e-45, 3.4028235e+38, -inf, nan] }
  initializer { dims: 2 data_type: DOUBLE name: "d" double_data: [0.30000000000000004, 2.5e-320] }
  initializer { dims: 1 data_type: INT64 name: "i" int64_data: 1234567 }
}
"""
FORMATS = {"textproto": ".txtpb", "json": ".json", "onnxtxt": ".onnxtxt"}


class SavedFiles(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.binary = self.convert("source.txtpb", MODEL.encode(), "protobuf")
        self.texts = {name: self.convert("source.onnx", self.binary, name) for name in FORMATS}

    def convert(self, name, contents, to):
        (self.folder / name).write_bytes(contents)
        support.run(support.command(), "convert", name, "out", "--to", to, "--no-sync", cwd=self.folder)
        return (self.folder / "out").read_bytes()

    def test_encodings_line_ends_and_upper_case_extensions(self):
        for name, extension in FORMATS.items():
            text = self.texts[name].decode().rstrip("\n")
            windows = text.replace("\n", "\r\n") + "\r\n"
            forms = {
                "no final newline": text.encode(),
                "CRLF": windows.encode(),
                "UTF-8 with a mark": windows.encode("utf-8-sig"),
                "UTF-16 from PowerShell": ("\ufeff" + windows).encode("utf-16-le"),
                "big-endian UTF-16 without a mark": text.encode("utf-16-be"),
            }
            for form, contents in forms.items():
                with self.subTest(f"{name}, {form}"):
                    self.assertEqual(self.convert("M" + extension.upper(), contents, "protobuf"), self.binary)

    def test_a_legacy_code_page_is_refused(self):
        texts = {".txtpb": 'doc_string: "é"', ".json": '{"doc_string": "é"}', ".onnxtxt": '"é" () => () {}'}
        for extension, text in texts.items():
            path = self.folder / f"m{extension}"
            path.write_bytes(text.encode("cp1252"))
            self.assertIn("UTF-8", support.run(support.command(), "convert", path, "-", status=2).stderr)

    def test_a_misspelt_field_is_placed_and_corrected(self):
        for name, place in (("textproto", "1:1"), ("json", "2:3"), ("onnxtxt", "2:4")):
            path = self.folder / f"m{FORMATS[name]}"
            text = self.texts[name].decode().replace("ir_version", "ir_verison").replace("\n", "\r\n")
            for encoding in ("utf-8-sig", "utf-16"):
                with self.subTest(f"{name}, {encoding}"):
                    path.write_bytes(text.encode(encoding))
                    error = support.run(support.command(), "convert", path, "-", status=2).stderr
                    self.assertRegex(
                        error, rf"{path.name}:{place}: .* mean 'ir_version'\? \(at '\"?ir_verison"
                    )

    def test_a_locale_with_a_decimal_comma(self):
        # Turkish also groups digits with points, and has an i whose capital is not I.
        self.check_locale("tr_TR", "ISO-8859-9", "1,5")

    def test_a_locale_whose_decimal_point_has_two_bytes(self):
        self.check_locale("ps_AF", "UTF-8", "1\u066b5")

    def check_locale(self, source, encoding, three_halves):
        if not shutil.which("localedef") or not os.path.exists(f"/usr/share/i18n/locales/{source}"):
            support.skip("making a locale needs localedef and the locales package")
        support.run("localedef", "-i", source, "-f", encoding, self.folder / "made")
        environment = {**os.environ, "LOCPATH": str(self.folder), "LC_ALL": "made"}

        def convert(contents, *formats):
            line = [support.program("convert_in_locale"), *formats]
            done = subprocess.run(line, input=contents, capture_output=True, env=environment)
            self.assertEqual((done.returncode, done.stderr), (0, three_halves.encode()))
            return done.stdout

        for name, text in self.texts.items():
            with self.subTest(name):
                self.assertEqual(convert(self.binary, "protobuf", name), text)
                self.assertEqual(convert(text, name, "protobuf"), self.binary)
        shouted = b"g () => () <float[2] f = {-INFINITY, 1.5E-99}> {}"
        self.assertIn(b"{-inf,0.0}", convert(shouted, "onnxtxt", "onnxtxt"))
