#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensorflow/detail/nodes.hpp"
#include "onnxio/tensorflow/types.hpp"

namespace onnxio::detail {

/// The entries that stand for the elements of `type`, of which there may be too few or too many.
inline Payload tf_list_of(const tf::TensorProto& tensor, TensorProto::DataType type) noexcept {
    Payload list;
    if (!tensor.tensor_content.empty()) {  // Elements narrower than a byte take a whole one there.
        list = {.stored = tensor.tensor_content.size(), .data = tensor.tensor_content.data(), .stride = 1};
    } else if (type == TensorProto::FLOAT || type == TensorProto::COMPLEX64) {
        list.point_at({}, type == TensorProto::FLOAT ? tensor.float_val : tensor.scomplex_val);
    } else if (type == TensorProto::DOUBLE || type == TensorProto::COMPLEX128) {
        list.point_at({}, type == TensorProto::DOUBLE ? tensor.double_val : tensor.dcomplex_val);
    } else if (element_type(type).kind == ElementKind::real && bit_width(type) == 8) {
        list = {.stored = tensor.float8_val.size(), .data = tensor.float8_val.data(), .stride = 1};
    } else if (type == TensorProto::FLOAT4E2M1) {
        // A byte each, as for float8, or a number each, as for int4.
        list = {.stored = tensor.float8_val.size(), .data = tensor.float8_val.data(), .stride = 1};
        if (list.stored == 0) {
            list.point_at({}, tensor.int_val);
        }
    } else if (type == TensorProto::INT64) {
        list.point_at({}, tensor.int64_val);
    } else if (type == TensorProto::UINT32) {
        list.point_at({}, tensor.uint32_val);
    } else if (type == TensorProto::UINT64) {
        list.point_at({}, tensor.uint64_val);
    } else if (type == TensorProto::BOOL) {
        list.point_at({}, tensor.bool_val);
    } else {
        list.point_at({}, element_type(type).kind == ElementKind::real ? tensor.half_val : tensor.int_val);
    }
    return list;
}

/// `count` elements as `raw_data`. A short list repeats its last element, and an empty one means zeros.
inline Bytes expand_list(const Payload& list, TensorProto::DataType type, std::size_t count) {
    const unsigned parts = element_type(type).kind == ElementKind::complex ? 2 : 1;
    const unsigned width = bit_width(type) / parts;
    const std::uint64_t mask = max_of<std::uint64_t> >> (64 - width);
    const std::size_t stored = static_cast<std::size_t>(list.stored) / parts;
    std::string raw(static_cast<std::size_t>(raw_size(type, count)), '\0');
    for (std::size_t i = 0; stored != 0 && i < count * parts; ++i) {
        const std::size_t element = (std::min)(i / parts, stored - 1);
        write_element(raw.data(), i, width, list.entry(element * parts + i % parts) & mask);
    }
    return Bytes::adopt(std::move(raw));
}

/// Reads strings from `tensor_content`, which has all their lengths as varints, and then their bytes.
inline bool split_strings(std::string_view content, std::size_t count, std::vector<String>& strings) {
    std::vector<std::uint64_t> lengths;
    while (lengths.size() < count) {
        const wire::Varint length = wire::read_varint(content.data(), content.data() + content.size());
        if (length.next == nullptr) {
            return false;
        }
        lengths.push_back(length.value);
        content.remove_prefix(static_cast<std::size_t>(length.next - content.data()));
    }
    for (const std::uint64_t length : lengths) {
        if (length > (std::min)(content.size(), String::max_size())) {
            return false;
        }
        strings.emplace_back(content.substr(0, static_cast<std::size_t>(length)));
        content.remove_prefix(strings.back().size());
    }
    return content.empty();
}

/// Gives `target`, whose type and dims are set, its `count` values. On failure it returns the cause.
inline std::string copy_tf_values(const tf::TensorProto& source, TensorProto& target, std::uint64_t count,
                                  const Limits& limits) {
    const TensorProto::DataType type = target.data_type;
    const Bytes& content = source.tensor_content;
    const bool is_string = type == TensorProto::STRING;
    if (!content.empty() && !is_string) {
        const std::uint64_t needed = bit_width(type) < 8 ? count : raw_size(type, count);
        if (content.size() != needed) {
            return concat("it needs ", counted(needed, "byte"), " in tensor_content, but there are ",
                          content.size());
        }
        if (bit_width(type) >= 8) {
            target.raw_data = content;
            return {};
        }
    }
    const Payload list = tf_list_of(source, type);
    const std::uint64_t stored = list.stored * list.stride + source.string_val.size() * sizeof(String);
    const std::uint64_t needed = is_string ? count * sizeof(String) : raw_size(type, count);
    if (!Budget(limits, stored).take(needed) || count > max_of<std::size_t> / 32) {
        return concat("its values would expand to ", needed,
                      " bytes; if that is genuine, raise limits.base_bytes");
    }
    const auto elements = static_cast<std::size_t>(count);
    if (!is_string) {
        target.raw_data = expand_list(list, type, elements);
    } else if (content.empty()) {
        target.string_data = source.string_val;
        target.string_data.resize(elements,
                                  source.string_val.empty() ? String("") : source.string_val.back());
    } else if (!split_strings(content.view(), elements, target.string_data)) {
        return concat("tensor_content does not hold ", counted(count, "string"));
    }
    return {};
}

inline Result<TensorProto> convert_constant(const tf::TensorProto& source, const Limits& limits,
                                            const String& name = {}) {
    TensorProto target{.data_type = tf::onnx_type(source.dtype), .name = name};
    if (target.data_type == TensorProto::UNDEFINED) {
        return tensor_error(name, concat("ONNX has no element type like ", tf::type_name(source.dtype)),
                            ErrorKind::unsupported);
    }
    if (source.tensor_shape->unknown_rank) {
        return tensor_error(name, "its rank is unknown");
    }
    target.dims = *sizes_of(*source.tensor_shape);
    const Result<std::uint64_t> count = try_element_count(target.dims);
    const std::string fault = count ? copy_tf_values(source, target, *count, limits) : count.error().cause();
    if (!fault.empty()) {
        return tensor_error(name, fault);
    }
    return target;
}

inline Result<TensorProto> convert_constant(const tf::NodeDef& node, const Limits& limits) {
    const tf::AttrValue& value = tf::attribute(node, "value");
    if (!value.has_tensor()) {
        return Error(ErrorKind::invalid_argument, concat("node ", quote(node.name), " is not a constant"));
    }
    return convert_constant(value.tensor(), limits, node.name);
}

/// A constant's strings may be unpacked only for the call, so views of them would dangle.
template <class T>
concept OwnedElement = Element<T> && !std::same_as<T, std::string_view>;

}  // namespace onnxio::detail
