#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/compat/detail/access.hpp"
#include "onnxio/compat/detail/reader.hpp"

// Shows the classes to the two passes of the binary writer.
namespace onnxio::compat::detail {

template <class Pass>
void show_numbers(Pass& pass, std::uint32_t tag, Kind kind, const void* first, std::size_t count) {
    using wire::WireType;
    if (kind == Kind::int64) {
        pass.template numbers<WireType::varint>(tag, static_cast<const std::int64_t*>(first), count);
    } else if (kind == Kind::float32) {
        pass.template numbers<WireType::fixed32>(tag, static_cast<const float*>(first), count);
    } else if (kind == Kind::float64) {
        pass.template numbers<WireType::fixed64>(tag, static_cast<const double*>(first), count);
    } else {
        // Read as bytes, because the one value of an enum field is no `int32_t`.
        const auto single = onnxio::detail::load_native<std::int32_t>(first);
        pass.template numbers<WireType::varint>(
            tag, count == 1 ? &single : static_cast<const std::int32_t*>(first), count);
    }
}

template <class Pass>
void show_fields(Pass& pass, const Message& message) {
    for (const Field& field : Access::fields_set_in(message)) {
        const int count = count_of(message, field);
        if (count == 0) {
            continue;
        }
        const std::uint32_t delimited = wire::make_tag(field.number, wire::WireType::delimited);
        if (field.kind == Kind::string) {
            for (int index = 0; index < count; ++index) {
                pass.bytes(delimited, *static_cast<const std::string*>(value_at(message, field, index)));
            }
        } else if (field.kind == Kind::message) {
            for (int index = 0; index < count; ++index) {
                const std::size_t mark = pass.enter(delimited);
                show_fields(pass, *static_cast<const Message*>(value_at(message, field, index)));
                pass.leave(delimited, mark);
            }
        } else if (field.label == Label::packed) {
            const std::size_t mark = pass.enter(delimited);
            show_numbers(pass, wire::no_tag, field.kind, value_at(message, field, 0),
                         static_cast<std::size_t>(count));
            pass.leave(delimited, mark);
        } else {
            show_numbers(pass, wire::make_tag(field.number, wire_type_of(field.kind)), field.kind,
                         value_at(message, field, 0), static_cast<std::size_t>(count));
        }
    }
    if (Access::has_unknown_fields(message)) {
        pass.bytes(wire::no_tag, message.unknown_fields());
    }
}

/// Measures a message, and then writes it on request.
class Writer {
public:
    explicit Writer(const Message& message) : message_(message) { show_fields(plan_, message); }

    std::size_t size() const noexcept { return static_cast<std::size_t>(plan_.size()); }

    /// Whether it is small enough for protobuf to read.
    bool fits() const noexcept { return plan_.size() <= INT_MAX; }

    /// `take` gets each piece, and returns false to fail.
    template <class Take>
    bool write(Take take) const {
        return write_to([&take](std::string_view piece) {
            return take(piece) ? Result<void>() : Error(ErrorKind::io, "the output failed");
        });
    }

private:
    bool write_to(onnxio::detail::Sink::Drain drain) const {
        if (!fits()) {
            return false;
        }
        onnxio::detail::Sink sink(std::move(drain));
        wire::Output output(sink, plan_, nullptr);
        show_fields(output, message_);
        return sink.finish().has_value();
    }

    const Message& message_;
    wire::Plan plan_{wire::PassSettings()};
};

}  // namespace onnxio::compat::detail
