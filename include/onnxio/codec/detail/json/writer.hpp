#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/base64.hpp"
#include "onnxio/codec/detail/text/emitter.hpp"
#include "onnxio/core/detail/attributes.hpp"

namespace onnxio::detail {

/// Whether a byte stands for itself in a JSON string of pure ASCII.
constexpr bool is_plain_in_json(char byte) noexcept {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

ONNXIO_NOINLINE inline void write_json_escape(Sink& sink, std::uint32_t code_point) {
    constexpr std::string_view bytes = "\"\\\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\bfnrt";
    if (code_point > 0xFFFF) {
        write_json_escape(sink, 0xD800 + ((code_point - 0x10000) >> 10U));
        return write_json_escape(sink, 0xDC00 + (code_point & 0x3FFU));
    }
    sink.put('\\');
    const std::size_t index = bytes.find(static_cast<char>(code_point));
    if (code_point < 0x80 && index != std::string_view::npos) {
        return sink.put(letters[index]);
    }
    sink.put('u');
    for (const unsigned shift : {12U, 8U, 4U, 0U}) {
        sink.put(hex_digit(code_point >> shift));
    }
}

/// Writes a quoted string of pure ASCII. It stops and returns false where `text` is not UTF-8.
[[nodiscard]] inline bool write_json_string(Sink& sink, std::string_view text) {
    sink.put('"');
    while (true) {
        std::size_t plain = 0;
        while (plain < text.size() && is_plain_in_json(text[plain])) {
            ++plain;
        }
        sink.write(text.substr(0, plain));
        text.remove_prefix(plain);
        if (text.empty()) {
            sink.put('"');
            return true;
        }
        const CodePoint next = first_code_point(text);
        if (next.length == 0) {
            return false;
        }
        write_json_escape(sink, next.value);
        text.remove_prefix(next.length);
    }
}

class JsonWriter {
public:
    JsonWriter(Sink& sink, const CodecOptions& options, bool shows_empty_lists = false)
        : sink_(sink), emit_(sink, options), shows_empty_lists_(shows_empty_lists) {}

    void write(const MessageInfo& type, const void* message) {
        object(type, message, 0, FieldPath());
        emit_.report_losses("JSON");
    }

private:
    FieldRange fields_to_show(const MessageInfo& type, const void* message) const {
        FieldSet shown = type.present(message);
        if (shows_empty_lists_) {
            for (const FieldInfo& field : type.fields) {
                shown |= field.is_repeated ? field.bit : 0;
            }
        }
        return type.fields_in(shown);
    }

    void object(const MessageInfo& type, const void* message, std::size_t depth, const FieldPath& path) {
        if (!emit_.enter(type, message, depth, path)) {
            return;
        }
        open('{');
        for (const FieldInfo& field : fields_to_show(type, message)) {
            const ValueRun run = field.values(message);
            start_item();
            quoted(field.name);
            sink_.write(": ");
            if (field.map != nullptr) {
                map(field, message, depth + 1, path);
            } else if (field.is_repeated) {
                array(field, run, depth, path);
            } else {
                value(field, run.first, depth, path.child(field.name));
            }
        }
        close('}');
    }

    void array(const FieldInfo& field, ValueRun run, std::size_t depth, const FieldPath& path) {
        open('[');
        for (std::size_t index = 0; index < run.count; ++index) {
            start_item();
            value(field, field.at(run, index), depth, path.child(field.name, index));
        }
        close(']');
    }

    /// An entry takes a level of depth, as it does in binary.
    void map(const FieldInfo& field, const void* message, std::size_t depth, const FieldPath& path) {
        if (!emit_.allows_depth(depth, path)) {
            return;
        }
        const MessageInfo& entry = field.message();
        std::size_t index = 0;
        open('{');
        field.map->each(message, [&](const void* key, const void* mapped) {
            const FieldPath place = path.child(field.name, index++);
            start_item();
            if (entry.fields[0].type == FieldType::string) {
                string(text_of(entry.fields[0], key), place);
            } else {
                quoted_integer(entry.fields[0], key);
            }
            sink_.write(": ");
            value(entry.fields[1], mapped, depth, place);
        });
        close('}');
    }

    void value(const FieldInfo& field, const void* held, std::size_t depth, const FieldPath& path) {
        switch (field.type) {
            case FieldType::message:
                return object(field.message(), held, depth + 1, path);
            case FieldType::string:
                return string(text_of(field, held), path);
            case FieldType::bytes:
                sink_.put('"');
                write_base64(sink_, text_of(field, held));
                return sink_.put('"');
            case FieldType::float32:
                return real(*static_cast<const float*>(held), path);
            case FieldType::float64:
                return real(*static_cast<const double*>(held), path);
            case FieldType::enumeration: {
                const std::string_view name = emit_.name_of(field, held, path);
                return name.empty() ? emit_.integer(field, held) : quoted(name);
            }
            default:
                return field.value_size == 8 ? quoted_integer(field, held) : emit_.integer(field, held);
        }
    }

    void string(std::string_view text, const FieldPath& path) {
        if (!write_json_string(sink_, text) && !sink_.failed()) {
            fail_string(text, path);
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE void fail_string(std::string_view text, const FieldPath& path) {
        emit_.fail(ErrorKind::unsupported,
                   concat("JSON cannot carry ", quote(text), ", which is not UTF-8; the other formats can"),
                   path);
    }

    template <Real T>
    void real(const T& number, const FieldPath& path) {
        if (is_nan(number)) {
            if (bits_of(number) != FloatBits<T>::nan) {
                emit_.lose_nan(path);
            }
            quoted("NaN");
        } else if (!is_finite(number)) {
            quoted(has_sign(number) ? "-Infinity" : "Infinity");
        } else if (std::same_as<T, float> && magnitude_bits(number) == FloatBits<T>::infinity - 1) {
            // The nearest spelling, 3.4028235e+38, is above the largest float, and some readers refuse it.
            sink_.write(has_sign(number) ? "-3.4028234e+38" : "3.4028234e+38");
        } else {
            emit_.finite(number);
        }
    }

    ONNXIO_NOINLINE void quoted(std::string_view word) {
        sink_.put('"');
        sink_.write(word);
        sink_.put('"');
    }

    void quoted_integer(const FieldInfo& field, const void* held) {
        sink_.put('"');
        emit_.integer(field, held);
        sink_.put('"');
    }

    void open(char bracket) {
        sink_.put(bracket);
        ++indent_;
        is_empty_ = true;
    }

    void start_item() {
        if (!is_empty_) {
            sink_.put(',');
        }
        is_empty_ = false;
        new_line();
    }

    void close(char bracket) {
        --indent_;
        if (!is_empty_) {
            new_line();
        }
        is_empty_ = false;
        sink_.put(bracket);
    }

    ONNXIO_NOINLINE void new_line() {
        sink_.put('\n');
        emit_.indent(indent_);
    }

    Sink& sink_;
    Emitter emit_;
    bool shows_empty_lists_;
    std::size_t indent_ = 0;
    bool is_empty_ = true;  ///< The innermost object or array has no item yet.
};

template <Message T>
void write_json(const T& message, Sink& sink, const CodecOptions& options = {}) {
    JsonWriter(sink, options).write(describe<T>(), &message);
}

}  // namespace onnxio::detail
