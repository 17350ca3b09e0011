#include <cmath>
#include <complex>
#include <numeric>

#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"
#include "support/support.hpp"

using namespace onnxio;
using namespace std::literals;

namespace {

template <class T>
std::string cause_of(const Result<T>& result) {
    return result ? "no error" : result.error().cause();
}

using Ints = std::vector<int>;

template <class T, class Tensor>
concept Readable = requires { to_vector<T>(std::declval<Tensor>()); } ||
                   requires { try_to_vector<T>(std::declval<Tensor>(), 0U, 1U); };

static_assert(Readable<std::string_view, TensorProto&> && Readable<std::string, TensorProto>);
static_assert(!Readable<std::string_view, TensorProto>);

}  // namespace

TEST_CASE("every type has a name that finds it, and a size") {
    for (int code = 1; code <= 28; ++code) {
        const auto type = static_cast<TensorProto::DataType>(code);
        CHECK(type_name(type) == detail::to_lower(detail::enum_name(type)));
        CHECK(find_type(type_name(type)) == type);
    }
    CHECK(type_name(static_cast<TensorProto::DataType>(-1)) == "undefined");
    CHECK(!find_type("undefined"));
    CHECK((bit_width(TensorProto::INT2) == 2 && bit_width(TensorProto::COMPLEX128) == 128));
}

TEST_CASE("make_tensor writes little-endian raw data of the values' type") {
    const TensorProto tensor = make_tensor("t", {1, 2}, std::vector<std::int16_t>{1, -2});
    CHECK((tensor.name == "t" && tensor.data_type == TensorProto::INT16));
    CHECK(tensor.raw_data.view() == "\x01\x00\xFE\xFF"sv);
    CHECK(make_tensor("", {}, {1.0F}).raw_data.view() == "\x00\x00\x80\x3F"sv);
    CHECK(make_tensor("", {2}, std::vector<bool>{true, false}).raw_data.view() == "\x01\x00"sv);
    CHECK(make_tensor("", {0}, std::vector<float>()).raw_data.has_value());
    CHECK(make_tensor("", {2}, {"a", "b"}).string_data == std::vector<String>{"a", "b"});
}

TEST_CASE("make_tensor<T> converts any values to T") {
    const TensorProto floats = make_tensor("w", {2}, {1.0F, 2.0F});
    const std::initializer_list<float> list{1, 2};
    CHECK(make_tensor<float>("w", {2}, std::vector<float>{1, 2}) == floats);
    CHECK(make_tensor<float>("w", {2}, Ints{1, 2}) == floats);
    CHECK(make_tensor<float>("w", {2}, {1, 2}) == floats);
    CHECK(make_tensor<float>("w", {2}, list) == floats);
    CHECK(make_tensor<Float16>("w", {2}, view_of<float>(floats)).raw_data.view() == "\x00\x3C\x00\x40"sv);
    CHECK(make_tensor<std::string>("", {1}, std::vector{"a"s}) == make_tensor("", {1}, {"a"}));
    CHECK(cause_of(try_make_tensor<std::int8_t>("w", {1}, Ints{128})) ==
          "tensor 'w': element 0 cannot be held exactly as int8");
}

TEST_CASE("element_count takes dims in a vector or in braces") {
    CHECK(element_count(std::vector<std::int64_t>{2, 3}) == 6);
    CHECK(element_count({2, 3}) == 6);
    CHECK(element_count({0, 3}) == 0);
    CHECK(element_count({}) == 1);
    CHECK(cause_of(try_element_count({2, -3})) == "dims [2,-3] include a negative size");
}

TEST_CASE("elements narrower than a byte are packed from the low bits") {
    const TensorProto tensor = make_tensor("", TensorProto::INT4, {3}, {1, -2, 3});
    CHECK(tensor.raw_data.view() == "\xE1\x03");
    CHECK(to_vector<int>(tensor, 1, 2) == Ints{-2, 3});
    CHECK(to_vector<int>({.dims = {3}, .data_type = TensorProto::INT4, .int32_data = {225, 3}}) ==
          Ints{1, -2, 3});
}

TEST_CASE("complex numbers, strings and booleans are read") {
    using Complex = std::complex<double>;
    const TensorProto pair{.dims = {2}, .data_type = TensorProto::COMPLEX64, .float_data = {1, 2, 3, 4}};
    CHECK(to_vector<Complex>(pair) == std::vector<Complex>{{1, 2}, {3, 4}});
    CHECK(to_vector<std::complex<float>>(pair, 1, 1)[0] == std::complex<float>(3, 4));
    CHECK(view_of<std::complex<float>>(pair)[1] == std::complex<float>(3, 4));
    CHECK(to_vector<std::string>(make_tensor("", {2}, {"a", "b"}), 1, 1) == std::vector{"b"s});
    const TensorProto flags{
        .dims = {2}, .data_type = TensorProto::BOOL, .raw_data = Bytes::copy("\x02\x00"sv)};
    CHECK(to_vector<bool>(flags) == std::vector{true, false});
}

TEST_CASE("a conversion that would change an integer is refused") {
    const auto largest = detail::max_of<std::uint64_t>;
    CHECK(to_vector<std::uint64_t>(make_tensor("", {}, {largest})) == std::vector{largest});
    CHECK(!try_to_vector<std::int64_t>(make_tensor("", {}, {largest})));
    CHECK(!try_to_vector<unsigned>(make_tensor("", {}, {-1})));
    CHECK(!try_to_vector<int>(make_tensor("", {}, {std::nan("")})));
    CHECK(!try_to_vector<float>(make_tensor("", {}, {std::complex<float>(1, 1)})));
    CHECK(to_vector<std::int8_t>(make_tensor("", {2}, {-128.0, 127.0})) ==
          std::vector<std::int8_t>{-128, 127});
    CHECK(cause_of(try_to_vector<int>(make_tensor("w", {2}, {1.0, 1.5}))) ==
          "tensor 'w': element 1 cannot be held exactly as int32");
    CHECK(!try_make_tensor("", TensorProto::INT4, {1}, Ints{8}));
    CHECK(!try_make_tensor("", TensorProto::STRING, {1}, Ints{8}));
}

TEST_CASE("small floats round to nearest even, and every code comes back") {
    CHECK(Float16(1.0).bits == 15360);
    CHECK(Float16(65519.9).bits == 0x7BFF);
    CHECK(Float16(65520.0).bits == 0x7C00);
    CHECK(Float16(0x1p-25).bits == 0);
    CHECK(Float16(0x1.8p-24).bits == 2);
    CHECK(BFloat16(-1.00390625).bits == 0xBF80);
    for (const detail::ElementType& type : detail::element_types) {
        std::size_t wrong = 0;
        for (std::uint32_t code = 0; type.layout.exponent_bits != 0 && code < 1U << type.bits; ++code) {
            const double value = detail::decode_float(type.layout, code);
            const std::uint32_t back = detail::encode_float(type.layout, value);
            const bool saturates = std::isinf(value) && type.bits == 8;
            const bool same =
                std::isnan(value) ? std::isnan(detail::decode_float(type.layout, back)) : back == code;
            wrong += same || saturates ? 0 : 1;
        }
        CHECK_MESSAGE(wrong == 0, type.name);
    }
}

TEST_CASE("a payload that does not fit its dims is an error that names the tensor") {
    TensorProto tensor{.dims = {2, 3}, .data_type = TensorProto::FLOAT, .float_data = {1}, .name = "w"};
    CHECK(cause_of(try_to_vector<float>(tensor)) ==
          "tensor 'w': float[2,3] needs 6 values in float_data, but it has 1");
    tensor.raw_data = Bytes::copy(std::string(25, 'x'));
    CHECK(cause_of(try_raw_bytes(tensor)) ==
          "tensor 'w': float[2,3] needs 24 bytes in raw_data, but it has 25");
    tensor.dims = {-1};
    CHECK(cause_of(try_check_payload(tensor)) == "tensor 'w': dims [-1] include a negative size");
    tensor.dims = {1LL << 40, 1LL << 40};
    CHECK(cause_of(try_view_of<float>(tensor)).ends_with("too many elements"));
    tensor = {.data_type = TensorProto::FLOAT, .name = "w", .data_location = TensorProto::EXTERNAL};
    CHECK(cause_of(try_check_payload(tensor)).ends_with("has not been loaded"));
    CHECK(cause_of(try_make_tensor("w", {3}, Ints{1})) == "tensor 'w': dims [3] need 3 values, not 1");
    CHECK(!try_to_vector<int>(make_tensor("", {2}, {1, 2}), 1, detail::max_of<std::size_t>));
}

TEST_CASE("a view reads unaligned raw data and typed lists in place") {
    const Bytes aligned = make_tensor("", {3}, {1.0, 2.0, 4.0}).raw_data;
    const Bytes shifted = Bytes::copy("x" + std::string(aligned.view())).slice(1, 24);
    const TensorProto raw{.dims = {3}, .data_type = TensorProto::DOUBLE, .raw_data = shifted};
    const TensorView<double> view = view_of<double>(raw);
    CHECK(std::accumulate(view.begin(), view.end(), 0.0) == 7.0);
    CHECK(std::max_element(view.begin(), view.end()) - view.begin() == 2);
    CHECK(!try_view_of<float>(raw));

    TensorProto typed{.dims = {2}, .data_type = TensorProto::INT8, .int32_data = {1, -2}};
    const TensorView<std::int8_t> narrow = view_of<std::int8_t>(typed);
    typed.int32_data[0] = 5;
    CHECK((narrow[0] == 5 && narrow[1] == -2));
    CHECK(raw_bytes(typed).view() == "\x05\xFE");
}

TEST_CASE("sparse to dense takes flat positions or coordinates") {
    SparseTensorProto sparse{.values = make_tensor("s", {2}, {7, 9}),
                             .indices = make_tensor("", TensorProto::INT64, {2}, {1, 5}),
                             .dims = {2, 3}};
    CHECK(to_dense(sparse) == make_tensor("s", {2, 3}, {0, 7, 0, 0, 0, 9}));
    sparse.indices = make_tensor("", TensorProto::INT64, {2, 2}, {0, 1, 1, 2});
    CHECK(to_dense(sparse) == make_tensor("s", {2, 3}, {0, 7, 0, 0, 0, 9}));
    sparse.values = make_tensor("s", TensorProto::INT4, {2}, {7, -1});
    CHECK(to_vector<int>(to_dense(sparse)) == Ints{0, 7, 0, 0, 0, -1});
    sparse.values = make_tensor("s", {2}, {"a", "b"});
    CHECK(to_dense(sparse) == make_tensor("s", {2, 3}, {"", "a", "", "", "", "b"}));

    sparse.dims = {1 << 20, 1 << 20};
    CHECK(cause_of(try_to_dense(sparse))
              .ends_with("raise limits.max_expansion (--max-expansion in the command)"));
    sparse.dims = {2, 2};
    CHECK(cause_of(try_to_dense(sparse)) == "tensor 's': index 2 of value 1 lies outside dims [2,2]");
    sparse.indices = make_tensor("", {2}, {1, 1});
    CHECK(cause_of(try_to_dense(sparse)) == "tensor 's': position 1 has two values");
    sparse.indices = make_tensor("", {3}, {0, 1, 2});
    CHECK(!try_to_dense(sparse));
}

TEST_CASE("6-bit floats have the specification's values") {
    using Reals = std::vector<double>;
    const auto values = [](TensorProto::DataType type, const Ints& codes) {
        return to_vector<double>({.dims = {std::ssize(codes)}, .data_type = type, .int32_data = codes});
    };
    // The smallest subnormal, the smallest normal, the largest, and the lowest.
    CHECK(values(TensorProto::FLOAT6E2M3, {0, 0x01, 0x08, 0x1F, 0x3F}) == Reals{0, 0.125, 1, 7.5, -7.5});
    CHECK(values(TensorProto::FLOAT6E3M2, {0, 0x01, 0x04, 0x1F, 0x3F}) == Reals{0, 0.0625, 0.25, 28, -28});

    const auto rounded = [](TensorProto::DataType type) {
        return to_vector<double>(make_tensor("", type, {3}, Reals{25, HUGE_VAL, -HUGE_VAL}));
    };
    CHECK(rounded(TensorProto::FLOAT6E2M3) == Reals{7.5, 7.5, -7.5});
    CHECK(rounded(TensorProto::FLOAT6E3M2) == Reals{24, 28, -28});
    CHECK(make_tensor("", TensorProto::FLOAT6E2M3, {}, {-0.0}).raw_data.view() == "\x20");
}

TEST_CASE("four 6-bit floats share three raw bytes, but each has its own entry of int32_data") {
    TensorProto listed{.dims = {5}, .data_type = TensorProto::FLOAT6E3M2, .int32_data = {1, 2, 3, 63, 42}};
    CHECK(raw_bytes(listed).view() == "\x81\x30\xFC\x2A");

    for (const TensorProto::DataType type : {TensorProto::FLOAT6E2M3, TensorProto::FLOAT6E3M2}) {
        for (listed = {.dims = {0}, .data_type = type}; listed.dims[0] < 64;) {
            listed.int32_data.push_back(static_cast<int>(63 - listed.dims[0]++));
            const TensorProto packed = make_tensor("", type, listed.dims, to_vector<float>(listed));
            CHECK(packed.raw_data.size() == (6 * listed.int32_data.size() + 7) / 8);
            CHECK(packed.raw_data == raw_bytes(listed));
            CHECK(to_vector<float>(packed) == to_vector<float>(listed));
        }
    }
    listed.int32_data.resize(48);
    CHECK(cause_of(try_check_payload(listed)).ends_with("needs 64 values in int32_data, but it has 48"));
}
