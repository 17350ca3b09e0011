"""Every numeric element type, beside the reference."""

import unittest

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

import support

NUMERIC = [code for code in range(1, 27) if code != TensorProto.STRING]
RANDOM = np.random.default_rng(0)


def samples(code):
    """Every value of a narrow type, and random ones of a wide type."""
    dtype = np.dtype(helper.tensor_dtype_to_np_dtype(code))
    name = TensorProto.DataType.Name(code)
    if dtype.itemsize > 2:
        numbers = RANDOM.uniform(0 if dtype.kind == "u" else -1e9, 1e9, 101)
        return (numbers + 1j * numbers[::-1] if dtype.kind == "c" else numbers).astype(dtype)
    bits = {"BOOL": 1, "INT2": 2, "UINT2": 2, "INT4": 4, "UINT4": 4, "FLOAT4E2M1": 4}.get(
        name, 8 * dtype.itemsize
    )
    codes = np.arange(2**bits + 1) % 2**bits  # an odd count leaves padding
    return codes.astype(f"u{dtype.itemsize}").view(dtype)


class ElementTypes(unittest.TestCase):
    def recode(self, tensor, code):
        path = support.temp_folder(self) / "in.pb"
        onnx.save_tensor(tensor, path)
        support.run(support.program("recode"), path, str(code), path.with_name("out.pb"))
        return numpy_helper.to_array(onnx.load_tensor(path.with_name("out.pb"))).astype(np.complex128)

    def test_raw_and_typed_storage_read_as_the_reference_reads_them(self):
        for code in NUMERIC:
            values = samples(code)
            for tensor in (
                numpy_helper.from_array(values),
                helper.make_tensor("", code, values.shape, values),
            ):
                with self.subTest(code=code, raw=tensor.HasField("raw_data")), np.errstate(invalid="ignore"):
                    wanted = numpy_helper.to_array(tensor).astype(np.complex128)
                    np.testing.assert_array_equal(self.recode(tensor, TensorProto.COMPLEX128), wanted)

    def test_values_are_stored_as_the_reference_stores_them(self):
        spread = (RANDOM.standard_normal(2000) * 2.0 ** RANDOM.integers(-30, 20, 2000)).astype(np.float32)
        for code in NUMERIC:
            with self.subTest(code=code), np.errstate(all="ignore"):
                values = samples(code).astype(np.complex128)
                values = values[np.isfinite(values)]
                if "FLOAT" in TensorProto.DataType.Name(code):
                    distinct = np.unique(values.real)
                    values = np.concatenate([distinct, distinct[1:] / 2 + distinct[:-1] / 2, spread])
                    values = np.abs(values) if code == TensorProto.FLOAT8E8M0 else values
                    values = values[np.abs(values) > 1e-37].astype(np.float32)
                elif code not in (TensorProto.COMPLEX64, TensorProto.COMPLEX128):
                    values = values.real.astype(np.int64)
                wanted = numpy_helper.to_array(helper.make_tensor("", code, values.shape, values))
                ours = self.recode(numpy_helper.from_array(values), code)
                np.testing.assert_array_equal(ours, wanted.astype(np.complex128))
