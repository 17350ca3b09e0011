"""The command loads ONNX Runtime only to run a model, and keeps it from sending telemetry."""

import os
import shlex
import shutil
import unittest
from unittest import mock

import support

# Stands before the real library, and reports what concerns telemetry.
SPY = """
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#if __has_include(<onnxruntime_c_api.h>)
#include <onnxruntime_c_api.h>
#else
#include <core/session/onnxruntime_c_api.h>
#endif

static OrtApiBase base;
static OrtApi api;

static const OrtApi* get_api(uint32_t version) { return &api; }

static OrtStatus* disable(const OrtEnv* env) {
    fprintf(stderr, "disabled, with ORT_DISABLE_TELEMETRY=%s\\n", getenv("ORT_DISABLE_TELEMETRY"));
    return NULL;
}

const OrtApiBase* OrtGetApiBase(void) {
    const OrtApiBase* (*real)(void) = dlsym(dlopen(REAL, RTLD_NOW), "OrtGetApiBase");
    base = *real();
    api = *base.GetApi(ORT_API_VERSION);
    base.GetApi = get_api;
    api.DisableTelemetryEvents = disable;
    return &base;
}
"""


class Loading(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)
        self.model = support.debian_folder() / "node/test_add/model.onnx"
        self.enterContext(mock.patch.dict(os.environ))
        for name in ("LD_LIBRARY_PATH", "ONNXIO_RUNTIME_LIBRARY", "ORT_DISABLE_TELEMETRY"):
            os.environ.pop(name, None)

    def test_a_copy_finds_the_library_of_its_build(self):
        copy = shutil.copy(support.command(), self.folder)
        self.assertNotIn("onnxruntime", support.run("ldd", copy).stdout)
        self.assertIn("float[3,4,5]", support.run(copy, "run", self.model).stdout)

    def test_only_run_needs_the_library(self):
        for library, reason in [(self.folder / "missing.so", "missing.so"), ("libm.so.6", "OrtGetApiBase")]:
            os.environ["ONNXIO_RUNTIME_LIBRARY"] = str(library)
            support.run(support.command(), "check", self.model)
            done = support.run(support.command(), "run", self.model, status=2)
            self.assertRegex(done.stderr, f"cannot load ONNX Runtime.*{reason}.*ONNXIO_RUNTIME_LIBRARY")

    def test_telemetry_is_turned_off(self):
        include = os.environ.get("ONNXIO_RUNTIME_INCLUDE") or support.skip("ONNX Runtime has no prefix")
        real = support.environment("runtime") / "lib/libonnxruntime.so"
        spy = self.folder / "spy.so"
        flags = ["-shared", "-fPIC", "-Wl,--as-needed", f"-I{include}", f'-DREAL="{real}"', "-o", spy]
        support.run(*shlex.split(os.environ["CXX"]), *flags, "-x", "c", "-", stdin=SPY)
        os.environ["ONNXIO_RUNTIME_LIBRARY"] = str(spy)
        done = support.run(support.command(), "run", self.model)
        self.assertEqual(done.stderr, "disabled, with ORT_DISABLE_TELEMETRY=1\n")
