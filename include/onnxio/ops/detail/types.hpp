#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/ops/detail/containers.hpp"
#include "onnxio/ops/types.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio::ops {

ONNXIO_API ValueType value_type(const TypeProto& type) noexcept {
    using detail::signatures::wrapped;
    if (type.has_tensor_type()) {
        return {type.tensor_type().elem_type};
    }
    if (type.has_sparse_tensor_type()) {
        return {type.sparse_tensor_type().elem_type, Container::sparse_tensor};
    }
    if (type.has_sequence_type()) {
        return wrapped(Container::sequence, value_type(*type.sequence_type().elem_type));
    }
    if (type.has_optional_type()) {
        return wrapped(Container::optional, value_type(*type.optional_type().elem_type));
    }
    const TensorProto::DataType key = type.map_type().key_type;
    if (key != TensorProto::INT64 && key != TensorProto::STRING) {
        return {};
    }
    return wrapped(key == TensorProto::INT64 ? Container::int64_map : Container::string_map,
                   value_type(*type.map_type().value_type));
}

ONNXIO_API std::string to_string(ValueType type) {
    const std::string_view opening = detail::signatures::openings[static_cast<std::size_t>(type.container)];
    std::string text = detail::concat(opening, type_name(type.element));
    for (const char letter : opening) {
        text += letter == '(' ? ")" : "";
    }
    return text;
}

ONNXIO_API std::vector<ValueType> TypeSet::members() const {
    std::vector<ValueType> types;
    for (std::size_t container = 0; container < container_count; ++container) {
        for (std::uint64_t rest = masks_[container]; rest != 0; rest &= rest - 1) {
            types.push_back({static_cast<TensorProto::DataType>(std::countr_zero(rest)),
                             static_cast<Container>(container)});
        }
    }
    return types;
}

ONNXIO_API ValueType TypeSet::common() const noexcept {
    ValueType type;
    std::uint64_t first = 0;
    bool is_alone = true;
    for (std::size_t container = 0; container < container_count; ++container) {
        if (first == 0) {
            first = masks_[container];
            type.container = static_cast<Container>(container);
        } else if (masks_[container] != 0) {
            is_alone = false;
        }
    }
    if (is_alone && std::has_single_bit(first)) {
        type.element = static_cast<TensorProto::DataType>(std::countr_zero(first));
    }
    return type;
}

}  // namespace onnxio::ops
