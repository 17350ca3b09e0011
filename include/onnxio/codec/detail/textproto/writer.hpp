#pragma once

#include <cstddef>
#include <string_view>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/emitter.hpp"
#include "onnxio/codec/detail/textproto/strings.hpp"
#include "onnxio/core/detail/attributes.hpp"

namespace onnxio::detail {

enum class TextprotoLayout {
    lines,        ///< One value to a line, as the reference writes.
    single_line,  ///< `a: 1 b { c: 2 }`, with no space or line break at either end.
};

class TextprotoWriter {
public:
    TextprotoWriter(Sink& sink, const CodecOptions& options, TextprotoLayout layout)
        : sink_(sink), emit_(sink, options), single_line_(layout == TextprotoLayout::single_line) {}

    ONNXIO_NOINLINE void write(const MessageInfo& type, const void* message) {
        fields(type, message, FieldPath());
        if (started_ && !single_line_) {
            sink_.put('\n');
        }
        emit_.report_losses("textproto");
    }

private:
    void fields(const MessageInfo& type, const void* message, const FieldPath& path) {
        if (!emit_.enter(type, message, depth_, path)) {
            return;
        }
        for (const FieldInfo& field : type.fields_set_in(message)) {
            if (field.map != nullptr) {
                entries(field, message, path);
                continue;
            }
            const ValueRun run = field.values(message);
            for (std::size_t index = 0; index < run.count; ++index) {
                const FieldPath place =
                    path.child(field.name, field.is_repeated ? index : FieldPath::singular);
                named_value(field, field.at(run, index), place);
            }
        }
    }

    void entries(const FieldInfo& field, const void* message, const FieldPath& path) {
        const MessageInfo& entry = field.message();
        std::size_t index = 0;
        field.map->each(message, [&](const void* key, const void* value) {
            const FieldPath place = path.child(field.name, index++);
            open(field);
            if (emit_.allows_depth(depth_, place)) {
                entry_part(entry.fields[0], key, place);
                entry_part(entry.fields[1], value, place);
            }
            close();
        });
    }

    /// As in proto3, a key or value that is zero or empty goes without saying.
    void entry_part(const FieldInfo& field, const void* value, const FieldPath& path) {
        if (!is_zero(field, value)) {
            named_value(field, value, path);
        }
    }

    void named_value(const FieldInfo& field, const void* value, const FieldPath& path) {
        if (field.type == FieldType::message) {
            open(field);
            fields(field.message(), value, path);
            close();
        } else {
            start_line();
            sink_.write(field.name);
            sink_.write(": ");
            scalar(field, value, path);
        }
    }

    void scalar(const FieldInfo& field, const void* value, const FieldPath& path) {
        switch (field.type) {
            case FieldType::string:
                return write_literal(sink_, text_of(field, value), is_utf8(text_of(field, value)));
            case FieldType::bytes:
                return write_literal(sink_, text_of(field, value), false);
            case FieldType::float32:
                return real(*static_cast<const float*>(value), path);
            case FieldType::float64:
                return real(*static_cast<const double*>(value), path);
            case FieldType::enumeration: {
                const std::string_view name = emit_.name_of(field, value, path);
                return name.empty() ? emit_.integer(field, value) : sink_.write(name);
            }
            default:
                return emit_.integer(field, value);
        }
    }

    template <Real T>
    void real(const T& value, const FieldPath& path) {
        if (is_finite(value)) {
            return emit_.finite(value);
        }
        if (is_nan(value) && magnitude_bits(value) != FloatBits<T>::nan) {
            emit_.lose_nan(path);
        }
        sink_.commit(write_number(sink_.reserve(longest_number), value));
    }

    void open(const FieldInfo& field) {
        start_line();
        sink_.write(field.name);
        sink_.write(" {");
        ++depth_;
    }

    void close() {
        --depth_;
        start_line();
        sink_.put('}');
    }

    ONNXIO_NOINLINE void start_line() {
        if (started_) {
            sink_.put(single_line_ ? ' ' : '\n');
            emit_.indent(single_line_ ? 0 : depth_);
        }
        started_ = true;
    }

    Sink& sink_;
    Emitter emit_;
    bool single_line_;
    bool started_ = false;
    std::size_t depth_ = 0;
};

template <Message T>
void write_textproto(const T& message, Sink& sink, const CodecOptions& options = {},
                     TextprotoLayout layout = TextprotoLayout::lines) {
    TextprotoWriter(sink, options, layout).write(describe<T>(), &message);
}

}  // namespace onnxio::detail
