"""The folders of include/onnxio/ are layers: each includes only those beneath it."""

import unittest

from compiler import INCLUDE, reached

ROOT = INCLUDE / "onnxio"
LAYERS = ["core", "schema", "tensor", "codec", "io", "graph", "ops", "eval", "shapes", "ir", "passes"]
LEAVES = ["mobile", "tensorflow", "runtime", "compat"]  # they stand on the layers, never on each other
SCHEMA_BLIND = ("codec/detail/protobuf/", "codec/detail/json/", "codec/detail/textproto/")


def folders(headers):
    return {header.split("/")[0] for header in headers if "/" in header}


class IncludeOrder(unittest.TestCase):
    def setUp(self):
        self.headers = [path.relative_to(ROOT).as_posix() for path in ROOT.rglob("*.hpp")]
        self.assertTrue(self.headers)

    def test_a_folder_includes_only_lower_ones(self):
        for header in self.headers:
            for folder in folders([header]):
                with self.subTest(header):
                    lower = LAYERS if folder in LEAVES else LAYERS[: LAYERS.index(folder)]
                    self.assertEqual(folders(reached(header)) - {folder, *lower}, set())

    def test_table_driven_codecs_know_nothing_of_onnx(self):
        for header in self.headers:
            if header.startswith(SCHEMA_BLIND):
                with self.subTest(header):
                    self.assertEqual(folders(reached(header)) - {"core", "codec"}, set())

    def test_light_entry_headers_stay_light(self):
        self.assertEqual(folders(reached("schema.hpp")), {"core", "schema"})
        text_codecs = ("codec/detail/json/", "codec/detail/textproto/", "codec/detail/onnxtxt/")
        headers = reached("binary.hpp") - {"codec/detail/json/setting.hpp"}  # which only defines ONNXIO_HAS_JSON
        self.assertEqual([header for header in headers if header.startswith(text_codecs)], [])

    def test_every_header_is_reached_from_an_entry_header(self):
        entries = {header for header in self.headers if "/" not in header}
        self.assertEqual(set(self.headers) - entries.union(*map(reached, entries)), set())
