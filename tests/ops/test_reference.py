"""The hand-kept signatures say what the schemas of the reference say."""

import unittest

from onnx import defs

from schemas import by_key, described, our_signatures, schema_attributes, schema_parameters

TAKE_6_BITS = [
    "Cast",
    "QuantizeLinear",
    "DequantizeLinear",
    "Optional",
    "OptionalGetElement",
    "OptionalHasElement",
]
# These come from the source of ONNX 1.23, which the reference here predates.
NOT_COMPARED = {("", "Attention", 25)} | {
    ("", name, 28) for name in ["Celu", "ReduceLogSum", "ReduceLogSumExp", "SwiGLU"] + TAKE_6_BITS
}


def from_reference(schema):
    def flags(formal):
        is_variadic = formal.option.name == "Variadic"
        is_optional = formal.min_arity == 0 if is_variadic else formal.option.name == "Optional"
        return is_optional, is_variadic, is_variadic and not formal.is_homogeneous

    parameters = schema_parameters(schema, lambda formal: formal.type_str, flags)
    return described(parameters, schema_attributes(schema), schema.deprecated)


class Signatures(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.official, _, cls.words = our_signatures()
        cls.reference = by_key(defs.get_all_schemas_with_history())

    def test_they_equal_the_reference(self):
        self.assertEqual(set(self.official), set(self.reference) | NOT_COMPARED)
        for key, schema in self.reference.items():
            with self.subTest(key):
                self.assertEqual(self.official[key], from_reference(schema))

    def test_the_6_bit_floats_come_with_opset_28(self):
        taking = {key for key, signature in self.official.items() if "float6e3m2" in str(signature)}
        self.assertEqual(taking, {("", name, 28) for name in TAKE_6_BITS})

    def test_the_reference_mentions_each_word(self):
        self.assertGreater(len(self.words), 100)
        for (key, name), words in self.words.items():
            if key in self.reference:
                schema = self.reference[key]
                text = f"{schema.attributes[name].description} {schema.doc}"
                self.assertEqual([word for word in words if word not in text], [], (key, name))
