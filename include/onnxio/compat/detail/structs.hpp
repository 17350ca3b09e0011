#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/detail/text/descriptor.hpp"
#include "onnxio/compat/detail/access.hpp"
#include "onnxio/compat/detail/fields.hpp"
#include "onnxio/compat/detail/twins.hpp"
#include "onnxio/schema.hpp"

// The copying of `twins.hpp`. A class and its struct list the same fields in the same order.
namespace onnxio::compat::detail {

using onnxio::detail::FieldInfo;
using onnxio::detail::MessageInfo;

struct StructType {
    std::string_view class_name;
    const MessageInfo& (*describe)();
    void* (*create)();
    void (*destroy)(void*);
};

template <class T>
void destroy(void* object) {
    delete static_cast<T*>(object);
}

inline const StructType& struct_type_of(const Message& message) {
#define ONNXIO_STRUCT_TYPE(Class, Struct) \
    {#Class, onnxio::detail::describe<Struct>, create<Struct>, destroy<Struct>},
    static constexpr StructType types[] = {ONNXIO_COMPAT_MESSAGES(ONNXIO_STRUCT_TYPE)};
#undef ONNXIO_STRUCT_TYPE
    const std::string_view name = Access::layout(message).name;
    return *std::find_if(types, std::end(types),
                         [name](const StructType& type) { return type.class_name == name; });
}

/// An empty struct for a class.
struct AnyStruct {
    explicit AnyStruct(const Message& message) : AnyStruct(struct_type_of(message)) {}
    explicit AnyStruct(const StructType& type) : info(type.describe()), object(type.create(), type.destroy) {}

    const MessageInfo& info;
    std::unique_ptr<void, void (*)(void*)> object;
};

inline Bytes as_bytes(const std::string& text, RawData raw_data) {
    if (raw_data == RawData::take) {
        return Bytes::adopt(std::move(const_cast<std::string&>(text)));
    }
    return raw_data == RawData::borrow ? Bytes::borrow(text) : Bytes::adopt(std::string(text));
}

inline void fill_fields(void* twin, const MessageInfo& type, const Message& message, RawData raw_data,
                        onnxio::detail::Pool& pool) {
    for (const Field& field : Access::fields_set_in(message)) {
        const FieldInfo& info = type.fields[field.row];
        for (int index = 0, count = count_of(message, field); index < count; ++index) {
            const void* const from = value_at(message, field, index);
            void* const to = info.add(twin, pool);
            if (field.kind == Kind::message) {
                fill_fields(to, info.message(), *static_cast<const Message*>(from), raw_data, pool);
            } else if (info.is_buffer) {
                *static_cast<Bytes*>(to) = as_bytes(*static_cast<const std::string*>(from), raw_data);
            } else if (field.kind == Kind::string) {
                *static_cast<String*>(to) = pool.string(*static_cast<const std::string*>(from));
            } else {
                std::memcpy(to, from, info.value_size);
            }
        }
    }
    if (!message.unknown_fields().empty()) {
        const_cast<String&>(type.unknown_fields(twin)) = message.unknown_fields();
    }
}

inline void merge_fields(Message& message, const MessageInfo& type, const void* twin) {
    const Layout& layout = Access::layout(message);
    for (const Field& field : layout) {
        const FieldInfo& info = type.fields[field.row];
        const onnxio::detail::ValueRun run = info.values(twin);
        if (is_number(field.kind) && is_list(field.label)) {
            auto& list = member_of<NumberList>(message, field);
            list.reserve(static_cast<std::size_t>(list.size) + run.count, info.value_size);
        }
        for (std::size_t index = 0; index < run.count; ++index) {
            const void* const from = info.at(run, index);
            void* const to = add_value(message, layout, field);
            if (field.kind == Kind::message) {
                merge_fields(*static_cast<Message*>(to), info.message(), from);
            } else if (field.kind == Kind::string) {
                *static_cast<std::string*>(to) = onnxio::detail::text_of(info, from);
            } else {
                std::memcpy(to, from, info.value_size);
            }
        }
    }
    if (const String& unknown = type.unknown_fields(twin); !unknown.empty()) {
        *message.mutable_unknown_fields() += unknown.view();
    }
}

}  // namespace onnxio::compat::detail
