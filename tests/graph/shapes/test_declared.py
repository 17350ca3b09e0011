"""From their inputs' types alone, the standard models get the output types that they declare."""

import contextlib
import unittest

import comparing
import onnx

import support
from library import Library


def outputs(model):
    """The element type and the dimensions of each output that is a tensor, with None for a symbol."""
    known = comparing.tensors(model)
    return {
        name: (element, dims and [dim if isinstance(dim, int) else None for dim in dims])
        for name, (element, dims) in known.items()
        if any(output.name == name for output in model.graph.output)
    }


class Declared(unittest.TestCase):
    def test_standard_models(self):
        library = Library(self)
        ours = theirs = 0
        for path, model in comparing.models(support.standard_folder()):
            declared, bare = outputs(model), comparing.bare(model)
            with self.subTest(path):
                inferred = outputs(onnx.ModelProto.FromString(library.infer_shapes(bare.SerializeToString())))
                for name in declared.keys() & inferred.keys():
                    self.assertEqual(inferred[name][0], declared[name][0], name)
                    self.assertTrue(comparing.agree(inferred[name][1], declared[name][1]), name)
                ours += bool(declared) and declared.items() <= inferred.items()
            with contextlib.suppress(onnx.shape_inference.InferenceError):
                inferred = outputs(onnx.shape_inference.infer_shapes(bare))
                theirs += bool(declared) and declared.items() <= inferred.items()
        print(f"complete on {ours} models, and the reference on {theirs}")
        self.assertGreaterEqual(ours, 1589)
