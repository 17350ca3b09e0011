// Seeded random messages of any type, from its field table, and mutations of files.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "onnxio/core/detail/fields.hpp"

namespace support {

/// What a format may be unable to carry.
struct Oddities {
    bool unknown_fields = true;
    bool invalid_utf8 = true;  ///< In string fields; bytes fields always have it.
    bool nan_payloads = true;  ///< Otherwise the only NaN is the positive, quiet one.
};

class RandomMessages {
public:
    explicit RandomMessages(std::uint64_t seed, Oddities oddities = {})
        : random_(seed), oddities_(oddities) {}

    template <onnxio::Message T>
    T make(int depth = 5) {
        T message;
        fill(message, depth);
        return message;
    }

    /// The same bytes with a few flipped, replaced, dropped, repeated or cut off.
    std::string mutate(std::string bytes) {
        for (std::size_t edits = 1 + below(4); edits > 0 && !bytes.empty(); --edits) {
            const std::size_t at = below(bytes.size());
            switch (below(8)) {
                case 0:
                    bytes.resize(at);
                    break;
                case 1:
                    bytes.erase(at, 1 + below(8));
                    break;
                case 2:
                    bytes.insert(at, bytes.substr(below(bytes.size()), below(32)));
                    break;
                case 3:
                    bytes[at] = static_cast<char>(random_());
                    break;
                default:
                    bytes[at] = static_cast<char>(bytes[at] ^ 1 << below(8));
            }
        }
        return bytes;
    }

    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }

    /// Any bit length is as likely as any other.
    std::uint64_t integer() {
        const std::size_t shift = below(64);
        const std::uint64_t value = below(4) == 0 ? below(3) : random_() >> shift;
        return below(5) == 0 ? ~value : value;
    }

private:
    using FieldType = onnxio::detail::FieldType;

    template <class T>
    void fill(T& message, int depth) {
        onnxio::detail::for_each_field<T>([&]<class F>(F) {
            if (below(5) < 3 || (F::is_message && depth == 0)) {
                return;
            }
            for (std::size_t count = F::is_list || F::is_map ? 1 + below(3) : 1; count > 0; --count) {
                if constexpr (F::is_map) {
                    typename F::Member::key_type key{};
                    set<F::row.key_type>(key, depth);
                    set<F::type>(F::member(message)[key], depth);
                } else {
                    set<F::type>(F::add(message), depth);
                }
            }
        });
        if (oddities_.unknown_fields && below(12) == 0) {
            // Field 1000 as a varint, or field 1001 as two bytes.
            message.unknown_fields = below(2) == 0 ? "\xC0\x3E\x07" : "\xCA\x3E\x02\xFF\x22";
        }
    }

    template <FieldType Type, class Value>
    void set(Value& value, int depth) {
        if constexpr (Type == FieldType::message) {
            fill(value, depth - 1);
        } else if constexpr (std::same_as<Value, onnxio::Bytes>) {
            value = onnxio::Bytes::copy(text(true));
        } else if constexpr (std::same_as<Value, onnxio::String>) {
            value = text(Type == FieldType::bytes || oddities_.invalid_utf8);
        } else if constexpr (Type == FieldType::boolean) {
            value = below(2) == 0;
        } else if constexpr (std::is_enum_v<Value>) {
            const auto& listed = onnxio::detail::EnumTable<Value>::values;
            const bool is_unlisted = Type != FieldType::enumeration && below(10) == 0;
            value = static_cast<Value>(is_unlisted ? 77 : listed[below(std::size(listed))].number);
        } else if constexpr (std::is_floating_point_v<Value>) {
            set_real(value);
        } else {
            value = static_cast<Value>(integer());
        }
    }

    template <class Real>
    void set_real(Real& value) {
        using Limits = std::numeric_limits<Real>;
        const Real notable[] = {
            0, -Real(0), 1, Real(0.1), Limits::infinity(), Limits::lowest(), Limits::denorm_min()};
        using Bits = onnxio::detail::BitsOf<Real>;
        const Bits nan = onnxio::detail::bits_of(Limits::infinity()) | static_cast<Bits>(random_()) | 1U;
        onnxio::detail::set_bits(value, below(8) == 0 ? nan : static_cast<Bits>(random_()));
        if (below(3) == 0) {
            value = notable[below(std::size(notable))];
        } else if (!oddities_.nan_payloads && std::isnan(value)) {
            value = Limits::quiet_NaN();
        }
    }

    std::string text(bool any_bytes) {
        static constexpr std::string_view pieces[] = {
            "x",      "y_1",     "Relu",     "float",        "inf",
            "/a/b.0", "7",       " ",        "\"",           "'",
            "\\",     "\n",      "\r",       "#@",           "}",
            "\x7F",   {"\0", 1}, "\xC3\xA9", "\xE2\x80\xA8", "\xF0\x9F\x98\x80"};
        std::string result;
        const bool is_plain = below(2) == 0;
        for (std::size_t count = below(4); count > 0; --count) {
            result += pieces[below(is_plain ? 3 : std::size(pieces))];
            if (any_bytes && !is_plain && below(4) == 0) {
                result += static_cast<char>(random_());
            }
        }
        return result;
    }

    std::mt19937_64 random_;
    Oddities oddities_;
};

}  // namespace support
