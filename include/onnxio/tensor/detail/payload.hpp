#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/tensor/element_count.hpp"
#include "onnxio/tensor/element_type.hpp"

// Where a tensor's values are stored, and whether they fit its dims.
namespace onnxio::detail {

/// The size of `count` elements in `raw_data`.
constexpr std::uint64_t raw_size(TensorProto::DataType type, std::uint64_t count) noexcept {
    return (count * bit_width(type) + 7) / 8;
}

/// The bytes of raw data that one entry of a typed list stands for: an element, half a complex number,
/// or one byte of packed elements.
constexpr std::size_t entry_width(TensorProto::DataType type) noexcept {
    return (bit_width(type) + 7) / 8 / (element_type(type).kind == ElementKind::complex ? 2 : 1);
}

/// Whether elements lie across the bytes of `raw_data`. A typed list then has one entry for each element,
/// which stands for no whole byte.
constexpr bool straddles_bytes(TensorProto::DataType type) noexcept {
    return bit_width(type) == 6;
}

/// The field that holds a tensor's values, beside what its dims ask for.
struct Payload {
    TensorProto::DataType type{};
    std::uint64_t elements = 0;
    std::string_view field{};
    std::uint64_t stored = 0;  ///< In bytes for `raw_data`, else in entries.
    std::uint64_t needed = 0;  ///< Likewise.
    const void* data = nullptr;
    std::size_t stride = 0;  ///< From one entry to the next.
    bool is_raw = false;

    /// The bits of one entry, of which the low `entry_width` bytes count.
    std::uint64_t entry(std::size_t index) const noexcept {
        const std::byte* at = static_cast<const std::byte*>(data) + index * stride;
        switch (stride) {
            case 1:
                return load<std::uint8_t>(at);
            case 2:
                return load<std::uint16_t>(at);
            case 4:
                return load<std::uint32_t>(at);
            default:
                return load<std::uint64_t>(at);
        }
    }

    /// The bits of one element of a type that is neither complex nor a string.
    std::uint64_t element(std::size_t index) const noexcept {
        const unsigned bits = bit_width(type);
        const std::uint64_t mask = max_of<std::uint64_t> >> (64 - bits);
        if (bits >= 8 || (straddles_bytes(type) && !is_raw)) {
            return entry(index) & mask;
        }
        const auto byte = static_cast<std::size_t>(std::uint64_t{index} * bits / 8);
        const std::size_t shift = index % 8 * bits % 8;
        const std::uint64_t spilled = shift + bits > 8 ? entry(byte + 1) << 8U : 0;
        return (entry(byte) | spilled) >> shift & mask;
    }

    template <class Entry>
    void point_at(std::string_view name, const std::vector<Entry>& list) noexcept {
        field = name;
        stored = list.size();
        data = list.data();
        stride = sizeof(Entry);
    }

private:
    template <class Bits>
    Bits load(const std::byte* at) const noexcept {
        return is_raw ? load_little<Bits>(at) : load_native<Bits>(at);
    }
};

/// Puts an element's bits into raw data that is zero there.
inline void write_element(char* raw, std::size_t index, unsigned width, std::uint64_t bits) noexcept {
    if (width >= 8) {
        store_low_bytes(raw + index * (width / 8), bits, width / 8);
        return;
    }
    char* byte = raw + static_cast<std::size_t>(std::uint64_t{index} * width / 8);
    for (bits <<= index % 8 * width % 8; bits != 0; bits >>= 8U, ++byte) {
        *byte = static_cast<char>(static_cast<unsigned char>(*byte) | bits);
    }
}

inline void point_at_typed_list(Payload& payload, const TensorProto& tensor) noexcept {
    switch (tensor.data_type) {
        case TensorProto::FLOAT:
        case TensorProto::COMPLEX64:
            return payload.point_at("float_data", tensor.float_data);
        case TensorProto::DOUBLE:
        case TensorProto::COMPLEX128:
            return payload.point_at("double_data", tensor.double_data);
        case TensorProto::INT64:
            return payload.point_at("int64_data", tensor.int64_data);
        case TensorProto::UINT32:
        case TensorProto::UINT64:
            return payload.point_at("uint64_data", tensor.uint64_data);
        case TensorProto::STRING:
            return payload.point_at("string_data", tensor.string_data);
        default:
            return payload.point_at("int32_data", tensor.int32_data);
    }
}

/// Finds the payload, which may be too short or too long. Fails on a bad type or bad dims.
inline Result<Payload> locate_payload(const TensorProto& tensor) {
    const TensorProto::DataType type = tensor.data_type;
    if (element_type(type).kind == ElementKind::undefined) {
        return tensor_error(tensor.name, concat("data_type ", type, " is not an element type"));
    }
    const Result<std::uint64_t> count = try_element_count(tensor.dims);
    if (!count) {
        return tensor_error(tensor.name, count.error().cause());
    }
    const std::uint64_t bytes = raw_size(type, *count);
    if (tensor.raw_data.has_value() && type != TensorProto::STRING) {
        const Bytes& raw = tensor.raw_data;
        return Payload{type, *count, "raw_data", raw.size(), bytes, raw.data(), entry_width(type), true};
    }
    Payload payload{.type = type, .elements = *count};
    point_at_typed_list(payload, tensor);
    payload.needed =
        type == TensorProto::STRING || straddles_bytes(type) ? *count : bytes / entry_width(type);
    return payload;
}

/// The payload, if it is in memory and fits the dims exactly.
inline Result<Payload> checked_payload(const TensorProto& tensor) {
    Result<Payload> payload = locate_payload(tensor);
    if (!payload || payload->stored == payload->needed) {
        return payload;
    }
    if (tensor.data_location == TensorProto::EXTERNAL && !payload->is_raw) {
        return tensor_error(tensor.name, "its data is in an external file that has not been loaded");
    }
    return tensor_error(tensor.name, concat(type_name(payload->type), dims_text(tensor.dims), " needs ",
                                            counted(payload->needed, payload->is_raw ? "byte" : "value"),
                                            " in ", payload->field, ", but it has ", payload->stored));
}

}  // namespace onnxio::detail
