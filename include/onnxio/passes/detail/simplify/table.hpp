#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/passes/detail/simplify/fold.hpp"
#include "onnxio/passes/detail/simplify/fuse_activations.hpp"
#include "onnxio/passes/detail/simplify/fuse_gemm.hpp"
#include "onnxio/passes/detail/simplify/fuse_normalizations.hpp"
#include "onnxio/passes/detail/simplify/fuse_pads.hpp"
#include "onnxio/passes/detail/simplify/fuse_reciprocals.hpp"
#include "onnxio/passes/detail/simplify/fuse_scaling.hpp"
#include "onnxio/passes/detail/simplify/merge.hpp"
#include "onnxio/passes/detail/simplify/no_ops.hpp"
#include "onnxio/passes/detail/simplify/remove.hpp"
#include "onnxio/passes/detail/simplify/reshapes.hpp"
#include "onnxio/passes/detail/simplify/slices.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"

namespace onnxio::detail::simplifying {

enum class Reach : std::uint8_t { plain_nodes, all_nodes };
enum class Choice : std::uint8_t { by_default, on_request };

struct PassEntry {
    std::string_view name;
    std::string_view op_types;  ///< Those that it starts at, with spaces between; empty for all.
    Rewritten (*rule)(Session& session, Node& node);  ///< Null for a pass that starts at no node.
    Reach reach = Reach::plain_nodes;
    Choice choice = Choice::by_default;
};

/// Indexed by `Pass`.
inline constexpr PassEntry pass_entries[] = {
    {"lift_constants", "Constant", lift_constant},
    {"remove_identities", "Identity", remove_identity},
    {"remove_dropouts", "Dropout", remove_dropout},
    {"remove_dead_nodes", "", remove_dead_node, Reach::all_nodes},
    {"fold_shapes", "Shape Size", fold_shape},
    {"fold_partial_shapes", "Shape Size Gather Slice", fold_partial_shape},
    {"fold_constants", "", fold_constant},
    {"fuse_conv", "Add Mul BatchNormalization", fuse_conv},
    {"fuse_gemm", "Add", fuse_gemm},
    {"merge_transposes", "Transpose", merge_transposes},
    {"remove_unused_initializers", "", nullptr},
    {"choose_branches", "If", choose_branch, Reach::all_nodes},
    {"fold_inferred_values", "", fold_inferred_value},
    {"merge_equal_constants", "", merge_equal_constants, Reach::all_nodes},
    {"merge_equal_nodes", "", merge_equal_nodes, Reach::all_nodes},
    {"merge_equal_sizes", "", merge_equal_sizes},
    {"resolve_cast_like", "CastLike", resolve_cast_like},
    {"remove_no_ops", "", remove_no_op},
    {"remove_idle_inputs", "", remove_idle_input},
    {"fix_reshape_targets", "Reshape", fix_reshape_target},
    {"merge_reshapes", "Reshape Flatten Squeeze Unsqueeze Expand Gather Transpose", merge_reshapes},
    {"merge_selections", "Slice Gather Concat Reshape Squeeze Unsqueeze", merge_selections},
    {"fold_more_constants", "", fold_more_constants},
    {"fuse_scaling", "Add Sub Mul Div BatchNormalization", fuse_scaling},
    {"fuse_pads", "Conv AveragePool MaxPool LpPool", fuse_pad},
    {"fuse_gemm_transposes", "Gemm MatMul", fuse_gemm_transpose},
    {"fuse_gemm_reshapes", "Reshape", fuse_gemm_reshapes},
    {"fuse_reciprocals", "Mul", fuse_reciprocal},
    {"fuse_activations", "Mul Div Reciprocal Clip Min Max Log", fuse_activation, Reach::plain_nodes,
     Choice::on_request},
    {"fuse_normalizations", "Mul Div", fuse_normalization, Reach::plain_nodes, Choice::on_request},
};

}  // namespace onnxio::detail::simplifying
