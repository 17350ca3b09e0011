// What the JSON and textproto tests share: a message with every kind of field, and short ways to write.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/output.hpp"
#include "onnxio/core/equality.hpp"

namespace onnxio {

struct Sample {
    enum Closed : std::int32_t { RED = 0, GREEN = 1 };
    enum Open : std::int32_t { NONE = 0, SOME = 1 };

    struct Leaf {
        Field<std::int32_t> size{};
        String unknown_fields{};
    };

    Field<std::int32_t> i32{};
    Field<std::int64_t> i64{};
    Field<std::uint32_t> u32{};
    Field<std::uint64_t> fixed{};
    std::vector<float> floats{};
    std::vector<double> doubles{};
    std::vector<std::uint8_t> flags{};
    String doc_string{};
    Bytes raw{};
    Field<Closed> closed{};
    Field<Open> open{};
    Field<Closed> typed{};
    Box<Sample> child{};
    std::vector<Leaf> leaves{};
    std::variant<std::monostate, bool, String> choice{};
    std::map<String, Leaf> by_name{};
    std::map<std::uint32_t, std::uint64_t> by_number{};
    String unknown_fields{};
};

template <>
struct detail::EnumTable<Sample::Closed> {
    static constexpr std::string_view name = "Closed";
    static constexpr EnumValue values[] = {{Sample::RED, "RED"}, {Sample::GREEN, "GREEN"}};
};

template <>
struct detail::EnumTable<Sample::Open> {
    static constexpr std::string_view name = "Open";
    static constexpr bool is_open = true;
    static constexpr EnumValue values[] = {{Sample::NONE, "NONE"}, {Sample::SOME, "SOME"}};
};

template <>
struct detail::Table<Sample::Leaf> {
    static constexpr std::string_view name = "Leaf";
    static constexpr auto rows =
        make_rows(row(1, "size", &Sample::Leaf::size, FieldType::int32, implicit_presence));
};

template <>
struct detail::Table<Sample> {
    using M = Sample;
    static constexpr std::string_view name = "Sample";
    static constexpr auto rows = make_rows(                                          //
        row(1, "i32", &M::i32, FieldType::int32),                                    //
        row(2, "i64", &M::i64, FieldType::int64),                                    //
        row(3, "u32", &M::u32, FieldType::uint32),                                   //
        row(4, "fixed", &M::fixed, FieldType::fixed64),                              //
        row(5, "floats", &M::floats, FieldType::float32),                            //
        row(6, "doubles", &M::doubles, FieldType::float64),                          //
        row(7, "flags", &M::flags, FieldType::boolean),                              //
        row(8, "doc_string", &M::doc_string, FieldType::string),                     //
        row(9, "raw", &M::raw, FieldType::bytes),                                    //
        row(10, "closed", &M::closed, FieldType::enumeration),                       //
        row(11, "open", &M::open, FieldType::enumeration),                           //
        row(12, "typed", &M::typed, FieldType::int32),                               //
        row(13, "child", &M::child, FieldType::message),                             //
        row(14, "leaves", &M::leaves, FieldType::message),                           //
        oneof_row(15, "yes", &M::choice, 1, FieldType::boolean),                     //
        oneof_row(16, "word", &M::choice, 2, FieldType::string),                     //
        map_row(17, "by_name", &M::by_name, FieldType::string, FieldType::message),  //
        map_row(18, "by_number", &M::by_number, FieldType::uint32, FieldType::fixed64));
};

inline Sample full_sample() {
    return {.i32 = -2147483647 - 1,
            .i64 = 0,
            .u32 = 4294967295U,
            .fixed = detail::max_of<std::uint64_t>,
            .floats = {1, -0.0F, 1e-5F},
            .doubles = {0.1},
            .flags = {1, 0},
            .doc_string = "\"\xC3\xA9\xF0\x9F\x98\x80'\n\x7F/",
            .raw = Bytes::copy(std::string("\0a\xFF\\", 4)),
            .closed = Sample::GREEN,
            .open = 7,
            .typed = Sample::GREEN,
            .child = Sample(),
            .leaves = {{.size = 3}, {}},
            .choice = false,
            .by_name = {{"b", {.size = 1}}, {"a", {}}},
            .by_number = {{0, 0}}};
}

inline Sample nested_sample(int depth) {
    Sample root;
    for (Sample* inner = &root; depth > 0; --depth) {
        inner = &inner->child.edit();
    }
    return root;
}

inline std::vector<float> floats_of(const std::vector<std::uint32_t>& patterns) {
    std::vector<float> floats(patterns.size());
    for (std::size_t i = 0; i < floats.size(); ++i) {
        detail::set_bits(floats[i], patterns[i]);
    }
    return floats;
}

/// Options whose warnings are added to `lines`.
inline detail::CodecOptions warning_into(std::vector<std::string>& lines) {
    return {.log = [&lines](LogLevel, std::string_view line) { lines.emplace_back(line); }};
}

template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : result.error().what();
}

}  // namespace onnxio
