#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// The rewrites of `simplify`. Each also drops the constants that it leaves without a reader.
enum class Pass {
    lift_constants,       ///< `Constant` nodes become initializers.
    remove_identities,    ///< Except where a graph output needs a name of its own.
    remove_dropouts,      ///< Those that are not training, and whose mask is unused.
    remove_dead_nodes,    ///< Those that no output depends on.
    fold_shapes,          ///< `Shape` and `Size` of a fully fixed tensor.
    fold_partial_shapes,  ///< The fixed parts of a dynamic shape.
    fold_constants,       ///< Shape and arithmetic operators whose inputs are all constant.
    fuse_conv,            ///< A constant `Add`, `Mul` or `BatchNormalization` joins the `Conv` before it.
    fuse_gemm,            ///< `MatMul` of matrices and `Add` become `Gemm`.
    merge_transposes,     ///< Adjacent ones, and those around a reduction.
    remove_unused_initializers,
    choose_branches,       ///< An `If` whose condition is known becomes the branch that runs.
    fold_inferred_values,  ///< Whatever else follows from the sizes that are known.
    merge_equal_constants,
    merge_equal_nodes,     ///< Those with the same operator, attributes and inputs.
    merge_equal_sizes,     ///< Values that hold the same sizes, however they were computed.
    resolve_cast_like,     ///< `CastLike` becomes `Cast`.
    remove_no_ops,         ///< Nodes that give back an input, such as a product with one.
    remove_idle_inputs,    ///< Empty parts of a `Concat`, and broadcasts that the reader does anyway.
    fix_reshape_targets,   ///< A computed target becomes a constant with 0 and -1.
    merge_reshapes,        ///< Chains of `Reshape`, `Squeeze` and their kin.
    merge_selections,      ///< Chains of `Slice`, `Gather` or `Concat`.
    fold_more_constants,   ///< `MatMul`, `Pad`, `Resize`, `ScatterND` and others whose inputs are all
                           ///< constant.
    fuse_scaling,          ///< Constant arithmetic or a batch norm joins the weights of the layer before it.
    fuse_pads,             ///< A `Pad` joins the convolution or pool after it.
    fuse_gemm_transposes,  ///< A `Transpose` joins the product of matrices after it.
    fuse_gemm_reshapes,    ///< `MatMul` and `Add` between two reshapes become `Gemm`.
    fuse_reciprocals,      ///< A product with a reciprocal becomes a `Div`.
    fuse_activations,      ///< The formulas of `Gelu`, `HardSwish` and their kin. It is not a default pass.
    fuse_normalizations,   ///< Those of `LayerNormalization` and its kin. It is not a default pass.
};

ONNXIO_API std::string_view to_string(Pass pass) noexcept;

ONNXIO_API std::vector<Pass> all_passes();

ONNXIO_API std::vector<Pass> default_passes();

struct SimplifyOptions {
    std::vector<Pass> passes = default_passes();  ///< A node is offered to them in the order of the enum.
    /// The bytes that new constants may add to the model in all, beyond those that they replace.
    /// Results as small as a shape do not count.
    std::uint64_t max_growth = std::uint64_t{1} << 20U;
    Log log{};                   ///< Warned when the model has to be left alone, or does not come to rest.
    ops::Catalogue catalogue{};  ///< Lets it follow types and shapes through your own operators.
    /// Writes the sizes that follow from the inputs into the outputs and the `value_info` that the model has.
    /// Set it after `fix_dimension` or `fix_input_shape`.
    bool update_declarations = false;
};

struct SimplifyReport {
    std::size_t nodes_before = 0;  ///< Subgraphs included.
    std::size_t nodes_after = 0;
    std::map<Pass, std::size_t> rewrites{};  ///< Of the passes that made any.
    std::size_t operations_before = 0;       ///< The nodes other than `Constant`.
    std::size_t operations_after = 0;
    /// The nodes of the result that cannot run at the sizes of its inputs. Those of subgraphs are listed only
    /// with `Pass::choose_branches`.
    std::vector<Finding> failures{};
};

/// Rewrites the graph and its subgraphs into fewer nodes that compute the same, until no pass applies.
/// The real inputs, the outputs and overridable initializers stay. It never fails: what it cannot prove,
/// in a valid model or a broken one, it leaves alone.
ONNXIO_API SimplifyReport simplify(ModelProto& model, const SimplifyOptions& options = {});

}  // namespace onnxio
