"""All four formats against the onnx package, on its own test models and on the corpus."""

import contextlib
import unittest
import warnings
from collections import Counter

import onnx
from google.protobuf import json_format, text_format
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper, parser, printer, serialization

import support
from library import Library

TEXT_FORMATS = {".json": "json", ".prototxt": "textproto"}
REFUSALS = (DecodeError, json_format.ParseError, text_format.ParseError, UnicodeDecodeError)


def parsed(path, format_name="protobuf"):
    """The model as the reference reads it, or None for a file that holds none."""
    with contextlib.suppress(*REFUSALS):
        model = onnx.load_model_from_string(path.read_bytes(), format_name)
        return model if model.HasField("graph") else None


def essence(message):
    """A message as plain values, less what onnxtxt does not spell: defaults, and how numbers are stored."""
    fields = {}
    for field, value in message.ListFields():
        items = list(value) if field.is_repeated else [value]
        if field.message_type:
            fields[field.name] = [essence(item) for item in items]
        elif field.is_repeated or field.containing_oneof or repr(value) != repr(type(value)()):
            fields[field.name] = repr(items)  # as text, NaN equals NaN and -0.0 differs from 0.0
    if isinstance(message, onnx.TensorProto) and not (message.string_data or message.external_data):
        # Data that fits neither the shape nor the type stays as it is stored.
        with contextlib.suppress(KeyError, TypeError, ValueError):
            elements = numpy_helper.to_array(message).tobytes()
            fields.pop(helper.tensor_dtype_to_field(message.data_type), None)
            fields["raw_data"] = elements
    return fields


def alike(first, second):
    return first == second or essence(first) == essence(second)


def reference_reading(text):
    """The model that the reference makes of onnxtxt, or None. It cannot read all that it prints."""
    with contextlib.suppress(parser.ParseError, DecodeError, ValueError, IndexError, RuntimeError):
        return parser.parse_model(text)


class Reference(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore")  # the reference calls onnxtxt experimental
        self.library = Library(self)
        self.counts = Counter()

    def compare_text(self, model, wire, name):
        """Each side reads the other's text back to the very bytes."""
        codec = serialization.registry.get(name)
        theirs, ours = codec.serialize_proto(model), self.library.convert(wire, target=name)
        self.assertTrue(self.library.convert(theirs, name) == wire, "we misread the reference's text")
        if ours == theirs:
            self.counts[f"same {name}"] += 1
            return
        self.assertTrue(self.library.convert(ours, name) == wire, "we misread our own text")
        read = codec.deserialize_proto(ours, onnx.ModelProto())
        self.assertTrue(read.SerializeToString() == wire, "the reference misreads our text")

    def compare_onnxtxt(self, model, wire):
        def our_reading(text):
            return onnx.ModelProto.FromString(self.library.convert(text, "onnxtxt"))

        ours = self.library.convert(wire, target="onnxtxt")
        self.assertTrue(alike(our_reading(ours), model), "our own text loses something")
        self.counts["our onnxtxt parsed"] += reference_reading(ours.decode()) is not None
        try:
            theirs = printer.to_text(model)
        except (UnicodeDecodeError, onnx.shape_inference.InferenceError):
            return
        read = reference_reading(theirs)
        if read is not None and alike(read, model):
            self.counts["their onnxtxt is whole"] += 1
            self.assertTrue(alike(our_reading(theirs.encode()), model), "we misread the reference's text")

    def compare_all(self, folder):
        for path in support.models_under(folder):
            model = parsed(path)
            if model is None:
                continue
            self.counts["models"] += 1
            wire = model.SerializeToString()
            with self.subTest(path, format="protobuf"):
                self.assertTrue(self.library.convert(path.read_bytes()) == wire, "the bytes differ")
            for name in TEXT_FORMATS.values():
                with self.subTest(path, format=name):
                    self.compare_text(model, wire, name)
            with self.subTest(path, format="onnxtxt"):
                self.compare_onnxtxt(model, wire)
        print(f"{folder}: {dict(self.counts)}")

    def test_standard_models(self):
        self.compare_all(support.standard_folder())
        self.assertGreater(self.counts["models"], 1900)

    def test_corpus(self):
        self.compare_all(support.corpus_folder("binary"))
        self.assertTrue(self.counts["models"])

    def test_text_files_of_the_corpus(self):
        for extension, name in TEXT_FORMATS.items():
            paths = support.models_under(support.corpus_folder("text"), extension)
            models = {path: model for path in paths if (model := parsed(path, name)) is not None}
            self.assertTrue(models)
            for path, model in models.items():
                with self.subTest(path):
                    self.assertEqual(self.library.convert(path.read_bytes(), name), model.SerializeToString())
