#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/json/reader.hpp"
#include "onnxio/codec/detail/json/writer.hpp"
#include "onnxio/codec/detail/textproto/reader.hpp"
#include "onnxio/codec/detail/textproto/writer.hpp"
#include "onnxio/compat/detail/structs.hpp"
#include "onnxio/compat/text.hpp"

// A part of `compat.cpp`: the conversions, and the text formats, which go by way of the structs.
namespace onnxio::compat {
namespace detail {

namespace codec = onnxio::detail;

void fill_struct(void* twin, const Message& message, RawData raw_data) {
    codec::Pool pool(0);
    fill_fields(twin, struct_type_of(message).describe(), message, raw_data, pool);
}

void merge_struct(Message& message, const void* twin) {
    merge_fields(message, struct_type_of(message).describe(), twin);
}

/// Appends what a `TextWriter` makes of a message, however deep that is.
template <class TextWriter, class... Settings>
Result<void> print(const Message& message, std::string& text, Settings... settings) {
    const AnyStruct twin(message);
    fill_struct(twin.object.get(), message, RawData::borrow);
    codec::Sink sink([&text](std::string_view piece) {
        text += piece;
        return Result<void>();
    });
    const codec::CodecOptions options{.limits = {.max_depth = codec::max_of<std::size_t>}};
    TextWriter(sink, options, settings...).write(twin.info, twin.object.get());
    return sink.finish();
}

static bool report(const Result<void>& status, const Message& message) {
    if (!status) {
        std::fprintf(stderr, "onnxio: in the text of %s: %s\n", message.GetTypeName().c_str(),
                     status.error().what());
    }
    return status.has_value();
}

static bool print_textproto(const Message& message, std::string& text, codec::TextprotoLayout layout) {
    return report(print<codec::TextprotoWriter>(message, text, layout), message);
}

/// Makes every number and string present that is not in a oneof, at all depths.
static void add_defaults(Message& message) {
    const Layout& layout = Access::layout(message);
    for (const Field& field : layout) {
        if (field.kind != Kind::message && !is_list(field.label) && (layout.oneof & bit_of(field.row)) == 0) {
            add_value(message, layout, field);
        }
    }
    for_each_child(message, add_defaults);
}

/// Spells our JSON as protobuf's C++ library does. Each line holds at most one name, and starts with it.
static void restyle_json(std::string_view json, const JsonPrintOptions& options, std::string& styled) {
    while (!json.empty()) {
        std::string_view line = json.substr(0, json.find('\n'));
        json.remove_prefix((std::min)(line.size() + 1, json.size()));
        const std::size_t indent = line.find_first_not_of(' ');
        line.remove_prefix(indent);
        styled.append(options.add_whitespace ? indent / 2 : 0, ' ');
        const std::size_t end = line.find_first_of("\"\\", 1);
        if (line.starts_with('"') && line.substr(end).starts_with("\": ")) {
            for (std::size_t i = 0; i < end; ++i) {
                const bool starts_word = line[i] == '_' && !options.preserve_proto_field_names;
                styled += starts_word ? static_cast<char>(line[++i] - 'a' + 'A') : line[i];
            }
            styled += options.add_whitespace ? "\": " : "\":";
            line.remove_prefix(end + 3);
        }
        styled += line;
        styled += options.add_whitespace ? "\n" : "";
    }
}

}  // namespace detail

std::string Message::DebugString() const {
    std::string text;
    TextFormat::PrintToString(*this, &text);
    return text;
}

std::string Message::ShortDebugString() const {
    std::string text;
    detail::print_textproto(*this, text, detail::codec::TextprotoLayout::single_line);
    return text;
}

void Message::PrintDebugString() const {
    std::fputs(DebugString().c_str(), stdout);
}

bool TextFormat::PrintToString(const Message& message, std::string* output) {
    output->clear();
    return detail::print_textproto(message, *output, detail::codec::TextprotoLayout::lines);
}

bool TextFormat::Print(const Message& message, ZeroCopyOutputStream* output) {
    std::string text;
    return PrintToString(message, &text) && text.size() <= INT_MAX &&
           detail::ZeroCopyTarget(*output).write(text.data(), static_cast<int>(text.size()));
}

bool TextFormat::MergeFromString(detail::Text text, Message* message) {
    const detail::AnyStruct twin(*message);
    detail::codec::Assembler assembler(Limits(), text.size);
    detail::codec::TextprotoReader reader({text.data, text.size}, assembler);
    if (!detail::report(reader.read(twin.info, twin.object.get()), *message)) {
        return false;
    }
    detail::merge_struct(*message, twin.object.get());
    return true;
}

bool TextFormat::ParseFromString(detail::Text text, Message* message) {
    message->Clear();
    return MergeFromString(text, message);
}

bool TextFormat::Merge(ZeroCopyInputStream* input, Message* message) {
    std::string text;
    const void* data = nullptr;
    for (int size = 0; input->Next(&data, &size);) {
        text.append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    }
    return MergeFromString(text, message);
}

bool TextFormat::Parse(ZeroCopyInputStream* input, Message* message) {
    message->Clear();
    return Merge(input, message);
}

JsonStatus MessageToJsonString(const Message& message, std::string* output, const JsonPrintOptions& options) {
    detail::BoxedMessage filled;
    if (options.always_print_primitive_fields) {
        filled.reset(message.New());
        filled->CopyFrom(message);
        detail::add_defaults(*filled);
    }
    const bool shows_empty_lists =
        options.always_print_primitive_fields || options.always_print_fields_with_no_presence;
    std::string json;
    const Result<void> status =
        detail::print<detail::codec::JsonWriter>(filled ? *filled : message, json, shows_empty_lists);
    if (!status) {
        return JsonStatus(status.error().what());
    }
    detail::restyle_json(json, options, *output);
    return {};
}

JsonStatus JsonStringToMessage([[maybe_unused]] detail::Text text, Message* message,
                               [[maybe_unused]] const JsonParseOptions& options) {
    message->Clear();
#if ONNXIO_HAS_JSON
    const detail::AnyStruct twin(*message);
    detail::codec::JsonReader reader({text.data, text.size}, Limits(), twin.info, twin.object.get());
    if (options.ignore_unknown_fields) {
        reader.ignore_unknown_names();
    }
    if (const Result<void> status = reader.read<nlohmann::json>(); !status) {
        return JsonStatus(status.error().what());
    }
    detail::merge_struct(*message, twin.object.get());
    return {};
#else
    return JsonStatus(detail::codec::read_json<ModelProto>({}).error().what());  // which says what to install
#endif
}

}  // namespace onnxio::compat
