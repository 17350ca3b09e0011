#pragma once

#include <algorithm>
#include <bit>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/compat/detail/access.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// A part of `compat.cpp`: the lists, and editing a message.
namespace onnxio::compat {
namespace detail {

const std::string& empty_string() noexcept {
    static const auto* const empty = new std::string;  // never destroyed, as a default instance is not
    return *empty;
}

void fail_range(int start, int count, int size) noexcept {
    if (count == 1) {
        std::fprintf(stderr, "onnxio: index %d is outside a list of %d\n", start, size);
    } else {
        std::fprintf(stderr, "onnxio: %d elements from index %d are outside a list of %d\n", count, start,
                     size);
    }
    std::abort();
}

EnumNames::EnumNames(std::initializer_list<const char*> names) : names_(names.begin(), names.end()) {}

const std::string& EnumNames::name_of(int number) const noexcept {
    const auto index = static_cast<std::size_t>(number);
    return index < names_.size() ? names_[index] : empty_string();
}

int EnumNames::find(Text name) const noexcept {
    const auto found = std::find(names_.begin(), names_.end(), std::string_view(name.data, name.size));
    return found != names_.end() ? static_cast<int>(found - names_.begin()) : -1;
}

/// The capacity with which a list takes `count` elements that do not fit now.
static std::size_t grown_capacity(int capacity, std::size_t count, std::size_t width) noexcept {
    const std::size_t most = (std::min<std::size_t>)(INT_MAX, PTRDIFF_MAX / width);
    if (count > most) {
        std::fprintf(stderr, "onnxio: a list cannot hold more than %zu elements\n", most);
        std::abort();
    }
    return std::clamp<std::size_t>(2 * static_cast<std::size_t>(capacity), (std::max<std::size_t>)(count, 4),
                                   most);
}

void NumberList::reserve(std::size_t count, std::size_t width) {
    if (count <= static_cast<std::size_t>(capacity)) {
        return;
    }
    const std::size_t grown = grown_capacity(capacity, count, width);
    void* const room = ::operator new(grown * width);
    std::copy_n(static_cast<const char*>(data), static_cast<std::size_t>(size) * width,
                static_cast<char*>(room));
    ::operator delete(std::exchange(data, room));
    capacity = static_cast<int>(grown);
}

void NumberList::append(const NumberList& other, std::size_t width) {
    const auto count = static_cast<std::size_t>(other.size);
    auto* const added = static_cast<char*>(extend(count, width));
    std::copy_n(static_cast<const char*>(other.data), count * width, added);
}

void NumberList::swap(NumberList& other) noexcept {
    std::swap(data, other.data);
    std::swap(size, other.size);
    std::swap(capacity, other.capacity);
}

void PointerList::reserve(std::size_t count) {
    if (count <= static_cast<std::size_t>(capacity)) {
        return;
    }
    const std::size_t grown = grown_capacity(capacity, count, sizeof(void*));
    auto* const room = new void*[grown]();
    std::copy_n(pointers(), capacity, room);
    if (capacity != 1) {
        delete[] pointers();
    }
    held = room;
    capacity = static_cast<int>(grown);
}

void PointerList::truncate(int count, Kind kind) noexcept {
    while (size > count) {
        clear_value(pointers()[--size], kind);
    }
}

void PointerList::forget(int start, int count) noexcept {
    std::fill_n(std::copy(pointers() + start + count, pointers() + size, pointers() + start), count, nullptr);
    size -= count;
}

void PointerList::swap(PointerList& other) noexcept {
    std::swap(held, other.held);
    std::swap(size, other.size);
    std::swap(capacity, other.capacity);
}

void PointerList::destroy(Kind kind) noexcept {
    for (int index = 0; index < capacity; ++index) {
        if (kind == Kind::string) {
            delete static_cast<std::string*>(pointers()[index]);
        } else {
            delete static_cast<Message*>(pointers()[index]);
        }
        if (index % 128 == 127) {
            onnxio::detail::merge_freed();
        }
    }
    if (capacity != 1) {
        delete[] pointers();
    }
}

template <class Member>
void swap_member(Message& a, Message& b, const Field& field) noexcept {
    member_of<Member>(a, field).swap(member_of<Member>(b, field));
}

/// A field, and the others of its oneof.
static FieldSet with_rivals(const Layout& layout, int row) noexcept {
    return (layout.oneof & bit_of(row)) != 0 ? layout.oneof : bit_of(row);
}

}  // namespace detail

std::string Message::GetTypeName() const {
    std::string name = layout().name;
    std::replace(name.begin(), name.end(), '_', '.');
    return layout().package + ('.' + name);
}

void Message::Clear() noexcept {
    clear_fields(~detail::FieldSet{0});
    if (unknown_) {
        unknown_->clear();
    }
}

void Message::CopyFrom(const Message& other) {
    if (&other != this) {
        Clear();
        MergeFrom(other);
    }
}

void Message::MergeFrom(const Message& other) {
    using namespace detail;
    const Layout& own = layout();
    if (&own != &other.layout() && std::strcmp(own.name, other.layout().name) != 0) {
        std::fprintf(stderr, "onnxio: cannot copy a %s to a %s\n", other.layout().name, own.name);
        std::abort();
    }
    for (const Field& field : Access::fields_set_in(other)) {
        if (is_number(field.kind) && is_list(field.label)) {
            edit_numbers(*this, field).append(member_of<NumberList>(other, field), width_of(field.kind));
            continue;
        }
        for (int index = 0, count = count_of(other, field); index < count; ++index) {
            const void* const from = value_at(other, field, index);
            void* const to = add_value(*this, own, field);
            if (field.kind == Kind::message) {
                static_cast<Message*>(to)->MergeFrom(*static_cast<const Message*>(from));
            } else if (field.kind == Kind::string) {
                *static_cast<std::string*>(to) = *static_cast<const std::string*>(from);
            } else {
                std::memmove(to, from, width_of(field.kind));
            }
        }
    }
    if (other.unknown_) {
        *mutable_unknown_fields() += *other.unknown_;
    }
}

std::string* Message::mutable_unknown_fields() {
    if (!unknown_) {
        unknown_ = std::make_unique<std::string>();
    }
    return unknown_.get();
}

void Message::DiscardUnknownFields() noexcept {
    unknown_.reset();
    detail::for_each_child(*this, [](Message& child) { child.DiscardUnknownFields(); });
}

int Message::which_of(detail::FieldSet oneof) const noexcept {
    return (present_ & oneof) != 0 ? layout().fields[std::countr_zero(present_ & oneof)].number : 0;
}

void Message::clear_fields(detail::FieldSet fields) noexcept {
    using namespace detail;
    for (const Field& field : FieldRange{layout().fields, present_ & fields}) {
        if (!is_list(field.label)) {
            clear_value(value_at(*this, field, 0), field.kind);
            present_ &= ~bit_of(field.row);
        } else if (is_number(field.kind)) {
            member_of<NumberList>(*this, field).size = 0;
        } else {
            member_of<PointerList>(*this, field).truncate(0, field.kind);
        }
    }
}

void Message::swap_fields(Message& other) noexcept {
    using namespace detail;
    if (&other == this) {
        return;
    }
    std::swap(unknown_, other.unknown_);
    std::swap(present_, other.present_);
    for (const Field& field : FieldRange{layout().fields, present_ | other.present_}) {
        if (is_list(field.label)) {
            make_present(field.row, 0);
            other.make_present(field.row, 0);
            is_number(field.kind) ? swap_member<NumberList>(*this, other, field)
                                  : swap_member<PointerList>(*this, other, field);
        } else if (field.label == Label::boxed) {
            field.kind == Kind::string ? swap_member<BoxedString>(*this, other, field)
                                       : swap_member<BoxedMessage>(*this, other, field);
        } else if (field.kind == Kind::string) {
            swap_member<std::string>(*this, other, field);
        } else {
            char* const number = &member_of<char>(*this, field);
            std::swap_ranges(number, number + width_of(field.kind), &member_of<char>(other, field));
        }
    }
}

void* Message::edit_field(int row) {
    const detail::Layout& own = layout();
    return add_value(*this, own, own.fields[row]);
}

std::string* Message::release_string(int row) {
    if (!is_present(row)) {
        return nullptr;
    }
    auto* const released = new std::string(std::move(*static_cast<std::string*>(edit_field(row))));
    clear_fields(detail::bit_of(row));
    return released;
}

void Message::adopt_string(int row, std::string* text) {
    const detail::BoxedString owned(text);
    clear_fields(with_rivals(layout(), row));
    if (text != nullptr) {
        static_cast<std::string*>(edit_field(row))->swap(*text);
    }
}

void* Message::release_message(int row) noexcept {
    if (!is_present(row)) {
        return nullptr;
    }
    present_ &= ~detail::bit_of(row);
    return detail::member_of<detail::BoxedMessage>(*this, layout().fields[row]).release();
}

void Message::adopt_message(int row, void* message) noexcept {
    clear_fields(with_rivals(layout(), row));
    detail::member_of<detail::BoxedMessage>(*this, layout().fields[row])
        .reset(static_cast<Message*>(message));
    if (message != nullptr) {
        make_present(row, 0);
    }
}

}  // namespace onnxio::compat
