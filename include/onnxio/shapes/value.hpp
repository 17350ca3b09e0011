#pragma once

#include <variant>
#include <vector>

#include "onnxio/shapes/type.hpp"

namespace onnxio::shapes {

/// What is known of a value: its type and, for a small tensor, its elements.
struct Value {
    Type type{};
    /// All of them in row-major order, or none. Integers and booleans are a `Dim`, and floats a `double`;
    /// `Dim()` is an unknown element of either kind.
    std::vector<std::variant<Dim, double>> elements{};
};

}  // namespace onnxio::shapes
