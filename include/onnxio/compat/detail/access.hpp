#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include "onnxio/compat/detail/storage.hpp"
#include "onnxio/compat/message.hpp"
#include "onnxio/core/detail/attributes.hpp"

// One view of every field of a class, by its row in the `Layout`.
namespace onnxio::compat::detail {

/// The fields of a set, for a loop. It is its own iterator.
struct FieldRange {
    const Field* all;
    FieldSet left;

    FieldRange begin() const noexcept { return *this; }
    FieldRange end() const noexcept { return {all, 0}; }
    const Field& operator*() const noexcept { return all[std::countr_zero(left)]; }
    void operator++() noexcept { left &= left - 1; }
    bool operator==(const FieldRange& other) const noexcept { return left == other.left; }

    /// For a loop in the opposite order.
    const Field& take_last() noexcept {
        const int last = 31 - std::countl_zero(left);
        left ^= FieldSet{1} << last;
        return all[last];
    }
};

struct Access {
    static const Layout& layout(const Message& message) noexcept { return message.layout(); }
    /// The singular fields that are present, and the lists that may have elements.
    static FieldRange fields_set_in(const Message& message) noexcept {
        return {message.layout().fields, message.present_};
    }
    static bool has_unknown_fields(const Message& message) noexcept { return message.unknown_ != nullptr; }
    static void make_present(Message& message, const Field& field, FieldSet oneof) noexcept {
        message.make_present(field.row, oneof);
    }
};

using BoxedString = std::unique_ptr<std::string>;
using BoxedMessage = std::unique_ptr<Message>;

constexpr bool is_list(Label label) noexcept {
    return label == Label::list || label == Label::packed;
}

constexpr bool is_number(Kind kind) noexcept {
    return kind != Kind::string && kind != Kind::message;
}

constexpr std::size_t width_of(Kind kind) noexcept {
    return kind == Kind::int64 || kind == Kind::float64 ? 8 : 4;
}

/// `Member` is `char` for a number of any type.
template <class Member>
Member& member_of(Message& message, const Field& field) noexcept {
    return *reinterpret_cast<Member*>(reinterpret_cast<char*>(&message) + field.offset);
}

template <class Member>
const Member& member_of(const Message& message, const Field& field) noexcept {
    return member_of<Member>(const_cast<Message&>(message), field);
}

/// The field with this number, or null. Fields mostly come in order, so the search may start at `from`.
inline const Field* find_field(const Layout& layout, std::uint32_t number, const Field* from) noexcept {
    for (const Field* field = from->number <= number ? from : layout.begin(); field != layout.end();
         ++field) {
        if (field->number == number) {
            return field;
        }
    }
    return nullptr;
}

/// How many values one of `fields_set_in` a message has.
inline int count_of(const Message& message, const Field& field) noexcept {
    if (!is_list(field.label)) {
        return 1;
    }
    return is_number(field.kind) ? member_of<NumberList>(message, field).size
                                 : member_of<PointerList>(message, field).size;
}

/// One of those values: a number, a `std::string` or a `Message`.
ONNXIO_ALWAYS_INLINE inline const void* value_at(const Message& message, const Field& field,
                                                 int index) noexcept {
    if (field.label == Label::plain) {
        return &member_of<char>(message, field);
    }
    if (field.label == Label::boxed) {
        return field.kind == Kind::string
                   ? static_cast<const void*>(member_of<BoxedString>(message, field).get())
                   : member_of<BoxedMessage>(message, field).get();
    }
    if (is_number(field.kind)) {
        const auto* first = static_cast<const char*>(member_of<NumberList>(message, field).data);
        return first + static_cast<std::size_t>(index) * width_of(field.kind);
    }
    return member_of<PointerList>(message, field).pointers()[index];
}

inline void* value_at(Message& message, const Field& field, int index) noexcept {
    return const_cast<void*>(value_at(static_cast<const Message&>(message), field, index));
}

/// Visits the messages that this one holds itself.
inline void for_each_child(Message& message, void (*visit)(Message&)) {
    for (const Field& field : Access::fields_set_in(message)) {
        const int count = field.kind == Kind::message ? count_of(message, field) : 0;
        for (int index = 0; index < count; ++index) {
            visit(*static_cast<Message*>(value_at(message, field, index)));
        }
    }
}

inline NumberList& edit_numbers(Message& message, const Field& field) noexcept {
    Access::make_present(message, field, 0);
    return member_of<NumberList>(message, field);
}

template <class T>
T* edit_box(Message& message, const Field& field) {
    auto& box = member_of<std::unique_ptr<T>>(message, field);
    if (box == nullptr) {
        box.reset(static_cast<T*>(field.create()));
    }
    return box.get();
}

/// The place for one more value: a list's new last element, or the singular value, made present.
/// A singular message keeps what it has, which is how protobuf merges.
ONNXIO_ALWAYS_INLINE inline void* add_value(Message& message, const Layout& layout, const Field& field) {
    void* value = &member_of<char>(message, field);
    if (field.label == Label::boxed) {
        value = field.kind == Kind::string ? static_cast<void*>(edit_box<std::string>(message, field))
                                           : edit_box<Message>(message, field);
    } else if (is_list(field.label)) {
        value = is_number(field.kind) ? member_of<NumberList>(message, field).extend(1, width_of(field.kind))
                                      : member_of<PointerList>(message, field).add(field.create);
    }
    Access::make_present(message, field, layout.oneof);
    return value;
}

/// Empties a value, which stays where it is.
inline void clear_value(void* value, Kind kind) noexcept {
    if (kind == Kind::message) {
        static_cast<Message*>(value)->Clear();
    } else if (kind == Kind::string) {
        static_cast<std::string*>(value)->clear();
    } else {
        std::memset(value, 0, width_of(kind));
    }
}

}  // namespace onnxio::compat::detail
