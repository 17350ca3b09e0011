#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include "onnxio/core/detail/raise.hpp"
#include "onnxio/core/error.hpp"

// nvcc takes each assignment to such a type for a discarded value, and warns in the user's code too.
#ifdef __NVCC__
#define ONNXIO_NODISCARD_TYPE
#else
#define ONNXIO_NODISCARD_TYPE [[nodiscard]]
#endif

namespace onnxio {

/// A value or the error that took its place, shaped like `std::expected<T, Error>`.
/// `value()` throws the error; `*`, `->` and `error()` expect the caller to have checked.
template <class T>
    requires std::is_object_v<T> || std::is_void_v<T>
class ONNXIO_NODISCARD_TYPE Result {
public:
    using value_type = T;
    using error_type = Error;

    Result(const T& value) : value_(value) {}
    Result(T&& value) : value_(std::move(value)) {}
    Result(const Error& error) : error_(error) {}

    bool has_value() const noexcept { return value_.has_value(); }
    explicit operator bool() const noexcept { return has_value(); }
    const Error& error() const noexcept { return *error_; }

    T& value() & {
        require_value();
        return *value_;
    }
    const T& value() const& {
        require_value();
        return *value_;
    }
    /// By value, so that a loop over the result of a call does not dangle.
    T value() && { return std::move(value()); }

    T value_or(T fallback) const& { return has_value() ? *value_ : std::move(fallback); }
    T value_or(T fallback) && { return has_value() ? std::move(*value_) : std::move(fallback); }

    T& operator*() & noexcept { return *value_; }
    const T& operator*() const& noexcept { return *value_; }
    T operator*() && { return std::move(*value_); }
    T* operator->() noexcept { return &*value_; }
    const T* operator->() const noexcept { return &*value_; }

private:
    void require_value() const {
        if (!has_value()) {
            detail::raise(*error_);
        }
    }

    std::optional<T> value_;
    std::optional<Error> error_;
};

template <>
class ONNXIO_NODISCARD_TYPE Result<void> {
public:
    using value_type = void;
    using error_type = Error;

    Result() = default;
    Result(const Error& error) : error_(error) {}

    bool has_value() const noexcept { return !error_.has_value(); }
    explicit operator bool() const noexcept { return has_value(); }
    const Error& error() const noexcept { return *error_; }

    void value() const {
        if (error_) {
            detail::raise(*error_);
        }
    }

private:
    std::optional<Error> error_;
};

}  // namespace onnxio
