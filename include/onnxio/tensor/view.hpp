#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/payload.hpp"

namespace onnxio {

/// An `Element` that is not a string.
template <class T>
concept NumericElement = Element<T> && !StringLike<T>;

/// A tensor's elements in place, valid while the tensor is unchanged. It yields values rather than
/// references, so it is safe at any alignment and in either byte order.
template <NumericElement T>
class TensorView {
public:
    class iterator;
    using value_type = T;
    using const_iterator = iterator;

    TensorView() = default;
    explicit TensorView(const detail::Payload& payload) noexcept : payload_(payload) {}

    std::size_t size() const noexcept { return static_cast<std::size_t>(payload_.elements); }
    bool empty() const noexcept { return size() == 0; }
    iterator begin() const noexcept { return {*this, 0}; }
    iterator end() const noexcept { return {*this, static_cast<std::ptrdiff_t>(size())}; }

    T operator[](std::size_t index) const noexcept {
        if constexpr (detail::ComplexNumber<T>) {
            return T(entry<typename T::value_type>(2 * index), entry<typename T::value_type>(2 * index + 1));
        } else if constexpr (std::same_as<T, bool>) {
            return entry<std::uint8_t>(index) != 0;
        } else {
            return entry<T>(index);
        }
    }

private:
    template <class Entry>
    Entry entry(std::size_t index) const noexcept {
        using Bits = detail::BitsOf<Entry>;
        // The first case is also the second, but with a stride that lets loops vectorize.
        const auto* bytes = static_cast<const std::byte*>(payload_.data);
        return detail::bit_cast<Entry>(payload_.is_raw
                                           ? detail::load_little<Bits>(bytes + index * sizeof(Bits))
                                           : static_cast<Bits>(payload_.entry(index)));
    }

    detail::Payload payload_;
};

template <NumericElement T>
class TensorView<T>::iterator {
public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = T;

    iterator() = default;
    iterator(const TensorView& view, difference_type index) noexcept : view_(view), index_(index) {}

    T operator*() const noexcept { return view_[static_cast<std::size_t>(index_)]; }
    T operator[](difference_type offset) const noexcept { return *(*this + offset); }

    iterator& operator+=(difference_type offset) noexcept {
        index_ += offset;
        return *this;
    }
    iterator& operator-=(difference_type offset) noexcept { return *this += -offset; }
    iterator& operator++() noexcept { return *this += 1; }
    iterator& operator--() noexcept { return *this -= 1; }
    iterator operator++(int) noexcept { return {view_, index_++}; }
    iterator operator--(int) noexcept { return {view_, index_--}; }

    friend iterator operator+(iterator at, difference_type offset) noexcept { return at += offset; }
    friend iterator operator+(difference_type offset, iterator at) noexcept { return at += offset; }
    friend iterator operator-(iterator at, difference_type offset) noexcept { return at -= offset; }
    difference_type operator-(const iterator& other) const noexcept { return index_ - other.index_; }
    bool operator==(const iterator& other) const noexcept { return index_ == other.index_; }
    std::strong_ordering operator<=>(const iterator& other) const noexcept { return index_ <=> other.index_; }

private:
    TensorView view_;
    difference_type index_ = 0;
};

/// A view without a copy, of raw or typed storage. `T` must be the tensor's own element type.
template <NumericElement T>
Result<TensorView<T>> try_view_of(const TensorProto& tensor) {
    const Result<detail::Payload> payload = detail::checked_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    if (payload->type != element_type_of<T>) {
        return detail::conversion_error(tensor.name, payload->type, element_type_of<T>);
    }
    return TensorView<T>(*payload);
}

template <NumericElement T>
TensorView<T> view_of(const TensorProto& tensor) {
    return try_view_of<T>(tensor).value();
}

// A view of a temporary would dangle.
template <NumericElement T>
void try_view_of(const TensorProto&&) = delete;
template <NumericElement T>
void view_of(const TensorProto&&) = delete;

}  // namespace onnxio
