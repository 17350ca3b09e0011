#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "onnxio/tensor/detail/payload.hpp"

namespace onnxio {

/// Whether the tensor's values are in memory and fit its type and dims.
inline Result<void> try_check_payload(const TensorProto& tensor) {
    const Result<detail::Payload> payload = detail::checked_payload(tensor);
    return payload ? Result<void>() : payload.error();
}

inline void check_payload(const TensorProto& tensor) {
    try_check_payload(tensor).value();
}

/// The payload as `raw_data` would hold it: shared when it does, else converted from the typed list.
inline Result<Bytes> try_raw_bytes(const TensorProto& tensor) {
    const Result<detail::Payload> payload = detail::checked_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    if (payload->is_raw) {
        return tensor.raw_data;
    }
    if (payload->type == TensorProto::STRING) {
        return detail::tensor_error(tensor.name, "strings have no raw form", ErrorKind::invalid_argument);
    }
    const std::size_t width = detail::entry_width(payload->type);
    const auto entries = static_cast<std::size_t>(payload->stored);
    std::string raw(static_cast<std::size_t>(detail::raw_size(payload->type, payload->elements)), '\0');
    if (width == payload->stride) {
        detail::copy_little(raw.data(), payload->data, entries, width);
    } else if (detail::straddles_bytes(payload->type)) {
        for (std::size_t i = 0; i < entries; ++i) {
            detail::write_element(raw.data(), i, bit_width(payload->type), payload->element(i));
        }
    } else {
        for (std::size_t i = 0; i < entries; ++i) {
            detail::store_low_bytes(&raw[i * width], payload->entry(i), width);
        }
    }
    return Bytes::adopt(std::move(raw));
}

inline Bytes raw_bytes(const TensorProto& tensor) {
    return try_raw_bytes(tensor).value();
}

}  // namespace onnxio
