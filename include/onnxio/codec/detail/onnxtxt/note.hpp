#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/onnxtxt/overlay.hpp"
#include "onnxio/codec/detail/onnxtxt/words.hpp"
#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/codec/detail/text/base64.hpp"
#include "onnxio/codec/detail/text/output.hpp"
#include "onnxio/codec/detail/textproto/reader.hpp"
#include "onnxio/codec/detail/textproto/writer.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/numbers.hpp"

// The body of a `#@` note: one message, as `{ textproto }` or as `"base64 of protobuf"`.
// This is a stored format. Every later release must read what docs/onnxtxt.md calls version 1.
namespace onnxio::detail::onnxtxt {

struct Survey {
    std::uint64_t bytes = 0;      ///< In memory, of nested messages and lists.
    bool needs_protobuf = false;  ///< Textproto has no unknown fields, nor NaN payloads.
    std::string_view unlisted{};  ///< An enum field whose number neither form would bring back.
};

inline void survey(const MessageInfo& type, const void* message, Survey& found) {
    found.needs_protobuf |= !type.unknown_fields(message).empty();
    for (const FieldInfo& field : type.fields_set_in(message)) {
        const ValueRun run = field.values(message);
        found.bytes += std::uint64_t{run.count} * field.value_size;
        found.needs_protobuf |= has_nan_payloads(field, run);
        for (std::size_t index = 0; index < run.count; ++index) {
            const void* value = field.at(run, index);
            if (field.type == FieldType::message) {
                survey(field.message(), value, found);
            } else if (field.is_closed &&
                       find_enum_name(field.enum_values, load_native<std::int32_t>(value)).empty()) {
                found.unlisted = field.name;
            }
        }
    }
}

/// A kind of element that may have a note, with its type erased.
struct NoteType {
    std::string_view label;
    const MessageInfo& message;
    const wire::MessageReader& protobuf_reader;
    void (*write_protobuf)(const void* rest, Sink& sink);
};

template <Message T>
ONNXIO_COLD void write_rest_as_protobuf(const void* rest, Sink& sink) {
    write_protobuf(*static_cast<const T*>(rest), sink);
}

template <Message T>
inline constexpr NoteType note_type{label_of<T>, Description<T>::info, wire::message_reader<T>,
                                    write_rest_as_protobuf<T>};

inline void write_note(const NoteType& type, const void* rest, Sink& sink, const Limits& limits) {
    Survey found;
    survey(type.message, rest, found);
    if (!found.unlisted.empty()) {
        sink.fail(Error(ErrorKind::invalid_model, concat("the field ", quote(found.unlisted),
                                                         " holds a number that its enum does not list")));
    } else if (found.needs_protobuf) {
        sink.put('"');
        write_base64(sink, *written_text([&](Sink& bytes) { type.write_protobuf(rest, bytes); }));
        sink.put('"');
    } else {
        sink.write("{ ");
        const CodecOptions options{.limits = limits};
        TextprotoWriter(sink, options, TextprotoLayout::single_line).write(type.message, rest);
        sink.write(" }");
    }
}

/// Fills an empty `rest`. An error's offset is within `body`.
inline Result<void> read_note(const NoteType& type, void* rest, std::string_view body, const Limits& limits) {
    const bool is_text = body.starts_with('{') && body.ends_with('}');
    const bool is_binary = body.size() >= 2 && body.starts_with('"') && body.ends_with('"');
    if (!is_text && !is_binary) {
        return ParseError("expected '{ fields }' or quoted base64, up to the end of the line");
    }
    const std::string_view inside = body.substr(1, body.size() - 2);
    if (is_text) {
        Assembler assembler(limits, inside.size());
        if (const Result<void> status = TextprotoReader(inside, assembler).read(type.message, rest);
            !status) {
            return ParseError(assembler.cause(),
                              {.offset = status.error().location().offset.value_or(0) + 1});
        }
        return {};
    }
    std::string bytes;
    if (!decode_base64(inside, bytes)) {
        return ParseError("the quoted text is not base64");
    }
    wire::Input input{bytes, nullptr, limits, 1};
    if (!input.read_whole(type.protobuf_reader, rest)) {
        return ParseError(concat("the protobuf is malformed: ", input.cause));
    }
    return {};
}

}  // namespace onnxio::detail::onnxtxt
