#pragma once

#include <variant>

#include "onnxio/runtime/value.hpp"
#include "onnxio/schema/type.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail::ort {

// The type of a value, as far as it shows: a container goes by its first element, whose shape it omits.

inline TypeProto shown_type(const MapProto& map);

inline TypeProto shown_type(const TensorProto& tensor) {
    return type_of(tensor);
}

inline TypeProto shown_type(const SequenceProto& sequence) {
    TypeProto type;
    Box<TypeProto>& element = type.edit_sequence_type().elem_type;
    if (!sequence.tensor_values.empty()) {
        element.edit().edit_tensor_type().elem_type = sequence.tensor_values.front().data_type;
    } else if (!sequence.map_values.empty()) {
        element = shown_type(sequence.map_values.front());
    }
    return type;
}

inline TypeProto shown_type(const MapProto& map) {
    const TypeProto values = shown_type(*map.values);
    return {.value = TypeProto::Map{map.key_type, values.sequence_type().elem_type}};
}

inline TypeProto shown_type(const OptionalProto& optional) {
    TypeProto type;
    Box<TypeProto>& element = type.edit_optional_type().elem_type;
    if (optional.tensor_value.has_value()) {
        element = shown_type(*optional.tensor_value);
    } else if (optional.sequence_value.has_value()) {
        element = shown_type(*optional.sequence_value);
    } else if (optional.map_value.has_value()) {
        element = shown_type(*optional.map_value);
    }
    return type;
}

inline TypeProto shown_type(const runtime::Value& value) {
    return std::visit([](const auto& message) { return shown_type(message); }, value);
}

}  // namespace onnxio::detail::ort
