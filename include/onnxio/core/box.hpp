#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/block.hpp"
#include "onnxio/core/detail/empty_value.hpp"

namespace onnxio {
namespace detail {
struct Access;
}

/// A nested message that may be absent, and then reads as an empty one. A copy is independent.
/// `->` and `*` only read, so that reading never changes presence; `edit()` writes.
template <class T>
    requires std::is_class_v<T>
class Box {
public:
    using value_type = T;

    constexpr Box() noexcept = default;
    Box(const T& message) : Box(T(message)) {}
    Box(T&& message) : message_(::new(allocate()) T(std::move(message))) {}

    Box(const Box& other) : Box(other.has_value() ? Box(*other.message_) : Box()) {}
    Box(Box&& other) noexcept : message_(std::exchange(other.message_, nullptr)) {}
    Box& operator=(Box other) noexcept {
        std::swap(message_, other.message_);
        return *this;
    }
    ~Box() {
        if (message_ != nullptr) {
            destroy(message_);
        }
    }

    bool has_value() const noexcept { return message_ != nullptr; }
    void reset() noexcept { *this = Box(); }

    const T& operator*() const& noexcept { return has_value() ? *message_ : detail::empty_value<T>(); }
    const T* operator->() const& noexcept { return &**this; }

    /// The message would die with the temporary, as in `for (auto& n : load_model(p).graph->node)`.
    const T& operator*() const&& = delete;
    const T* operator->() const&& = delete;

    /// The message, created if it is absent.
    T& edit() & {
        if (message_ == nullptr) {
            message_ = ::new (allocate()) T;
        }
        return *message_;
    }

private:
    friend detail::Access;
    friend detail::Pool;

    static void* allocate() {
        static_assert(alignof(T) <= detail::piece_alignment);
        return detail::allocate_piece(sizeof(T));
    }

    // Kept out of line, or a message's destructor would hold those of all that it can nest.
    ONNXIO_NOINLINE static void destroy(T* message) noexcept {
        message->~T();
        detail::release_piece(message);
    }

    T* message_ = nullptr;
};

}  // namespace onnxio
