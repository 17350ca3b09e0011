"""Whatever is inferred of a corpus model must be what ONNX Runtime then produces."""

import unittest

import comparing
import numpy as np
import onnx
import onnxruntime

import support

onnxruntime.set_default_logger_severity(4)


def feeds_for(model, session):
    """Inputs of ones, and the sizes chosen for their symbols. Sizes differ, so that no two pass for equal."""
    sizes, feeds = {}, {}
    declared = {info.name: info.type.tensor_type for info in model.graph.input}
    for wanted in session.get_inputs():
        tensor = declared[wanted.name]
        shape = []
        for dim in tensor.shape.dim:
            if dim.dim_param not in ("", "?"):
                shape.append(sizes.setdefault(dim.dim_param, 2 + len(sizes)))
            else:
                shape.append(dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else 2)
        if not tensor.elem_type or np.prod(shape, dtype=float) > 1e6:
            return None, sizes
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        feeds[wanted.name] = np.full(shape, "a" if dtype.kind == "O" else 1, dtype)
    return feeds, sizes


def produced(model, names):
    """The values of these names in one run, and the sizes of the symbols; nothing where it does not run."""
    probe = onnx.ModelProto.FromString(model.SerializeToString())
    del probe.graph.output[:]
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(probe.SerializeToString(), options, ["CPUExecutionProvider"])
        feeds, sizes = feeds_for(model, session)
        return ({}, {}) if feeds is None else (dict(zip(names, session.run(names, feeds))), sizes)
    except Exception:  # many of these models are broken on purpose, or need other inputs
        return {}, {}


def runs_safely(model):
    """Whether the model ends on inputs of ones, and needs no file beside it."""
    text = model.SerializeToString()
    return b"\x04Loop" not in text and b"location" not in text


class Runtime(unittest.TestCase):
    def test_corpus(self):
        compared = 0
        for path, model in comparing.models(support.corpus_folder("binary")):
            if not runs_safely(model):
                continue
            model = comparing.bare(model)
            result, findings = comparing.infer(model)
            inferred = comparing.tensors(result)
            values, sizes = produced(model, list(inferred)) if inferred else ({}, {})
            with self.subTest(path.name):
                if values:
                    self.assertNotIn("error:", findings)
                for name, value in values.items():
                    element, dims = inferred[name]
                    if isinstance(value, np.ndarray):
                        dims = dims and [sizes.get(dim, dim) for dim in dims]
                        self.assertTrue(comparing.agree(dims, list(value.shape)), (name, dims, value.shape))
                        self.assertEqual(onnx.helper.tensor_dtype_to_np_dtype(element), value.dtype, name)
                        compared += 1
        print(f"compared {compared} values")
        self.assertGreater(compared, 5000)
