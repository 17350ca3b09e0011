import unittest

from onnx import onnx_data_pb2, onnx_ml_pb2

import descriptors
import support


class Tables(unittest.TestCase):
    def test_they_equal_the_reference_descriptors(self):
        files = [onnx_ml_pb2.DESCRIPTOR, onnx_data_pb2.DESCRIPTOR]
        wanted = descriptors.descriptor_lines(m for f in files for m in f.message_types_by_name.values())
        for enum in onnx_ml_pb2.DESCRIPTOR.enum_types_by_name.values():
            wanted |= descriptors.enum_lines(enum)
        # The reference is ONNX 1.22, and these came with 1.23.
        wanted |= {
            "enum onnx.TensorProto.DataType FLOAT6E2M3 27",
            "enum onnx.TensorProto.DataType FLOAT6E3M2 28",
        }
        dump = support.run(support.program("dump_tables")).stdout
        self.assertEqual(descriptors.dumped_lines(dump), wanted)
