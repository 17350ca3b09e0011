"""The folders of include/onnxio/ are layers: each includes only those beneath it."""

import re
import unittest

from compiler import INCLUDE, reached

ROOT = INCLUDE / "onnxio"
LAYERS = ["core", "schema", "tensor", "codec", "io", "graph", "ops", "eval", "shapes", "ir", "passes"]
LEAVES = ["mobile", "tensorflow", "runtime", "compat"]  # they stand on the layers, never on each other
COMPAT_ENTRIES = ["compat.cpp", "convert.hpp"]
SCHEMA_BLIND = ("codec/detail/protobuf/", "codec/detail/json/", "codec/detail/textproto/")


NAMESPACE = re.compile(r"^namespace ([\w:]+) \{\n(.*?)^\}(?:  // namespace \1)?$", re.MULTILINE | re.DOTALL)
FORWARD_DECLARATION = re.compile(
    r"^(template <.*>\n)?(struct|class) \w+;$|^(inline namespace .*|\}.*|//.*)$", re.MULTILINE
)
BODY = re.compile(r"^ONNXIO_API [^;{]*\{$", re.MULTILINE)


def text_of(header):
    return (ROOT / header).read_text(encoding="utf-8")


def internal_code(text):
    """What a header has in namespace detail, beyond the names of classes that it only declares."""
    blocks = [
        NAMESPACE.match(text, start.start())
        for start in re.finditer(r"(?m)^namespace (onnxio::)?detail", text)
    ]
    return "".join(FORWARD_DECLARATION.sub("", block[2]).strip() for block in blocks)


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

    def test_internal_names_stand_under_detail(self):
        """But for the field tables, which stand beside their structs."""
        for header in self.headers:
            if "/" in header and "/detail/" not in header and "schema/" not in header:
                with self.subTest(header):
                    self.assertEqual(internal_code(text_of(header)), "")

    def test_public_types_stand_outside_detail(self):
        """A file under detail/ has nothing in a public namespace but bodies and forward declarations."""
        for header in self.headers:
            namespace = "detail"
            for line in text_of(header).splitlines() if "/detail/" in header else []:
                if opening := re.match(r"namespace (onnxio.*|detail.*) \{", line):
                    namespace = opening[1]
                elif line.startswith("}  // namespace detail"):
                    namespace = "onnxio"
                elif "detail" not in namespace and not re.fullmatch(r"(struct|class) \w+;", line):
                    self.assertNotRegex(line, r"^(struct|class|enum|using|concept|inline) ", header)

    def test_bodies_stand_apart_and_are_compiled_once(self):
        sources = [f"compiled/{path.name}" for path in ROOT.glob("compiled/*.cpp")]
        with_bodies = [header for header in self.headers if BODY.search(text_of(header))]
        self.assertIn("passes/detail/simplify/bodies.hpp", with_bodies)
        for header in with_bodies:
            with self.subTest(header):
                self.assertIn("/detail/", header)
                self.assertEqual(len([source for source in sources if header in reached(source)]), 1)
                public = [other for other in self.headers if "/" in other and "/detail/" not in other]
                self.assertEqual([other for other in public if header in reached(other)], [])

    def test_light_entry_headers_stay_light(self):
        self.assertEqual(folders(reached("schema.hpp")), {"core", "schema"})
        text_codecs = ("codec/detail/json/", "codec/detail/textproto/", "codec/detail/onnxtxt/")
        headers = reached("binary.hpp") - {
            "codec/detail/json/setting.hpp"
        }  # which only defines ONNXIO_HAS_JSON
        self.assertEqual([header for header in headers if header.startswith(text_codecs)], [])

    def test_the_compatibility_classes_bring_no_other_header_along(self):
        self.assertEqual(folders(reached("compat/onnx_root/onnx/onnx_pb.h")), {"compat"})

    def test_every_header_is_reached_from_an_entry_header(self):
        entries = {header for header in self.headers if "/" not in header}
        entries |= {f"compat/{name}" for name in COMPAT_ENTRIES}
        self.assertEqual(set(self.headers) - entries.union(*map(reached, entries)), set())
