#pragma once

#include <cstddef>
#include <optional>

#include "onnxio/schema/tensor.hpp"

namespace onnxio::detail {

/// Tells a `NodeView` the constant inputs of a node that is not kept in a `GraphProto`.
class KnownInputs {
public:
    virtual std::optional<TensorProto> known_input(std::size_t index) const = 0;

protected:
    ~KnownInputs() = default;
};

}  // namespace onnxio::detail
