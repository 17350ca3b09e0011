"""Print the sum of y for x = 0, for each model named. It runs in the environment that has ONNX Runtime."""

import sys

import numpy as np
import onnxruntime

# Folding an If whose branches have large initializers fails in version 1.24, whoever saved the model.
options = onnxruntime.SessionOptions()
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL

for path in sys.argv[1:]:
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    print(session.run(None, {"x": np.zeros(session.get_inputs()[0].shape, np.float32)})[0].sum(dtype=float))
