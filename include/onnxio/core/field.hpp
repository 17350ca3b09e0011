#pragma once

#include <concepts>
#include <type_traits>

#include "onnxio/core/detail/stored.hpp"

namespace onnxio {
namespace detail {
struct Access;
}

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// A number or enum that may be absent, and then reads as zero. It compares through its value.
template <Scalar T>
class Field {
public:
    using value_type = T;

    constexpr Field() noexcept = default;
    constexpr Field(const T& value) noexcept : stored_{value}, present_(true) {}

    /// An enum field also takes plain integers, listed or not.
    template <std::integral Integer>
        requires std::is_enum_v<T>
    constexpr Field(Integer value) noexcept : Field(static_cast<T>(value)) {}

    /// Takes another field's presence and whole number, as in `to.i = tensor.data_type` and back.
    template <class Other>
        requires(!std::floating_point<Other> && std::convertible_to<Other, T>) ||
                    (std::integral<Other> && std::is_enum_v<T>)
    constexpr Field(const Field<Other>& other) noexcept
        : stored_{static_cast<T>(other.value())}, present_(other.has_value()) {}

    constexpr bool has_value() const noexcept { return present_; }
    constexpr void reset() noexcept { *this = Field(); }

    constexpr T value() const noexcept { return stored_.value; }
    constexpr T value_or(T fallback) const noexcept { return present_ ? stored_.value : fallback; }
    constexpr operator T() const noexcept { return stored_.value; }

    /// For `static_cast` to another enum, which the language does not reach through `T`.
    template <class Enum>
        requires(std::is_enum_v<Enum> && !std::same_as<Enum, T>)
    constexpr explicit operator Enum() const noexcept {
        return static_cast<Enum>(stored_.value);
    }

    /// `if (field)` could mean present or not zero; say which.
    template <std::same_as<bool> Truth>
        requires(!std::same_as<T, Truth>)
    explicit operator Truth() const = delete;

private:
    friend detail::Access;

    detail::Stored<T> stored_{};
    bool present_ = false;
};

}  // namespace onnxio
