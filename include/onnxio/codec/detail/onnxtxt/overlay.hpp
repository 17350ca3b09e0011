#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

#include "onnxio/codec/detail/text/descriptor.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/schema/type.hpp"

// Copies fields from one message to another of its type: into a note, and from there into its element.
// Going by descriptors spares a program the copy and move assignments of every struct. ONNX has no maps.
namespace onnxio::detail::onnxtxt {

inline void copy_unknown_fields(const MessageInfo& type, void* target, const void* source) {
    if (const String& unknown = type.unknown_fields(source); !unknown.empty()) {
        const_cast<String&>(type.unknown_fields(target)) = unknown;
    }
}

/// Replaces numbers and strings. A field of messages must still be empty in `target`.
inline void copy_field(const FieldInfo& field, void* target, const void* source, Pool& pool) {
    if (field.clear != nullptr) {
        field.clear(target);
    }
    const ValueRun run = field.values(source);
    for (std::size_t index = 0; index < run.count; ++index) {
        void* const slot = field.add(target, pool);
        const void* const value = field.at(run, index);
        if (field.type == FieldType::message) {
            const MessageInfo& type = field.message();
            for (const FieldInfo& inner : type.fields_set_in(value)) {
                copy_field(inner, slot, value, pool);
            }
            copy_unknown_fields(type, slot, value);
        } else if (field.is_buffer) {
            *static_cast<Bytes*>(slot) = *static_cast<const Bytes*>(value);
        } else if (is_text(field.type)) {
            *static_cast<String*>(slot) = *static_cast<const String*>(value);
        } else {
            std::memcpy(slot, value, field.value_size);
        }
    }
}

/// Copies some fields, and the unknown ones, to an empty message.
ONNXIO_NOINLINE inline void copy_fields(const MessageInfo& type, void* target, const void* source,
                                        FieldSet fields) {
    Pool pool(0);
    for (const FieldInfo& field : type.fields_in(fields)) {
        copy_field(field, target, source, pool);
    }
    copy_unknown_fields(type, target, source);
}

template <Message T>
void copy_message(T& target, const T& source) {
    copy_fields(describe<T>(), &target, &source, describe<T>().present(&source));
}

/// The parts of a type's outline. A text that shows a type shows all of them, so a note cannot add one.
inline bool is_outline(const MessageInfo& owner, const FieldInfo& field) {
    constexpr std::string_view shape = Table<TensorShapeProto>::name;
    return field.rivals != 0 || owner.name == shape || field.message().name == shape;
}

/// Lays `rest` over `element`. What it sets replaces what the text said, except that messages are laid
/// over each other in turn, those of a list by position. A message that has lost its counterpart to an
/// edit would undo that edit, so its field is named in `stray`.
inline void overlay(const MessageInfo& type, void* element, const void* rest, Pool& pool,
                    std::string_view& stray) {
    for (const FieldInfo& field : type.fields_set_in(rest)) {
        const ValueRun said = field.values(element);
        const ValueRun given = field.values(rest);
        if (field.type != FieldType::message || (said.count == 0 && !is_outline(type, field))) {
            copy_field(field, element, rest, pool);
        } else if (given.count > said.count) {
            stray = field.name;
        } else {
            for (std::size_t index = 0; index < given.count; ++index) {
                void* const counterpart = const_cast<void*>(field.at(said, index));
                overlay(field.message(), counterpart, field.at(given, index), pool, stray);
            }
        }
    }
    copy_unknown_fields(type, element, rest);
}

}  // namespace onnxio::detail::onnxtxt
