"""Models that the reference builds, for the scripts of this folder."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

SIZE = 400


def adder():
    """y = x + a + b + c, with b in a subgraph and c in an attribute. Returns the model and y for x = 0."""
    a, b, c = (np.arange(SIZE, dtype=np.float32) * scale for scale in (1, 2, 3))

    def value(name):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIZE])

    def branch(name):
        nodes = [helper.make_node("Identity", [f"{name}/b"], [name])]
        return helper.make_graph(nodes, name, [], [value(name)], [numpy_helper.from_array(b, f"{name}/b")])

    nodes = [
        helper.make_node("If", ["yes"], ["b"], then_branch=branch("then"), else_branch=branch("else")),
        helper.make_node("Constant", [], ["c"], value=numpy_helper.from_array(c)),
        helper.make_node("Sum", ["x", "a", "b", "c"], ["y"]),
    ]
    weights = [numpy_helper.from_array(a, "a"), numpy_helper.from_array(np.array(True), "yes")]
    graph = helper.make_graph(nodes, "adder", [value("x")], [value("y")], weights)
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)]), a + b + c
