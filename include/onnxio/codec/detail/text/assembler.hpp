#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/text/descriptor.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/limits.hpp"

namespace onnxio::detail {

/// What one value of a field is, in the words of an error.
inline std::string_view value_noun(const FieldInfo& field) noexcept {
    if (field.type == FieldType::message) {
        return "a message in braces";
    }
    if (field.type == FieldType::boolean) {
        return "true or false";
    }
    if (is_text(field.type)) {
        return "a string in quotes";
    }
    if (is_real(field.type)) {
        return "a number";
    }
    return field.enum_values.empty() ? "an integer" : "a name or an integer";
}

/// What JSON and textproto share once a value is read: the rules of the schema, the limits and the
/// storing. A step that fails returns false or null, and leaves a `cause` for the reader to place.
/// A slot is the place for one value of a field.
class Assembler {
public:
    ONNXIO_NOINLINE Assembler(const Limits& limits, std::size_t input_size)
        : limits_(limits), budget_(limits, input_size), pool_(input_size) {}

    const std::string& cause() const noexcept { return cause_; }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail(std::string_view cause) {
        cause_ = cause;
        return false;
    }

    /// For a cause that names the field.
    ONNXIO_COLD ONNXIO_NOINLINE bool fail(std::string_view before, const FieldInfo& field,
                                          std::string_view after = "") {
        return fail(concat(before, quote(field.name), after));
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_value(const FieldInfo& field) {
        return fail(concat(quote(field.name), " takes ", value_noun(field)));
    }

    bool fail_range(const FieldInfo& field) { return fail("the number is outside the range of ", field); }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_name(const MessageInfo& type, std::string_view name) {
        std::vector<std::string_view> names;
        for (const FieldInfo& field : type.fields) {
            names.push_back(field.name);
        }
        return fail(concat(type.name, " has no field ", quote(name), suggestion(name, names)));
    }

    /// Adds a field to those `seen` in one message. It may not come twice, or beside a rival.
    bool claim(const MessageInfo& type, const FieldInfo& field, FieldSet& seen) {
        if ((seen & (field.bit | field.rivals)) != 0) {
            return fail_claim(type, field, seen);
        }
        seen |= field.bit;
        return true;
    }

    bool allows_depth(std::size_t depth) { return depth <= limits_.max_depth || fail_depth(); }
    bool charge(const FieldInfo& field) { return budget_.take(field.value_size) || fail_budget(); }

    /// The slot for one more value of a field that is not a map.
    void* add(const FieldInfo& field, void* message) {
        return charge(field) ? field.add(message, pool_) : nullptr;
    }

    /// For integers, enums and booleans.
    bool set_integer(const FieldInfo& field, void* slot, bool negative, std::uint64_t magnitude) {
        if (magnitude > largest_magnitude(field, negative)) {
            return fail_range(field);
        }
        const std::uint64_t bits = negative ? 0 - magnitude : magnitude;
        if (field.is_closed && find_enum_name(field.enum_values, static_cast<std::int32_t>(bits)).empty()) {
            return fail_enum(field, static_cast<std::int32_t>(bits));
        }
        switch (field.value_size) {
            case 1:
                return store(slot, static_cast<std::uint8_t>(bits));
            case 4:
                return store(slot, static_cast<std::uint32_t>(bits));
            default:
                return store(slot, bits);
        }
    }

    bool set_enum(const FieldInfo& field, void* slot, std::string_view name) {
        for (const EnumValue& value : field.enum_values) {
            if (value.name == name) {
                return store(slot, value.number);
            }
        }
        return fail_enum(field, name);
    }

    /// A float is read through a double, because that is how protobuf's own writers chose its digits.
    static Parsed set_real(const FieldInfo& field, void* slot, bool negative, std::string_view digits) {
        double wide = 0;
        const Parsed parsed = digits.starts_with('-') ? Parsed::malformed : parse_float(digits, wide);
        if (field.type == FieldType::float64) {
            store(slot, bits_of(wide) | (negative ? FloatBits<double>::sign : 0));
            return parsed;
        }
        const std::uint32_t bits = is_nan(wide) ? FloatBits<float>::nan : narrowed_bits(wide);
        store(slot, bits | (negative ? FloatBits<float>::sign : 0));
        return is_finite(wide) && bits == FloatBits<float>::infinity ? Parsed::out_of_range : parsed;
    }

    bool set_text(const FieldInfo& field, void* slot, std::string_view text) {
        if (field.is_buffer) {
            *static_cast<Bytes*>(slot) = Bytes::copy(text);
        } else if (text.size() <= String::max_size()) {
            *static_cast<String*>(slot) = pool_.string(text);
        } else {
            return fail("", field, " cannot hold 4 GiB");
        }
        return true;
    }

private:
    template <class Bits>
    static bool store(void* slot, Bits bits) noexcept {
        std::memcpy(slot, &bits, sizeof bits);
        return true;
    }

    static std::uint64_t largest_magnitude(const FieldInfo& field, bool negative) noexcept {
        const std::uint64_t all_ones = max_of<std::uint64_t> >> (64 - 8 * field.value_size);
        if (is_signed(field.type)) {
            return all_ones / 2 + (negative ? 1 : 0);
        }
        if (negative) {
            return 0;
        }
        return field.type == FieldType::boolean ? 1 : all_ones;
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_enum(const FieldInfo& field, std::int32_t number) {
        return fail(concat(quote(field.name), " has no value numbered ", number));
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_enum(const FieldInfo& field, std::string_view name) {
        std::vector<std::string_view> names;
        for (const EnumValue& value : field.enum_values) {
            names.push_back(value.name);
        }
        return fail(concat(quote(field.name), " has no value named ", quote(name), suggestion(name, names)));
    }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_depth() { return fail(too_deep(limits_)); }
    ONNXIO_COLD ONNXIO_NOINLINE bool fail_budget() { return fail(budget_.exceeded()); }

    ONNXIO_COLD ONNXIO_NOINLINE bool fail_claim(const MessageInfo& type, const FieldInfo& field,
                                                FieldSet seen) {
        for (const FieldInfo& other : type.fields) {
            if ((other.bit & seen & field.rivals) != 0) {
                return fail(concat(quote(field.name), " cannot be set together with ", quote(other.name)));
            }
        }
        return fail("", field, " is given twice");
    }

    Limits limits_;
    Budget budget_;
    Pool pool_;
    std::string cause_;
};

}  // namespace onnxio::detail
