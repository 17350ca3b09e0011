#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/text/assembler.hpp"
#include "onnxio/codec/detail/text/base64.hpp"
#include "onnxio/core/detail/attributes.hpp"

namespace onnxio::detail {

/// Whether `key` is `name` in camelCase.
constexpr bool is_camel_case_of(std::string_view key, std::string_view name) noexcept {
    bool starts_word = false;
    for (const char letter : name) {
        if (letter != '_') {
            const bool is_raised = starts_word && letter >= 'a' && letter <= 'z';
            if (!key.starts_with(is_raised ? static_cast<char>(letter - 'a' + 'A') : letter)) {
                return false;
            }
            key.remove_prefix(1);
        }
        starts_word = letter == '_';
    }
    return key.empty();
}

/// Reads a whole number exactly, however it is spelled: `100`, `100.0` or `1e2`.
inline Parsed parse_whole_number(std::string_view text, std::uint64_t& value) {
    if (const Parsed parsed = parse_integer(text, value); parsed != Parsed::malformed) {
        return parsed;
    }
    ScaledDigits number;
    if (!split_decimal(text, number)) {
        return Parsed::malformed;
    }
    for (; number.digits.ends_with('0'); ++number.scale) {
        number.digits.pop_back();
    }
    if (number.digits.empty()) {
        value = 0;
        return Parsed::ok;
    }
    if (number.scale < 0 || number.scale > 20) {
        return number.scale < 0 ? Parsed::malformed : Parsed::out_of_range;
    }
    return parse_integer(number.digits.append(static_cast<std::size_t>(number.scale), '0'), value);
}

enum class JsonScalar { null, boolean, number, string };

/// Fills a message from the events of a well-formed JSON document. Each returns false to stop.
class JsonBuilder {
public:
    JsonBuilder(const MessageInfo& type, void* message, Assembler& assembler)
        : root_{.type = &type, .message = message}, build_(assembler) {}

    /// Passes over the fields and the names of enum values that the schema lacks.
    void ignore_unknown_names() noexcept { ignores_unknown_ = true; }

    bool start_object() {
        if (frames_.empty()) {
            frames_.push_back(root_);
            return true;
        }
        Frame& top = frames_.back();
        if (top.field == nullptr) {
            return start_ignored();
        }
        if (top.field->map != nullptr && !top.is_open) {
            return open(top);
        }
        const FieldInfo& field = value_field(top);
        if (field.type != FieldType::message) {
            return fail_shape(top);
        }
        const std::size_t depth = top.depth + (top.field->map != nullptr ? 2 : 1);
        void* const slot = build_.allows_depth(depth) ? next_slot(top) : nullptr;
        if (slot != nullptr) {
            frames_.push_back({.type = &field.message(), .message = slot, .depth = depth});
        }
        return slot != nullptr;
    }

    bool start_array() {
        if (frames_.empty()) {
            return fail_root();
        }
        Frame& top = frames_.back();
        if (top.field == nullptr) {
            return start_ignored();
        }
        return top.field->is_repeated && top.field->map == nullptr && !top.is_open ? open(top)
                                                                                   : fail_shape(top);
    }

    /// Ends an object or an array.
    bool end() {
        if (frames_.back().is_open) {
            frames_.back().is_open = false;
        } else {
            frames_.pop_back();
        }
        return true;
    }

    bool key(std::string_view name) {
        Frame& top = frames_.back();
        if (top.type == nullptr) {
            return true;
        }
        if (top.is_open) {
            return start_entry(top, name);
        }
        top.field = find_field(*top.type, name, top.field);
        for (std::size_t i = 0; top.field == nullptr && i < top.type->fields.size(); ++i) {
            top.field = is_camel_case_of(name, top.type->fields[i].name) ? &top.type->fields[i] : nullptr;
        }
        return top.field != nullptr || ignores_unknown_ || build_.fail_name(*top.type, name);
    }

    /// `text` is a string's value, or the spelling of anything else.
    bool scalar(JsonScalar kind, std::string_view text) {
        if (frames_.empty()) {
            return fail_root();
        }
        Frame& top = frames_.back();
        if (top.field == nullptr) {
            return true;
        }
        if (kind == JsonScalar::null && !top.is_open) {
            return (top.seen & top.field->bit) == 0 || claim(top);
        }
        const FieldInfo& field = value_field(top);
        if (!accepts(field, kind)) {
            return fail_shape(top);
        }
        if (ignores_unknown_ && is_unknown_enum_name(field, text)) {
            return true;
        }
        void* const slot = next_slot(top);
        return slot != nullptr && set(field, slot, text);
    }

private:
    /// A message that is being read, or with no `type`, an object or array that is ignored.
    struct Frame {
        const MessageInfo* type = nullptr;
        void* message = nullptr;
        std::size_t depth = 0;
        FieldSet seen = 0;
        const FieldInfo* field = nullptr;  ///< That of the last key, unless it is ignored.
        bool is_open = false;              ///< The array or map of `field` has begun.
        void* mapped = nullptr;            ///< The slot of a map's last key.
    };

    static const FieldInfo& value_field(const Frame& frame) {
        return frame.is_open && frame.field->map != nullptr ? frame.field->message().fields[1] : *frame.field;
    }

    static bool accepts(const FieldInfo& field, JsonScalar kind) noexcept {
        if (field.type == FieldType::boolean) {
            return kind == JsonScalar::boolean;
        }
        return field.type != FieldType::message &&
               (kind == JsonScalar::string || (kind == JsonScalar::number && !is_text(field.type)));
    }

    static bool is_enum_name(const FieldInfo& field, std::string_view text) noexcept {
        return !field.enum_values.empty() && !text.empty() && text[0] > '9';
    }

    static bool is_unknown_enum_name(const FieldInfo& field, std::string_view text) noexcept {
        return is_enum_name(field, text) &&
               std::none_of(field.enum_values.begin(), field.enum_values.end(),
                            [text](const EnumValue& value) { return value.name == text; });
    }

    bool start_ignored() {
        frames_.push_back({.depth = frames_.back().depth + 1});
        return build_.allows_depth(frames_.back().depth);
    }

    bool claim(Frame& frame) { return build_.claim(*frame.type, *frame.field, frame.seen); }

    bool open(Frame& frame) {
        frame.is_open = true;
        return claim(frame);
    }

    void* next_slot(Frame& frame) {
        if (!frame.is_open && !(frame.field->is_repeated ? fail_shape(frame) : claim(frame))) {
            return nullptr;
        }
        return frame.field->map != nullptr ? frame.mapped : build_.add(*frame.field, frame.message);
    }

    bool start_entry(Frame& frame, std::string_view name) {
        const FieldInfo& field = *frame.field;
        if (!build_.allows_depth(frame.depth + 1) || !build_.charge(field)) {
            return false;
        }
        const std::size_t before = field.values(frame.message).count;
        bool has_key = false;
        frame.mapped = field.map->insert(frame.message, [&](void* entry) {
            const FieldInfo& key_field = field.message().fields[0];
            void* const slot = build_.add(key_field, entry);
            has_key = slot != nullptr && set(key_field, slot, name);
        });
        return has_key && (field.values(frame.message).count > before || fail_key(field, name));
    }

    bool set(const FieldInfo& field, void* slot, std::string_view text) {
        switch (field.type) {
            case FieldType::string:
                return build_.set_text(field, slot, text);
            case FieldType::bytes:
                return decode_base64(text, bytes_)
                           ? build_.set_text(field, slot, bytes_)
                           : build_.fail("", field, " holds bytes, which JSON spells in base64");
            case FieldType::boolean:
                return text == "true" || text == "false"
                           ? build_.set_integer(field, slot, false, text == "true" ? 1 : 0)
                           : build_.fail_value(field);
            default:
                return set_number(field, slot, text);
        }
    }

    bool set_number(const FieldInfo& field, void* slot, std::string_view text) {
        const bool negative = text.starts_with('-');
        if (is_enum_name(field, text)) {
            return build_.set_enum(field, slot, text);
        }
        text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
        std::uint64_t magnitude = 0;
        const bool real = is_real(field.type);
        switch (real ? Assembler::set_real(field, slot, negative, text)
                     : parse_whole_number(text, magnitude)) {
            case Parsed::ok:
                return real || build_.set_integer(field, slot, negative, magnitude);
            case Parsed::out_of_range:
                return build_.fail_range(field);
            default:
                return build_.fail_value(field);
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_key(const FieldInfo& field, std::string_view key) {
        return build_.fail(concat(quote(field.name), " has the key ", quote(key), " twice"));
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_root() {
        return build_.fail(concat("expected an object with the fields of ", root_.type->name));
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_shape(const Frame& frame) {
        const FieldInfo& field = *frame.field;
        if (!field.is_repeated) {
            return build_.fail_value(field);
        }
        if (frame.is_open) {
            return build_.fail(
                concat("each item of ", quote(field.name), " is ", value_noun(value_field(frame))));
        }
        return build_.fail("", field, field.map != nullptr ? " takes an object" : " takes an array");
    }

    Frame root_;
    Assembler& build_;
    std::vector<Frame> frames_;
    std::string bytes_;
    bool ignores_unknown_ = false;
};

}  // namespace onnxio::detail
