#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/onnxtxt/words.hpp"
#include "onnxio/codec/protobuf/reader.hpp"
#include "onnxio/codec/protobuf/writer.hpp"
#include "onnxio/codec/text/base64.hpp"
#include "onnxio/codec/textproto/reader.hpp"
#include "onnxio/codec/textproto/writer.hpp"
#include "onnxio/core/numbers.hpp"

// The body of a `#@` note: one message, as `{ textproto }` or as `"base64 of protobuf"`.
// This is a stored format. Every later release must read what docs/onnxtxt.md calls version 1.
namespace onnxio::detail::onnxtxt {

struct Survey {
    std::uint64_t bytes = 0;      ///< In memory, of nested messages and lists.
    bool needs_protobuf = false;  ///< Textproto has no unknown fields, nor NaN payloads.
    std::string_view unlisted{};  ///< An enum field whose number neither form would bring back.
};

inline void survey(const MessageInfo& type, const void* message, Survey& found) {
    found.needs_protobuf |= type.has_unknown_fields(message);
    for (const FieldInfo& field : type.fields) {
        const ValueRun run = field.values(message);
        found.bytes += std::uint64_t{run.count} * field.value_size;
        for (std::size_t index = 0; index < run.count; ++index) {
            const void* value = field.at(run, index);
            if (field.type == FieldType::message) {
                survey(field.message(), value, found);
            } else if (field.type == FieldType::float32) {
                found.needs_protobuf |= has_nan_payload<float>(load_native<std::uint32_t>(value));
            } else if (field.type == FieldType::float64) {
                found.needs_protobuf |= has_nan_payload<double>(load_native<std::uint64_t>(value));
            } else if (field.is_closed &&
                       find_enum_name(field.enum_values, load_native<std::int32_t>(value)).empty()) {
                found.unlisted = field.name;
            }
        }
    }
}

template <Message T>
Survey survey(const T& message) {
    Survey found;
    survey(describe<T>(), &message, found);
    return found;
}

template <Message T>
[[gnu::noinline]] void write_note(const T& rest, Sink& sink, const Limits& limits) {
    const Survey found = survey(rest);
    if (!found.unlisted.empty()) {
        sink.fail(Error(ErrorKind::invalid_model, concat("the field ", quote(found.unlisted),
                                                         " holds a number that its enum does not list")));
    } else if (found.needs_protobuf) {
        sink.put('"');
        write_base64(sink, protobuf_string(rest));
        sink.put('"');
    } else {
        sink.write("{ ");
        write_textproto(rest, sink, {.limits = limits}, TextprotoLayout::single_line);
        sink.write(" }");
    }
}

/// An error's offset is within `body`.
template <Message T>
Result<T> read_note(std::string_view body, const Limits& limits) {
    const bool is_text = body.starts_with('{') && body.ends_with('}');
    const bool is_binary = body.size() >= 2 && body.starts_with('"') && body.ends_with('"');
    if (!is_text && !is_binary) {
        return ParseError("expected '{ fields }' or quoted base64, up to the end of the line");
    }
    const std::string_view inside = body.substr(1, body.size() - 2);
    if (is_text) {
        Result<T> rest = read_textproto<T>(inside, {.limits = limits});
        if (!rest) {
            return ParseError(rest.error().cause(),
                              {.offset = rest.error().location().offset.value_or(0) + 1});
        }
        return rest;
    }
    std::string bytes;
    if (!decode_base64(inside, bytes)) {
        return ParseError("the quoted text is not base64");
    }
    Result<T> rest = read_protobuf<T>(bytes, {.limits = limits});
    if (!rest) {
        return ParseError(concat("the protobuf is malformed: ", rest.error().cause()));
    }
    return rest;
}

/// The parts of a type's outline. A text that shows a type shows all of them, so a note cannot add one.
template <class F>
inline constexpr bool is_outline = F::is_oneof || std::same_as<typename F::Value, TensorShapeProto> ||
                                   std::same_as<typename F::Owner, TensorShapeProto>;

/// Lays `rest` over `element`, and leaves it spent. What it sets replaces what the text said, except that
/// messages are laid over each other in turn, those of a list by position. A message that has lost its
/// counterpart to an edit would undo that edit, so its field is named in `stray`.
template <Message T>
void overlay(T& element, T& rest, std::string_view& stray) {
    for_each_field<T>([&]<class F>(F) {
        if (!F::present(rest)) {
            return;
        }
        auto& member = F::member(element);
        auto& given = F::member(rest);
        if (!F::is_message || (!F::present(element) && !is_outline<F>)) {
            member = std::move(given);
        } else if (F::values(rest).size() > F::values(element).size()) {
            stray = F::name;
        } else if constexpr (F::is_message && F::is_list) {
            for (std::size_t i = 0; i < given.size(); ++i) {
                overlay(member[i], given[i], stray);
            }
        } else if constexpr (F::is_message) {
            overlay(F::add(element), F::add(rest), stray);
        }
    });
    if (!rest.unknown_fields.empty()) {
        element.unknown_fields = std::move(rest.unknown_fields);
    }
}

}  // namespace onnxio::detail::onnxtxt
