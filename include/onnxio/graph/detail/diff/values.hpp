#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/text.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/schema/graph.hpp"

// How numbers, strings and tensors differ. Each `_change` is empty where they do not.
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

struct TensorChange {
    /// What was compared. The fields that held it need no comparing of their own.
    enum class Basis { nothing, external_bytes, values };

    Basis basis = Basis::nothing;
    std::string text{};
};

/// How the values of two tensors differ, however each is stored.
ONNXIO_API TensorChange tensor_change(const TensorProto& a, const TensorProto& b, const Tolerance& tolerance,
                                      const Log& log);

}  // namespace onnxio::detail
