#pragma once

#include <concepts>
#include <cstring>

namespace onnxio::detail {

template <class T>
struct Stored {
    T value{};
};

/// Floats are copied as bytes, because a copy through an x87 register quiets a signalling NaN.
template <std::floating_point T>
struct Stored<T> {
    T value;

    constexpr Stored() noexcept : value() {}
    Stored(const T& number) noexcept { std::memcpy(&value, &number, sizeof value); }
    Stored(const Stored& other) noexcept : Stored(other.value) {}
    Stored& operator=(const Stored& other) noexcept {
        std::memmove(&value, &other.value, sizeof value);
        return *this;
    }
};

}  // namespace onnxio::detail
