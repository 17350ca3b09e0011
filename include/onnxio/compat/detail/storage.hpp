#pragma once

#include <cstddef>
#include <iterator>
#include <new>
#include <type_traits>
#include <utility>

#include "onnxio/compat/detail/layout.hpp"

// What the two lists hold, with the type of the elements erased.
namespace onnxio {
namespace compat {
namespace detail {

/// Numbers side by side, each `width` bytes wide.
struct NumberList {
    NumberList() = default;
    NumberList(const NumberList&) = delete;
    NumberList& operator=(const NumberList&) = delete;
    ~NumberList() { ::operator delete(data); }

    /// Makes room for `count` in all. It at least doubles the room that is too small.
    void reserve(std::size_t count, std::size_t width);

    /// Appends `count` numbers with no value, and returns the first.
    void* extend(std::size_t count, std::size_t width) {
        const auto index = static_cast<std::size_t>(size);
        if (count > static_cast<std::size_t>(capacity - size)) {
            reserve(index + count, width);
        }
        size += static_cast<int>(count);
        return static_cast<char*>(data) + index * width;
    }

    /// `other` may be this list.
    void append(const NumberList& other, std::size_t width);
    void swap(NumberList& other) noexcept;

    void* data = nullptr;
    int size = 0;
    int capacity = 0;
};

/// Pointers to strings or messages. A slot past `size` is null, or keeps an element that was cleared for its
/// next use: programs written for protobuf may still hold a reference to it.
struct PointerList {
    PointerList() = default;
    PointerList(const PointerList&) = delete;
    PointerList& operator=(const PointerList&) = delete;

    void** pointers() noexcept { return capacity == 1 ? &held : static_cast<void**>(held); }
    void* const* pointers() const noexcept { return capacity == 1 ? &held : static_cast<void* const*>(held); }

    /// Makes room for `count` in all. It at least doubles the room that is too small.
    void reserve(std::size_t count);

    /// The slot after the last element.
    void*& next_slot() {
        if (size == capacity) {
            reserve(static_cast<std::size_t>(size) + 1);
        }
        return pointers()[size];
    }

    /// Appends an empty element.
    void* add(Create create) {
        void*& slot = next_slot();
        if (slot == nullptr) {
            slot = create();
        }
        ++size;
        return slot;
    }

    /// Clears the elements from `count` on, and keeps them past the end.
    void truncate(int count, Kind kind) noexcept;
    /// Closes up over elements that have been deleted or handed out.
    void forget(int start, int count) noexcept;
    void swap(PointerList& other) noexcept;
    /// The destructor's work, which needs to know the elements.
    void destroy(Kind kind) noexcept;

    void* held = nullptr;  ///< The one slot itself, or an array of more.
    int size = 0;
    int capacity = 1;
};

/// Walks over a `PointerList`, and gives what its slots point to.
template <class T>
class PointeeIterator {
public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = typename std::remove_const<T>::type;
    using difference_type = std::ptrdiff_t;
    using pointer = T*;
    using reference = T&;

    PointeeIterator() = default;
    explicit PointeeIterator(void* const* slot) noexcept : slot_(slot) {}
    template <class Other, class = typename std::enable_if<std::is_same<const Other, T>::value>::type>
    PointeeIterator(PointeeIterator<Other> other) noexcept : slot_(other.slot_) {}

    T& operator*() const noexcept { return *static_cast<T*>(*slot_); }
    T* operator->() const noexcept { return static_cast<T*>(*slot_); }
    T& operator[](difference_type index) const noexcept { return *(*this + index); }

    PointeeIterator& operator+=(difference_type count) noexcept {
        slot_ += count;
        return *this;
    }
    PointeeIterator& operator-=(difference_type count) noexcept { return *this += -count; }
    PointeeIterator& operator++() noexcept { return *this += 1; }
    PointeeIterator& operator--() noexcept { return *this -= 1; }
    PointeeIterator operator++(int) noexcept { return PointeeIterator(slot_++); }
    PointeeIterator operator--(int) noexcept { return PointeeIterator(slot_--); }

    friend PointeeIterator operator+(PointeeIterator at, difference_type count) { return at += count; }
    friend PointeeIterator operator+(difference_type count, PointeeIterator at) { return at += count; }
    friend PointeeIterator operator-(PointeeIterator at, difference_type count) { return at -= count; }
    friend difference_type operator-(PointeeIterator a, PointeeIterator b) { return a.slot_ - b.slot_; }
    friend bool operator==(PointeeIterator a, PointeeIterator b) { return a.slot_ == b.slot_; }
    friend bool operator!=(PointeeIterator a, PointeeIterator b) { return a.slot_ != b.slot_; }
    friend bool operator<(PointeeIterator a, PointeeIterator b) { return a.slot_ < b.slot_; }
    friend bool operator>(PointeeIterator a, PointeeIterator b) { return a.slot_ > b.slot_; }
    friend bool operator<=(PointeeIterator a, PointeeIterator b) { return a.slot_ <= b.slot_; }
    friend bool operator>=(PointeeIterator a, PointeeIterator b) { return a.slot_ >= b.slot_; }

private:
    template <class Other>
    friend class PointeeIterator;

    void* const* slot_ = nullptr;
};

/// An output iterator that adds to a list.
template <class List>
class Appender {
public:
    using iterator_category = std::output_iterator_tag;
    using value_type = void;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = void;

    explicit Appender(List* list) noexcept : list_(list) {}

    Appender& operator=(typename List::value_type value) {
        list_->Add(std::move(value));
        return *this;
    }
    Appender& operator*() noexcept { return *this; }
    Appender& operator++() noexcept { return *this; }
    Appender operator++(int) noexcept { return *this; }

private:
    List* list_;
};

}  // namespace detail
}  // namespace compat
}  // namespace onnxio
