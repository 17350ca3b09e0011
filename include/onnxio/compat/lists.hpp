#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>

#include "onnxio/compat/detail/storage.hpp"

// The lists of the compatibility classes, with protobuf's names. Indices are checked unless NDEBUG is
// defined.
namespace onnxio {
namespace compat {

/// A list of numbers, which stand side by side.
template <class T>
class RepeatedField {
public:
    using value_type = T;
    using size_type = int;
    using difference_type = std::ptrdiff_t;
    using reference = T&;
    using const_reference = const T&;
    using pointer = T*;
    using const_pointer = const T*;
    using iterator = T*;
    using const_iterator = const T*;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    RepeatedField() noexcept {}
    RepeatedField(const RepeatedField& other) { MergeFrom(other); }
    RepeatedField(RepeatedField&& other) noexcept { Swap(&other); }
    template <class Iterator, class = decltype(*std::declval<Iterator>())>
    RepeatedField(Iterator first, Iterator last) {
        Add(first, last);
    }
    RepeatedField& operator=(const RepeatedField& other) {
        CopyFrom(other);
        return *this;
    }
    RepeatedField& operator=(RepeatedField&& other) noexcept {
        Swap(&other);
        return *this;
    }

    int size() const noexcept { return list_.size; }
    bool empty() const noexcept { return size() == 0; }
    int Capacity() const noexcept { return list_.capacity; }
    void Reserve(int count) { list_.reserve(static_cast<std::size_t>(count < 0 ? 0 : count), sizeof(T)); }

    const T* data() const noexcept { return static_cast<const T*>(list_.data); }
    T* mutable_data() noexcept { return static_cast<T*>(list_.data); }

    const T& Get(int index) const {
        detail::expect_range(index, 1, size());
        return data()[index];
    }
    T* Mutable(int index) { return const_cast<T*>(&Get(index)); }
    void Set(int index, T value) { *Mutable(index) = value; }
    const T& operator[](int index) const { return Get(index); }
    T& operator[](int index) { return *Mutable(index); }

    /// Checks the index in every build.
    const T& at(int index) const {
        if (index < 0 || index >= size()) {
            detail::fail_range(index, 1, size());
        }
        return data()[index];
    }
    T& at(int index) { return const_cast<T&>(static_cast<const RepeatedField&>(*this).at(index)); }

    T* Add() { return ::new (list_.extend(1, sizeof(T))) T(); }
    void Add(T value) { *Add() = value; }
    void AddAlreadyReserved(T value) { Add(value); }
    template <class Iterator>
    void Add(Iterator first, Iterator last) {
        for (; first != last; ++first) {
            Add(static_cast<T>(*first));
        }
    }
    template <class Iterator>
    void Assign(Iterator first, Iterator last) {
        Clear();
        Add(first, last);
    }
    void Resize(int count, T value) {
        Reserve(count);
        while (size() < count) {
            Add(value);
        }
        Truncate(count);
    }

    void Truncate(int count) {
        detail::expect_range(0, count, size());
        list_.size = count;
    }
    void RemoveLast() { Truncate(size() - 1); }
    void Clear() noexcept { list_.size = 0; }

    /// Removes the elements, after copying them to `removed` unless that is null.
    void ExtractSubrange(int start, int count, T* removed) {
        detail::expect_range(start, count, size());
        if (removed != nullptr) {
            std::copy(begin() + start, begin() + start + count, removed);
        }
        std::copy(begin() + start + count, end(), begin() + start);
        list_.size -= count;
    }
    iterator erase(const_iterator first, const_iterator last) {
        const auto start = static_cast<int>(first - cbegin());
        ExtractSubrange(start, static_cast<int>(last - first), nullptr);
        return begin() + start;
    }
    iterator erase(const_iterator position) { return erase(position, position + 1); }

    void MergeFrom(const RepeatedField& other) { list_.append(other.list_, sizeof(T)); }
    void CopyFrom(const RepeatedField& other) {
        if (&other != this) {
            Clear();
            MergeFrom(other);
        }
    }
    void Swap(RepeatedField* other) noexcept { list_.swap(other->list_); }
    void SwapElements(int first, int second) { std::swap(*Mutable(first), *Mutable(second)); }

    iterator begin() noexcept { return mutable_data(); }
    iterator end() noexcept { return begin() + size(); }
    const_iterator begin() const noexcept { return data(); }
    const_iterator end() const noexcept { return begin() + size(); }
    const_iterator cbegin() const noexcept { return begin(); }
    const_iterator cend() const noexcept { return end(); }
    reverse_iterator rbegin() noexcept { return reverse_iterator(end()); }
    reverse_iterator rend() noexcept { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const noexcept { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const noexcept { return const_reverse_iterator(begin()); }

private:
    detail::NumberList list_;
};

/// A list of strings or messages, each of which keeps its address for as long as it is in the list.
template <class T>
class RepeatedPtrField {
public:
    using value_type = T;
    using size_type = int;
    using difference_type = std::ptrdiff_t;
    using reference = T&;
    using const_reference = const T&;
    using pointer = T*;
    using const_pointer = const T*;
    using iterator = detail::PointeeIterator<T>;
    using const_iterator = detail::PointeeIterator<const T>;
    using pointer_iterator = T**;
    using const_pointer_iterator = const T* const*;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    RepeatedPtrField() noexcept {}
    RepeatedPtrField(const RepeatedPtrField& other) : RepeatedPtrField() { MergeFrom(other); }
    RepeatedPtrField(RepeatedPtrField&& other) noexcept { Swap(&other); }
    template <class Iterator, class = decltype(*std::declval<Iterator>())>
    RepeatedPtrField(Iterator first, Iterator last) : RepeatedPtrField() {
        Add(first, last);
    }
    RepeatedPtrField& operator=(const RepeatedPtrField& other) {
        CopyFrom(other);
        return *this;
    }
    RepeatedPtrField& operator=(RepeatedPtrField&& other) noexcept {
        Swap(&other);
        return *this;
    }
    ~RepeatedPtrField() {
        if (list_.held != nullptr) {
            list_.destroy(kind());
        }
    }

    int size() const noexcept { return list_.size; }
    bool empty() const noexcept { return size() == 0; }
    int Capacity() const noexcept { return list_.capacity; }
    void Reserve(int count) { list_.reserve(static_cast<std::size_t>(count < 0 ? 0 : count)); }

    const T& Get(int index) const {
        detail::expect_range(index, 1, size());
        return *static_cast<const T*>(list_.pointers()[index]);
    }
    T* Mutable(int index) { return const_cast<T*>(&Get(index)); }
    const T& operator[](int index) const { return Get(index); }
    T& operator[](int index) { return *Mutable(index); }

    /// Checks the index in every build.
    const T& at(int index) const {
        if (index < 0 || index >= size()) {
            detail::fail_range(index, 1, size());
        }
        return Get(index);
    }
    T& at(int index) { return const_cast<T&>(static_cast<const RepeatedPtrField&>(*this).at(index)); }

    T* Add() { return static_cast<T*>(list_.add(detail::create<T>)); }
    void Add(const T& value) { *Add() = value; }
    void Add(T&& value) { *Add() = std::move(value); }
    template <class Iterator>
    void Add(Iterator first, Iterator last) {
        for (; first != last; ++first) {
            *Add() = *first;
        }
    }
    template <class Iterator>
    void Assign(Iterator first, Iterator last) {
        Clear();
        Add(first, last);
    }
    /// Takes over an element that was made with `new`.
    void AddAllocated(T* element) {
        void*& slot = list_.next_slot();
        delete static_cast<T*>(slot);
        slot = element;
        ++list_.size;
    }

    void RemoveLast() {
        detail::expect_range(size() - 1, 1, size());
        list_.truncate(size() - 1, kind());
    }
    void Clear() noexcept { list_.truncate(0, kind()); }

    /// Removes the elements. The caller gets them in `removed` to delete, unless that is null.
    void ExtractSubrange(int start, int count, T** removed) {
        detail::expect_range(start, count, size());
        for (int i = 0; i < count; ++i) {
            if (removed != nullptr) {
                removed[i] = Mutable(start + i);
            } else {
                delete Mutable(start + i);
            }
        }
        list_.forget(start, count);
    }
    void DeleteSubrange(int start, int count) { ExtractSubrange(start, count, nullptr); }
    T* ReleaseLast() {
        T* last = nullptr;
        ExtractSubrange(size() - 1, 1, &last);
        return last;
    }
    iterator erase(const_iterator first, const_iterator last) {
        const auto start = static_cast<int>(first - cbegin());
        DeleteSubrange(start, static_cast<int>(last - first));
        return begin() + start;
    }
    iterator erase(const_iterator position) { return erase(position, position + 1); }

    void MergeFrom(const RepeatedPtrField& other) {
        for (int i = 0, count = other.size(); i < count; ++i) {
            Add(other.Get(i));
        }
    }
    void CopyFrom(const RepeatedPtrField& other) {
        if (&other != this) {
            Clear();
            MergeFrom(other);
        }
    }
    void Swap(RepeatedPtrField* other) noexcept { list_.swap(other->list_); }
    void SwapElements(int first, int second) {
        detail::expect_range(first, 1, size());
        detail::expect_range(second, 1, size());
        std::swap(list_.pointers()[first], list_.pointers()[second]);
    }

    iterator begin() noexcept { return iterator(list_.pointers()); }
    iterator end() noexcept { return begin() + size(); }
    const_iterator begin() const noexcept { return const_iterator(list_.pointers()); }
    const_iterator end() const noexcept { return begin() + size(); }
    const_iterator cbegin() const noexcept { return begin(); }
    const_iterator cend() const noexcept { return end(); }
    reverse_iterator rbegin() noexcept { return reverse_iterator(end()); }
    reverse_iterator rend() noexcept { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const noexcept { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const noexcept { return const_reverse_iterator(begin()); }

    /// The pointers to the elements. Reordering these leaves each element at its address.
    const_pointer_iterator data() const noexcept {
        return reinterpret_cast<const T* const*>(list_.pointers());
    }
    pointer_iterator mutable_data() noexcept { return reinterpret_cast<T**>(list_.pointers()); }
    pointer_iterator pointer_begin() noexcept { return mutable_data(); }
    pointer_iterator pointer_end() noexcept { return mutable_data() + size(); }
    const_pointer_iterator pointer_begin() const noexcept { return data(); }
    const_pointer_iterator pointer_end() const noexcept { return data() + size(); }

private:
    static constexpr detail::Kind kind() {
        return std::is_same<T, std::string>::value ? detail::Kind::string : detail::Kind::message;
    }

    detail::PointerList list_;
};

/// `std::back_inserter` for either kind of list.
template <class List>
detail::Appender<List> RepeatedFieldBackInserter(List* list) noexcept {
    return detail::Appender<List>(list);
}

template <class T>
detail::Appender<RepeatedPtrField<T>> RepeatedPtrFieldBackInserter(RepeatedPtrField<T>* list) noexcept {
    return RepeatedFieldBackInserter(list);
}

}  // namespace compat
}  // namespace onnxio
