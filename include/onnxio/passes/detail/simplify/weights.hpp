#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/io/detail/derived_tensor.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"

// How the passes make new weights. A blank is a weight that has a type and dims but was never computed.
namespace onnxio::detail::simplifying {

inline constexpr std::string_view blank_key = "onnxio.not_computed";

/// Of an array whose dims `count_of` accepts, with or without its data.
inline std::uint64_t size_in_bytes(const Array& array) noexcept {
    return eval::count_of(array.dims).value_or(0) * array.width();
}

inline bool is_blank(const Array& array) noexcept {
    return array.data.empty() && size_in_bytes(array) != 0;
}

/// Whether the session has no use for the values of a new constant. Those of int64 may be sizes.
inline bool may_stay_blank(const Session& session, const Array& array) noexcept {
    constexpr std::uint64_t smallest_weight = 64 * 1024;
    return session.aim == Aim::counting && array.type != TensorProto::INT64 &&
           size_in_bytes(array) >= smallest_weight;
}

/// A constant that is readable or blank.
inline std::optional<Array> array_or_blank(Session& session, const Value* value) {
    const TensorProto* tensor =
        value != nullptr && session.aim == Aim::counting ? value->constant() : nullptr;
    if (tensor != nullptr && !tensor->external_data.empty() && tensor->external_data[0].key == blank_key &&
        eval::count_of(tensor->dims) && bit_width(tensor->data_type) >= 8) {
        return Array{tensor->data_type, tensor->dims};
    }
    return session.array_of(value);
}

/// A file holds integers outside `raw_data` in as few bytes as each needs, seven bits to the byte.
template <class Integer>
std::uint64_t varint_bytes(const std::vector<Integer>& list) noexcept {
    std::uint64_t bytes = 0;
    for (const Integer entry : list) {
        bytes += (static_cast<std::uint64_t>(std::bit_width(static_cast<std::uint64_t>(entry) | 1U)) + 6) / 7;
    }
    return bytes;
}

/// What the file saves if a readable constant loses its one reader.
inline std::uint64_t bytes_freed_with(Session& session, const Value* value) {
    const bool goes = value != nullptr && value->has_one_reader();
    const std::optional<Array> array = goes ? array_or_blank(session, value) : std::nullopt;
    if (!array) {
        return 0;
    }
    const TensorProto& tensor = *value->constant();
    const std::uint64_t listed =
        varint_bytes(tensor.int32_data) + varint_bytes(tensor.int64_data) + varint_bytes(tensor.uint64_data);
    const bool is_listed = listed != 0 && session.aim == Aim::saving;
    return is_listed ? (std::min)(listed, size_in_bytes(*array)) : size_in_bytes(*array);
}

inline std::uint64_t bytes_freed_by(Session& session, const Node& node) {
    std::uint64_t bytes = 0;
    for (const Value* input : node.inputs()) {
        bytes += bytes_freed_with(session, input);
    }
    return bytes;
}

/// The tensor of an array that was computed from `sources`. It is external if they are, and a large one
/// leaves memory, as they do.
inline TensorProto derived_from(const std::vector<Value*>& sources, const Array& array) {
    if (is_blank(array)) {
        TensorProto blank{.dims = array.dims, .data_type = array.type};
        blank.data_location = TensorProto::EXTERNAL;
        blank.external_data = {{.key = blank_key}};
        return blank;
    }
    std::vector<const TensorProto*> tensors;
    tensors.reserve(sources.size());
    for (const Value* source : sources) {
        tensors.push_back(source != nullptr ? source->constant() : nullptr);
    }
    return derive_tensor(eval::to_tensor(array), tensors);
}

}  // namespace onnxio::detail::simplifying
