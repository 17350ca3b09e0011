#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/fields.hpp"

// The first of the writer's two passes. A length stands before what it measures, so a stream needs every
// length before it starts.
namespace onnxio::detail {
namespace wire {

/// The length of each nested message, map entry and packed list, in the order they are written.
class Lengths {
public:
    /// Keeps a place for a length that is not known yet.
    std::size_t open() {
        lengths_.emplace_back();
        return lengths_.size() - 1;
    }

    /// Fills the place, and returns the size of the length and what it measures.
    std::uint64_t close(std::size_t place, std::uint64_t length) noexcept {
        lengths_[place] = length;
        return varint_size(length) + length;
    }

    std::uint64_t next() noexcept { return lengths_[read_++]; }

private:
    std::vector<std::uint64_t> lengths_;
    std::size_t read_ = 0;
};

template <Message T>
std::uint64_t measure_fields(Lengths& lengths, const T& message);

/// The size of one value, without its tag.
template <FieldType Type, class Value>
std::uint64_t measure_value(Lengths& lengths, const Value& value) {
    if constexpr (Type == FieldType::message) {
        const std::size_t place = lengths.open();
        return lengths.close(place, measure_fields(lengths, value));
    } else if constexpr (wire_type_of(Type) == WireType::delimited) {
        return varint_size(value.size()) + std::uint64_t{value.size()};
    } else if constexpr (wire_type_of(Type) == WireType::varint) {
        return varint_size(to_varint(value));
    } else {
        return sizeof value;
    }
}

template <FieldType Type, class Value>
[[gnu::noinline]] std::uint64_t measure_list(Lengths& lengths, const std::vector<Value>& list,
                                             std::uint64_t tag_size) {
    std::uint64_t size = tag_size * list.size();
    for (const Value& value : list) {
        size += measure_value<Type>(lengths, value);
    }
    return size;
}

template <class F>
std::uint64_t measure_field(Lengths& lengths, const typename F::Owner& message) {
    constexpr std::uint64_t tag_size = varint_size(make_tag(F::number, WireType::varint));
    if (!F::present(message)) {
        return 0;
    }
    if constexpr (F::is_map) {
        std::uint64_t size = 0;
        for (const auto& [key, value] : F::member(message)) {
            const std::size_t place = lengths.open();
            const std::uint64_t key_size = 1 + measure_value<F::row.key_type>(lengths, key);
            size += tag_size + lengths.close(place, key_size + 1 + measure_value<F::type>(lengths, value));
        }
        return size;
    } else if constexpr (F::is_packed) {
        return tag_size +
               lengths.close(lengths.open(), measure_list<F::type>(lengths, F::member(message), 0));
    } else if constexpr (F::is_list) {
        return measure_list<F::type>(lengths, F::member(message), tag_size);
    } else {
        return tag_size + measure_value<F::type>(lengths, F::get(message));
    }
}

template <Message T>
[[gnu::noinline]] std::uint64_t measure_fields(Lengths& lengths, const T& message) {
    std::uint64_t size = message.unknown_fields.size();
    for_each_field<T>([&]<class F>(F) { size += measure_field<F>(lengths, message); });
    return size;
}

}  // namespace wire

template <Message T>
std::uint64_t protobuf_size(const T& message) {
    wire::Lengths lengths;
    return wire::measure_fields(lengths, message);
}

}  // namespace onnxio::detail
