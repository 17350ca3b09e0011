#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct Float16Options {
    /// Stores the weights as float16, each with a `Cast` after it, and leaves the computation in float.
    bool weights_only = false;
    /// The model's float inputs and outputs become float16 too.
    bool inputs_and_outputs = false;
    std::vector<std::string> keep_operators{};  ///< Such as "Softmax". Their nodes and weights stay float.
    std::vector<std::string> keep_nodes{};      ///< Likewise, by a node's name or that of one of its outputs.
    Log log{};
    Progress progress{};         ///< Counts the bytes of the weights that have been read.
    ops::Catalogue catalogue{};  ///< Says which of your own operators take float16.
};

/// A constant with values that float16 cannot hold.
struct OutOfRangeConstant {
    std::string name{};
    float largest = 0;            ///< Its largest finite magnitude.
    std::uint64_t vanishing = 0;  ///< How many of its values are not zero, and would round to it.
    bool is_converted = false;    ///< If not, it is float as before.
};

struct Float16Report {
    std::size_t converted_constants = 0;  ///< Initializers and `Constant` nodes.
    std::size_t converted_nodes = 0;
    std::size_t float_nodes = 0;  ///< Those that still compute in float.
    std::size_t added_casts = 0;
    std::vector<OutOfRangeConstant> out_of_range{};
};

/// Converts the weights and the computation of the graph and its subgraphs from float to float16, except
/// where that is known to lose too much. External weights stay external, and are read one at a time.
/// After an error the model is unchanged.
ONNXIO_API Result<Float16Report> try_convert_to_float16(ModelProto& model,
                                                        const Float16Options& options = {});

inline Float16Report convert_to_float16(ModelProto& model, const Float16Options& options = {}) {
    return try_convert_to_float16(model, options).value();
}

}  // namespace onnxio
