#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/graph/detail/diff/values.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/tensor/detail/number.hpp"

// The body of `tensor_change`, which may have to read data files.
namespace onnxio::detail {

/// A tensor's payload, from its data file if it has not been loaded.
class TensorValues {
public:
    explicit TensorValues(const TensorProto& tensor) : payload_(locate(tensor)) {}

    const Result<Payload>& payload() const noexcept { return payload_; }

private:
    Result<Payload> locate(const TensorProto& tensor) {
        if (!is_deferred(tensor)) {
            return checked_payload(tensor);
        }
        const Result<Bytes> bytes = external_bytes(tensor);
        if (!bytes) {
            return bytes.error();
        }
        loaded_ = *bytes;
        return checked_payload(
            {.dims = tensor.dims, .data_type = tensor.data_type, .name = tensor.name, .raw_data = loaded_});
    }

    Bytes loaded_;
    Result<Payload> payload_;
};

inline std::string element_text(const Number& number, TensorProto::DataType type) {
    if (number.is_integer) {
        return number.is_negative ? concat(static_cast<std::int64_t>(number.integer))
                                  : concat(number.integer);
    }
    const auto part = [&](double value) {
        return entry_width(type) == sizeof(double) ? number_text(value)
                                                   : number_text(static_cast<float>(value));
    };
    return element_type(type).kind == ElementKind::complex
               ? concat('(', part(number.real), ", ", part(number.imaginary), ')')
               : part(number.real);
}

/// For complete numeric payloads of one type and size. Integers must be equal, whatever the tolerance.
inline std::string payload_change(const Payload& a, const Payload& b, const Tolerance& tolerance) {
    const auto bytes = [](const Payload& payload) {
        const auto size = static_cast<std::size_t>(payload.stored) * (payload.is_raw ? 1 : payload.stride);
        return std::string_view(static_cast<const char*>(payload.data), size);
    };
    if (a.is_raw == b.is_raw && bytes(a) == bytes(b)) {
        return {};
    }
    std::uint64_t differing = 0;
    std::size_t first = 0;
    double largest = 0;
    for (std::size_t i = 0; i < a.elements; ++i) {
        const Number x = read_number(a, i);
        const Number y = read_number(b, i);
        const bool same =
            x.is_integer ? x.integer == y.integer
                         : tolerance.allows(x.real, y.real) && tolerance.allows(x.imaginary, y.imaginary);
        if (!same) {
            first = differing++ == 0 ? i : first;
            largest = (std::max)({largest, std::abs(x.real - y.real), std::abs(x.imaginary - y.imaginary)});
        }
    }
    if (differing == 0) {
        return {};
    }
    const std::string text = count_text(differing, a.elements, first,
                                        change_text(element_text(read_number(a, first), a.type),
                                                    element_text(read_number(b, first), b.type)));
    return differing == 1
               ? text
               : concat(text, "; the largest gap is ", element_text({.real = largest}, TensorProto::DOUBLE));
}

ONNXIO_API TensorChange tensor_change(const TensorProto& a, const TensorProto& b, const Tolerance& tolerance,
                                      const Log& log) {
    using Basis = TensorChange::Basis;
    if (is_newer_type(a.data_type) && (is_external(a) || is_external(b))) {
        const Result<Bytes> first = external_bytes(a);
        const Result<Bytes> second = external_bytes(b);
        if (first && second) {
            return {Basis::external_bytes, *first == *second ? "" : "their bytes differ"};
        }
    }
    const TensorValues first_values(a);
    const TensorValues second_values(b);
    const Result<Payload>& first = first_values.payload();
    const Result<Payload>& second = second_values.payload();
    if (!first && !second) {
        if (is_deferred(a)) {
            log.warning(concat(first.error().cause(), "; only the references are compared"));
        }
        return {};
    }
    if (!first || !second) {
        return {Basis::values, concat("the ", first ? "second" : "first",
                                      " cannot be read: ", (first ? second : first).error().cause())};
    }
    if (first->type != second->type || first->elements != second->elements) {
        return {Basis::values};
    }
    if (first->type == TensorProto::STRING) {
        return {Basis::values, list_change<String>(a.string_data, b.string_data, tolerance)};
    }
    return {Basis::values, payload_change(*first, *second, tolerance)};
}

}  // namespace onnxio::detail
