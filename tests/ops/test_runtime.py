"""The signatures of ONNX Runtime's own operators say what its schemas say."""

import unittest

from onnxruntime.capi._pybind_state import get_all_operator_schema

from schemas import by_key, described, our_signatures, schema_attributes, schema_parameters


def from_runtime(schema):
    def flags(formal):
        is_variadic = formal.option.name == "Variadic"
        return formal.option.name == "Optional", is_variadic, is_variadic and not formal.isHomogeneous

    parameters = schema_parameters(schema, lambda formal: formal.typeStr, flags)
    return described(parameters, schema_attributes(schema), schema.deprecated)


class Signatures(unittest.TestCase):
    def test_the_unofficial_ones_cover_onnx_runtime(self):
        """Ours are those of 1.26, so an older runtime may lack attributes, types and the last parameters."""
        _, unofficial, _ = our_signatures()
        runtime = by_key(get_all_operator_schema())
        self.assertGreater(len(unofficial), 50)
        for key, ours in unofficial.items():
            with self.subTest(key):
                theirs = from_runtime(runtime[key])
                self.assertLessEqual(theirs["attributes"].items(), ours["attributes"].items())
                own = {line[:2]: line for line in ours["parameters"]}
                for role, name, flags, _, types in theirs["parameters"]:
                    self.assertEqual(own[role, name][2], flags, name)
                    self.assertLessEqual(set(types), set(own[role, name][4]), name)
