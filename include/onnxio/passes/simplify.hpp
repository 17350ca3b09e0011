#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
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
    fold_partial_shapes,  ///< The fixed parts of a dynamic shape. It is not among the default passes.
    fold_constants,       ///< Shape and arithmetic operators whose inputs are all constant.
    fuse_conv,            ///< A constant `Add`, `Mul` or `BatchNormalization` joins the `Conv` before it.
    fuse_gemm,            ///< `MatMul` of matrices and `Add` become `Gemm`.
    merge_transposes,     ///< Adjacent ones, and those around a reduction.
    remove_unused_initializers,
};

ONNXIO_API std::string_view to_string(Pass pass) noexcept;

ONNXIO_API std::vector<Pass> all_passes();

ONNXIO_API std::vector<Pass> default_passes();

struct SimplifyOptions {
    std::vector<Pass> passes = default_passes();  ///< They run in the order of the enum.
    /// The bytes that new constants may add to the model in all, beyond those that they replace.
    /// Results as small as a shape do not count.
    std::uint64_t max_growth = std::uint64_t{1} << 20U;
    Log log{};                   ///< Warned when the model has to be left alone.
    ops::Catalogue catalogue{};  ///< Lets it follow types and shapes through your own operators.
};

struct SimplifyReport {
    std::size_t nodes_before = 0;  ///< Subgraphs included.
    std::size_t nodes_after = 0;
    std::map<Pass, std::size_t> rewrites{};  ///< Of the passes that made any.
};

/// Rewrites the graph and its subgraphs into fewer nodes that compute the same, until no pass applies.
/// The real inputs, the outputs and overridable initializers stay. It never fails: what it cannot prove,
/// in a valid model or a broken one, it leaves alone.
ONNXIO_API SimplifyReport simplify(ModelProto& model, const SimplifyOptions& options = {});

}  // namespace onnxio
