#pragma once

#include <cstddef>
#include <span>

#include "onnxio/core/detail/fields.hpp"

namespace onnxio::detail {

template <Message T>
bool equal_messages(const T& a, const T& b);

template <class Value>
bool equal_values(const Value& a, const Value& b) {
    if constexpr (Message<Value>) {
        return equal_messages(a, b);
    } else if constexpr (Scalar<Value>) {
        return bits_of(a) == bits_of(b);
    } else {
        return a == b;
    }
}

template <class Value>
bool equal_runs(std::span<const Value> a, std::span<const Value> b) {
    if (a.size() != b.size()) {
        return false;
    }
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!equal_values(a[i], b[i])) {
            return false;
        }
    }
    return true;
}

template <class Map>
bool equal_maps(const Map& a, const Map& b) {
    if (a.size() != b.size()) {
        return false;
    }
    auto other = b.begin();
    for (const auto& [key, value] : a) {
        if (key != other->first || !equal_values(value, other->second)) {
            return false;
        }
        ++other;
    }
    return true;
}

template <class F>
bool equal_fields(const typename F::Owner& a, const typename F::Owner& b) {
    if constexpr (F::is_map) {
        return equal_maps(F::member(a), F::member(b));
    } else {
        return equal_runs(F::values(a), F::values(b));
    }
}

template <Message T>
bool equal_messages(const T& a, const T& b) {
    const bool differ = any_field<T>([&]<class F>(F) { return !equal_fields<F>(a, b); });
    if constexpr (requires { a.unknown_fields; }) {
        return !differ && a.unknown_fields == b.unknown_fields;
    } else {
        return !differ;
    }
}

}  // namespace onnxio::detail
