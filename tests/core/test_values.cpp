#include <array>
#include <map>
#include <sstream>
#include <unordered_set>

#include "onnxio/core/detail/pool.hpp"
#include "onnxio/schema.hpp"
#include "support/support.hpp"

using namespace onnxio;
using namespace std::literals;

namespace {

template <class T>
concept Testable = requires(T value) { value ? 1 : 0; };
template <class T>
concept HasArrow = requires { std::declval<T>().operator->(); };
template <class T>
concept Adoptable = requires { Bytes::adopt(std::declval<T>()); };
template <class T>
concept Borrowable = requires { Bytes::borrow(std::declval<T>()); };

static_assert(Adoptable<std::string> && Adoptable<std::array<float, 2>> && !Adoptable<std::string&>);
static_assert(!Adoptable<std::span<float>> && !Adoptable<std::string_view>);
static_assert(Borrowable<std::string&> && Borrowable<std::span<float>> && Borrowable<std::string_view>);
static_assert(!Borrowable<std::string> && !Borrowable<std::array<float, 2>>);
static_assert(sizeof(String) == sizeof(void*) && sizeof(Box<GraphProto>) == sizeof(void*));
static_assert(!std::is_constructible_v<String, std::nullptr_t>);
static_assert(!std::is_constructible_v<String, const char*, const char*>);
static_assert(!std::is_convertible_v<std::string, Bytes> &&
              !std::is_convertible_v<std::vector<std::byte>, Bytes>);
static_assert(!Testable<Field<std::int64_t>> && !Testable<Field<TensorProto::DataType>> &&
              Testable<Field<bool>>);
static_assert(HasArrow<Box<GraphProto>&> && !HasArrow<Box<GraphProto>>);

}  // namespace

TEST_CASE("an absent String reads as empty, and equals an empty one") {
    String text;
    CHECK(!text.has_value());
    CHECK(text.c_str() == ""sv);
    CHECK(text == String(""));
    text = "";
    CHECK(text.has_value());
    text.reset();
    CHECK(!text.has_value());
}

TEST_CASE("a String works with the standard strings") {
    const String text = "conv/weight"s;
    const std::string copy = text;
    const std::string_view view = text;
    CHECK((text == "conv/weight" && copy == text && view == text && text != "conv"));
    CHECK((text < "d" && "b"s < text && text >= text));
    CHECK("<" + text + '>' + text == "<conv/weight>conv/weight");
    CHECK((text.starts_with("conv") && text.ends_with('t') && text.contains("v/w")));
    CHECK(text.substr(text.find('/') + 1) == "weight");
    CHECK(std::string(text.rbegin(), text.rend()) == "thgiew/vnoc");
    CHECK((text.compare(5, 3, "wei") == 0 && text.compare(0, 4, "cost") < 0));
    std::string part(3, ' ');
    CHECK((text.copy(part.data(), 3, 5) == 3 && part == "wei"));
    CHECK(String("a\0b"sv).size() == 3);
    CHECK(std::unordered_set<String>{"a", "b", "a"}.size() == 2);
    CHECK(std::map<String, int, std::less<>>{{"a", 1}}.count("a"sv) == 1);
    std::ostringstream out;
    out << text;
    CHECK(out.str() == "conv/weight");
#ifdef __cpp_lib_format
    CHECK(std::format("{:>12}", text) == " conv/weight");
#endif
}

TEST_CASE("appending to a String leaves its copies alone") {
    String name;
    name += "a";
    const String copy = name;
    (name += '/') += "b"s;
    name += name;
    CHECK((name == "a/ba/b" && copy == "a"));
}

TEST_CASE("integer and enum fields assign to each other, and cast to any enum") {
    enum class Mine { none, real };
    const TensorProto tensor{.data_type = TensorProto::FLOAT};
    const AttributeProto to{.i = tensor.data_type};
    CHECK(TensorProto{.data_type = to.i} == tensor);
    CHECK(!AttributeProto{.i = TensorProto().data_type}.i.has_value());
    CHECK(static_cast<TensorProto::DataType>(to.i) == TensorProto::FLOAT);
    CHECK(static_cast<Mine>(tensor.data_type) == Mine::real);
    static_assert(!std::is_convertible_v<Field<float>, Field<std::int64_t>> &&
                  !std::is_convertible_v<Field<TensorProto::DataLocation>, Field<TensorProto::DataType>>);
}

TEST_CASE("copies of a String share characters that never move") {
    String first = "shared";
    const std::string_view view = first;
    const String second = first;
    first = "other";
    CHECK(second.data() == view.data());
    CHECK(view == "shared");
}

constexpr std::size_t large_input = 1U << 20U;  // from which a pool shares repeated strings

TEST_CASE("a pool keeps strings apart that differ in any one letter") {
    detail::Pool pool(large_input);
    for (std::size_t size = 1; size <= 80; ++size) {
        const std::string plain(size, 'x');
        for (std::size_t at = 0; at < size; ++at) {
            std::string changed = plain;
            changed[at] = 'y';
            CHECK((pool.string(plain) == plain && pool.string(changed) == changed));
        }
    }
}

TEST_CASE("pooled strings and boxes outlive their pool and their neighbours") {
    std::vector<String> kept;
    Box<TypeProto> type;
    {
        detail::Pool pool(large_input);
        for (int i = 0; i < 100'000; ++i) {
            const String made = pool.string("value_" + std::to_string(i));
            if (i % 25'000 == 24'999) {
                kept.push_back(made);
            }
        }
        kept.push_back(pool.string(std::string(5000, 'x')));
        ValueInfoProto value;
        pool.add_to<detail::KindOf<ValueInfoProto, 1>>(value.type).denotation = pool.string("IMAGE");
        type = std::move(value.type);
        CHECK(pool.string("IMAGE").data() == type->denotation.data());
    }
    CHECK(kept == std::vector<String>{"value_24999", "value_49999", "value_74999", "value_99999",
                                      std::string(5000, 'x')});
    CHECK(type->denotation.c_str() == "IMAGE"sv);
}

TEST_CASE("a Field tells zero from absent, and reads both as zero") {
    Field<std::int64_t> field;
    CHECK((!field.has_value() && field == 0 && field.value_or(7) == 7));
    field = 0;
    CHECK((field.has_value() && field.value_or(7) == 0));
    field.reset();
    CHECK(!field.has_value());

    Field<TensorProto::DataType> type = 1;
    CHECK(type == TensorProto::FLOAT);
    type = 1000;
    CHECK(static_cast<int>(type) == 1000);
}

TEST_CASE("reading a Box never creates its message, and a copy is independent") {
    ModelProto model;
    CHECK(model.graph->node.empty());
    CHECK(!model.graph.has_value());
    model.graph.edit().name = "first";
    ModelProto copy = model;
    copy.graph.edit().name = "second";
    CHECK(model.graph->name == "first");
    copy.graph.reset();
    CHECK(!copy.graph.has_value());
}

TEST_CASE("a Box can take the value of one that it holds") {
    Box<TypeProto> type;
    type.edit().edit_sequence_type().elem_type.edit().denotation = "inner";
    type = type->sequence_type().elem_type;
    CHECK(type->denotation == "inner");
}

TEST_CASE("Bytes copy, adopt, borrow and slice") {
    std::array<char, 4> source = {'a', 'b', 'c', 'd'};
    const Bytes copied = Bytes::copy(source);
    const Bytes borrowed = Bytes::borrow(std::span(source));
    source[0] = 'z';
    CHECK(copied.view() == "abcd");
    CHECK(borrowed.view() == "zbcd");

    std::vector<float> floats(3);
    const void* address = floats.data();
    const Bytes tail = Bytes::adopt(std::move(floats)).slice(4, 8);
    CHECK(static_cast<const void*>(tail.data() - 4) == address);
    CHECK(tail.view() == std::string(8, '\0'));

    CHECK(!Bytes().has_value());
    CHECK(Bytes::adopt(std::vector<char>()).has_value());
    CHECK(Bytes::copy(""sv) == Bytes());
#ifdef __cpp_exceptions
    CHECK_THROWS_AS(tail.slice(4, 5), Error);
#endif
}

TEST_CASE("Bytes map a file, or say why not" * support::Needs(support::mapped_files)) {
    const support::TempFolder folder;
    support::write_file(folder / "data", "mapped");
    CHECK(Bytes::map(folder / "data").slice(3, 3).view() == "ped");
    const Result<Bytes> missing = Bytes::try_map(folder / "nothing");
    REQUIRE(!missing);
    CHECK(missing.error().kind() == ErrorKind::io);
    CHECK(missing.error().location().file.ends_with("nothing"));
}
