#pragma once

#include <variant>

#include "onnxio/schema/data.hpp"

namespace onnxio::runtime {

/// Anything that a model takes or gives. A map's values are a sequence of scalar tensors.
using Value = std::variant<TensorProto, SequenceProto, MapProto, OptionalProto>;

/// The `name` of whichever message it is.
inline const String& name_of(const Value& value) {
    return std::visit([](const auto& message) -> const String& { return message.name; }, value);
}

inline void set_name(Value& value, const String& name) {
    std::visit([&](auto& message) { message.name = name; }, value);
}

}  // namespace onnxio::runtime
