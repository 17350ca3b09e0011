#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/tensor/detail/number.hpp"

// How numbers, strings and payloads differ. Each `_change` is empty where they do not.
namespace onnxio::detail {

struct Tolerance {
    double absolute = 0;
    double relative = 0;

    /// NaN is close to NaN, and an infinity only to itself.
    bool allows(double a, double b) const noexcept {
        if (!is_finite(a) || !is_finite(b)) {
            return is_nan(a) || is_nan(b) ? is_nan(a) == is_nan(b) : a == b;
        }
        return a == b || std::abs(a - b) <= absolute + relative * (std::max)(std::abs(a), std::abs(b));
    }
};

template <class Value>
bool same_value(const Value& a, const Value& b, const Tolerance& tolerance) noexcept {
    if constexpr (std::floating_point<Value>) {
        return tolerance.allows(static_cast<double>(a), static_cast<double>(b));
    } else {
        return a == b;
    }
}

template <class Value>
std::string value_text(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return enum_name(value).empty() ? concat(value) : std::string(enum_name(value));
    } else if constexpr (Scalar<Value>) {
        return number_text(value);
    } else {
        return quote(value.view());
    }
}

template <class Value>
std::string list_text(std::span<const Value> values) {
    std::string text;
    for (const Value& value : values) {
        text += concat(text.empty() ? "" : ", ", value_text(value));
    }
    return concat('[', text, ']');
}

inline std::string change_text(std::string_view before, std::string_view after) {
    return concat(before, " -> ", after);
}

inline std::string count_text(std::uint64_t differing, std::uint64_t all, std::size_t first,
                              std::string_view change) {
    return concat(differing, " of ", counted(all, "value"), differing == 1 ? " differs" : " differ", "; at ",
                  first, ", ", change);
}

/// Short lists are shown whole.
template <class Value>
std::string list_change(std::span<const Value> a, std::span<const Value> b, const Tolerance& tolerance) {
    constexpr std::size_t few = 8;
    std::size_t differing = 0;
    std::size_t first = 0;
    for (std::size_t i = (std::min)(a.size(), b.size()); i-- > 0;) {
        if (!same_value(a[i], b[i], tolerance)) {
            ++differing;
            first = i;
        }
    }
    if (differing == 0 && a.size() == b.size()) {
        return {};
    }
    if (a.size() <= few && b.size() <= few) {
        return change_text(list_text(a), list_text(b));
    }
    if (a.size() != b.size()) {
        return change_text(counted(a.size(), "value"), counted(b.size(), "value"));
    }
    return count_text(differing, a.size(), first, change_text(value_text(a[first]), value_text(b[first])));
}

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

}  // namespace onnxio::detail
