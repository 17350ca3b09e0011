#pragma once

#include "onnxio/core/detail/equal_fields.hpp"

namespace onnxio {

/// Exact equality: presence counts, unknown fields count, and floats compare by their bits.
template <Message T>
bool operator==(const T& a, const T& b) {
    return detail::equal_messages(a, b);
}

template <Message T>
bool operator==(const Box<T>& a, const Box<T>& b) {
    return a.has_value() == b.has_value() && detail::equal_messages(*a, *b);
}

/// An absent message equals none, not even an empty one.
template <Message T>
bool operator==(const Box<T>& a, const T& b) {
    return a.has_value() && detail::equal_messages(*a, b);
}

}  // namespace onnxio
