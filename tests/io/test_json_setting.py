"""One program may mix files that can read JSON with files that cannot, in either link order."""

import os
import shlex
import unittest

import support

PART = """
#include <onnxio/onnxio.hpp>

bool NAME(bool through_registry) {
    using Entry = onnxio::StringStringEntryProto;
    const char* text = R"({"key": "k"})";
    const onnxio::Result<Entry> entry = through_registry
        ? onnxio::default_registry().get("json").try_deserialize<Entry>(text)
        : onnxio::try_load_from_string<Entry>(text, {.format = "json"});
    std::puts(entry ? entry->key.c_str() : entry.error().what());
    return entry.has_value();
}
"""
MAIN = """
bool with(bool);
bool without(bool);
int main() { return with(false) && with(true) && !without(false) && !without(true) ? 0 : 1; }
"""


class JsonSetting(unittest.TestCase):
    def test_both_link_orders(self):
        folder = support.temp_folder(self)
        compiler = [*shlex.split(os.environ.get("ONNXIO_CXX", "c++")), "-std=c++20"]
        (folder / "part.cpp").write_text(PART)
        (folder / "main.cpp").write_text(MAIN)
        # Without optimisation nothing is inlined, so the linker has every chance to pick the wrong function.
        for name, flags in (("with", []), ("without", ["-DONNXIO_HAS_JSON=0"])):
            flags += ["-O0", f"-DNAME={name}", f"-I{support.SOURCE / 'include'}"]
            support.run(*compiler, *flags, "-c", "part.cpp", "-o", f"{name}.o", cwd=folder)
        for objects in (["with.o", "without.o"], ["without.o", "with.o"]):
            support.run(*compiler, "main.cpp", *objects, "-pthread", "-o", "mixed", cwd=folder)
            lines = support.run(folder / "mixed").stdout.splitlines()
            self.assertEqual(lines[:2], ["k", "k"])
            self.assertIn("nlohmann", lines[2])
