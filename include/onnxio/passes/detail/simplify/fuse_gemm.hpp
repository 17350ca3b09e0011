#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/layers.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"

// The passes that let `Gemm` take over what stands around a product of matrices.
namespace onnxio::detail::simplifying {

/// Whether adding along this axis is sure not to stretch the product. A known size above 1 cannot be.
inline bool fits_within(const Dim& addend, const Dim& product) noexcept {
    return addend == 1 || product.number() > 1 || addend == product;
}

inline bool can_become_gemm(const Node* matmul, const Value& addend) {
    if (matmul == nullptr || !matmul->is("MatMul") || !is_simple(*matmul, 2) || matmul->input(1) == nullptr) {
        return false;
    }
    const Shape& a = matmul->input(0)->shape();
    const Shape& b = matmul->input(1)->shape();
    const Shape& c = addend.shape();
    if (a.rank() != 2 || b.rank() != 2 || !c.has_rank() || c.size() > 2) {
        return false;
    }
    return is_fusable(addend.element_type()) && (c.size() < 1 || fits_within(c[-1], b[1])) &&
           (c.size() < 2 || fits_within(c[0], a[0]));
}

inline Rewritten fuse_gemm(Session& /*session*/, Node& node) {
    for (std::size_t side = 0; side < 2 && is_broadcasting(node, "Add"); ++side) {
        Node* matmul = sole_producer(node, side);
        Value* addend = node.input(1 - side);
        if (can_become_gemm(matmul, *addend)) {
            NodeProto gemm = matmul->proto();
            gemm.op_type = "Gemm";
            gemm.attribute.clear();
            Patch patch(node);
            Node& fused = patch.add_node(std::move(gemm), {matmul->input(0), matmul->input(1), addend});
            return patch.replace(*node.output(), *fused.output()).remove(*matmul);
        }
    }
    return std::nullopt;
}

/// The `Transpose` of a matrix that makes an input for this node alone, or null.
inline Node* matrix_transpose(const Node& node, std::size_t index) {
    Node* transpose = sole_producer(node, index);
    const bool swaps =
        is_transpose(transpose) && transposed_rank(*transpose) == 2U && order_of(*transpose, 2) == Dims{1, 0};
    return swaps ? transpose : nullptr;
}

/// `Gemm` transposes either factor itself. It can do without an addend from opset 11 on.
inline Rewritten fuse_gemm_transpose(Session& /*session*/, Node& node) {
    const std::size_t side = matrix_transpose(node, 0) != nullptr ? 0 : 1;
    Node* transpose = matrix_transpose(node, side);
    if (transpose == nullptr || !is_simple(node, 3) || node.input(1) == nullptr) {
        return std::nullopt;
    }
    // Runtimes know a quantized product by its `MatMul`.
    const Node* source = transpose->input(0)->producer();
    if (node.is("MatMul") && (node.opset() < 11 || node.input(1 - side)->shape().rank() != 2 ||
                              !is_fusable(node.output()->element_type()) ||
                              (source != nullptr && source->is("DequantizeLinear")))) {
        return std::nullopt;
    }
    const String flag = side == 0 ? "transA" : "transB";
    const std::optional<std::int64_t> was_set = node.is("Gemm") ? integer_of(node, flag) : 0;
    if (!was_set) {
        return std::nullopt;
    }
    NodeProto gemm = node.proto();
    gemm.op_type = "Gemm";
    set_attribute(gemm, make_attribute(flag, *was_set == 0 ? 1 : 0));
    std::vector<Value*> inputs = node.inputs();
    inputs[side] = transpose->input(0);
    Patch patch(node);
    patch.replace_node(node, std::move(gemm), std::move(inputs));
    return patch.remove(*transpose);
}

/// Between two `Reshape`s, a `MatMul` and its bias may as well work on a matrix, which makes them a `Gemm`.
inline Rewritten fuse_gemm_reshapes(Session& session, Node& last) {
    Node* adder = is_simple(last, 2) ? sole_producer(last, 0) : nullptr;
    const std::optional<Layer> layer =
        adder != nullptr && adder->is("Add") ? layer_at(session, adder) : std::nullopt;
    Node* first = layer && layer->node->is("MatMul") ? sole_producer(*layer->node, 0) : nullptr;
    if (first == nullptr || !first->is("Reshape") || !is_simple(*first, 2) ||
        layer->bias->shape().size() > 2) {
        return std::nullopt;
    }
    // A zero in the last target would copy a size of the product, which has other axes now.
    const Dims target = list_of(last, "shape").value_or(Dims{0});
    const std::int64_t depth = layer->weights.dims[0];
    if (std::find(target.begin(), target.end(), 0) != target.end() || first->output()->shape()[-1] != depth) {
        return std::nullopt;
    }
    Patch patch(last);
    Value& rows = patch.add("Reshape", {first->input(0), &add_list(patch, {-1, depth})});
    Value& product = patch.add("Gemm", {&rows, layer->node->input(1), layer->bias});
    patch.replace_node(last, last.proto(), {&product, last.input(1)});
    return patch.remove(*adder).remove(*layer->node).remove(*first);
}

}  // namespace onnxio::detail::simplifying
