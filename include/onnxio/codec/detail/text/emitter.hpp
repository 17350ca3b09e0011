#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/descriptor.hpp"
#include "onnxio/codec/detail/text/plain_floats.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/detail/walk.hpp"

namespace onnxio::detail {

/// Python's protobuf takes the first precision from 6 up that reads back through a double. That is the
/// shortest spelling too, except for subnormals and four other magnitudes.
inline Decimal reference_decimal(const float& value) {
    const std::uint32_t bits = magnitude_bits(value);
    const bool is_lopsided =
        bits == bits_of(0x1p-96F) || bits == bits_of(0x1p87F) || bits == bits_of(0x1p90F);
    const bool rounds_twice = bits == 0x15AE43FD;
    if (!is_subnormal(value) && !is_lopsided && !rounds_twice) {
        return shortest_decimal(value);
    }
    for (int precision = 6;; ++precision) {
        const Decimal decimal = rounded_decimal(widened(value), precision);
        if (precision == 9 || narrowed_bits(nearest_float<double>(decimal)) == bits) {
            return decimal;
        }
    }
}

inline Decimal reference_decimal(const double& value) {
    return shortest_decimal(value);
}

/// What the JSON and textproto writers share: spelling, limits and the count of what they cannot carry.
class Emitter {
public:
    Emitter(Sink& sink, const CodecOptions& options) : sink_(sink), options_(options) {}

    /// One warning for each kind of loss.
    ONNXIO_NOINLINE void report_losses(std::string_view format) const {
        if (unknown_.count != 0) {
            options_.log.warning(concat(format, " cannot carry the unknown fields of ",
                                        counted(unknown_.count, "message"), unknown_.place()));
        }
        if (nans_.count != 0) {
            options_.log.warning(concat(format, " cannot carry the sign or payload of ",
                                        counted(nans_.count, "NaN"), nans_.place()));
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE void fail(ErrorKind kind, std::string_view cause, const FieldPath& path) {
        sink_.fail(Error(kind, cause, {.path = path.str()}));
    }

    /// Whether to write a message's fields. What is too deep to be read back is not written.
    bool enter(const MessageInfo& type, const void* message, std::size_t depth, const FieldPath& path) {
        if (!type.unknown_fields(message).empty()) {
            unknown_.add(path);
        }
        return allows_depth(depth, path);
    }

    bool allows_depth(std::size_t depth, const FieldPath& path) {
        if (depth > options_.limits.max_depth && !sink_.failed()) {
            fail_depth(path);
        }
        return !sink_.failed();
    }

    void lose_nan(const FieldPath& path) { nans_.add(path); }

    void indent(std::size_t levels) {
        constexpr std::size_t step = 32;
        for (std::size_t left = 2 * levels; left != 0;) {
            const std::size_t count = (std::min)(left, step);
            char* const out = sink_.reserve(step);
            std::memset(out, ' ', step);
            sink_.commit(out + count);
            left -= count;
        }
    }

    /// For every integer type, enums and booleans.
    void integer(const FieldInfo& field, const void* value) {
        switch (field.type) {
            case FieldType::boolean:
                return sink_.write(load_native<std::uint8_t>(value) != 0 ? "true" : "false");
            case FieldType::int64:
                return number(load_native<std::int64_t>(value));
            case FieldType::uint64:
            case FieldType::fixed64:
                return number(load_native<std::uint64_t>(value));
            case FieldType::uint32:
            case FieldType::fixed32:
                return number(std::uint64_t{load_native<std::uint32_t>(value)});
            default:
                return number(std::int64_t{load_native<std::int32_t>(value)});
        }
    }

    template <Real T>
    void finite(const T& value) {
        char* const room = sink_.reserve(longest_number);
        if constexpr (std::same_as<T, float>) {
            if (char* const end = write_plain_float(room, value)) {
                return sink_.commit(end);
            }
        }
        sink_.commit(write_decimal(room, has_sign(value), reference_decimal(value)));
    }

    /// The name of an enum's value; empty where it has none, which only an open enum allows.
    std::string_view name_of(const FieldInfo& field, const void* value, const FieldPath& path) {
        const auto number = load_native<std::int32_t>(value);
        const std::string_view name = find_enum_name(field.enum_values, number);
        if (name.empty() && field.is_closed) {
            fail_enum(number, path);
        }
        return name;
    }

private:
    struct Loss {
        std::size_t count = 0;
        std::string first{};

        ONNXIO_COLD ONNXIO_NOINLINE void add(const FieldPath& path) {
            if (count++ == 0) {
                first = path.str();
            }
        }
        std::string place() const {
            return concat(count == 1 ? ", at " : ", the first at ", first.empty() ? "the top level" : first);
        }
    };

    ONNXIO_COLD ONNXIO_NOINLINE void fail_depth(const FieldPath& path) {
        fail(ErrorKind::invalid_model, too_deep(options_.limits), path);
    }

    ONNXIO_COLD ONNXIO_NOINLINE void fail_enum(std::int32_t number, const FieldPath& path) {
        fail(ErrorKind::invalid_model, concat("its enum has no value numbered ", number), path);
    }

    template <class Integer>
    ONNXIO_NOINLINE void number(Integer value) {
        sink_.commit(write_number(sink_.reserve(longest_number), value));
    }

    Sink& sink_;
    const CodecOptions& options_;
    Loss unknown_;
    Loss nans_;
};

}  // namespace onnxio::detail
