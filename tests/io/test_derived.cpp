// Tensors that a pass computes from others.
#include <algorithm>
#include <fstream>

#include "io/models.hpp"
#include "onnxio/io/detail/derived_tensor.hpp"
#include "onnxio/tensor/detail/narrow_floats.hpp"

using namespace io_test;

namespace {

TensorProto reversed(const TensorProto& source) {
    const Bytes bytes = detail::external_bytes(source).value();
    std::string values(bytes.view());
    std::reverse(values.begin(), values.end());
    TensorProto result{.dims = source.dims, .data_type = source.data_type, .name = source.name};
    result.raw_data = Bytes::adopt(std::move(values));
    return detail::derive_tensor(std::move(result), {&source, nullptr});
}

}  // namespace

TEST_CASE("a derived tensor is external if its source is, and has no reference to keep") {
    const TempFolder folder;
    const ModelProto original = weighted_model();
    save_model(original, folder / "m.onnx", external);
    for (const Weights weights : {Weights::automatic, Weights::keep, Weights::verbatim, Weights::inlined}) {
        ModelProto model = load_model(folder / "m.onnx", {.load_external_data = false});
        for (TensorProto& tensor : model.graph.edit().initializer) {
            tensor = reversed(reversed(tensor));
        }
        CHECK(values_in(model) == values_in(original));
        save_model(model, folder / "n.onnx", {.weights = weights, .sync = false});
        const ModelProto saved = load_model(folder / "n.onnx");
        CHECK(values_in(saved) == values_in(original));
        CHECK(is_external(saved.graph->initializer[0]) == (weights == Weights::automatic));
        CHECK(!detail::is_derived(saved.graph->initializer[0]));
        CHECK(!is_external(saved.graph->initializer[2]));
    }
}

// The other processors are tested under an emulator, which does not give mapped pages back.
#if defined(__linux__) && defined(__x86_64__)
TEST_CASE("deriving and saving leave neither the sources nor the results resident") {
    constexpr std::size_t mebibyte = std::size_t{1} << 20U;
    constexpr std::int64_t size = 20 * mebibyte;
    const auto resident = [] {
        std::size_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return pages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    };
    const TempFolder folder;
    TensorProto weight{.dims = {size}, .data_type = TensorProto::UINT8, .name = "w"};
    weight.raw_data = Bytes::adopt(std::string(size, 'w'));
    save_model(model_of({weight, weight, weight}), folder / "m.onnx", external);

    const ModelProto source = load_model(folder / "m.onnx");
    ModelProto model = source;
    const std::size_t before = resident();
    for (TensorProto& tensor : model.graph.edit().initializer) {
        REQUIRE(tensor.raw_data == weight.raw_data);
        tensor = detail::derive_tensor(weight, {&tensor});
    }
    save_model(model, folder / "n.onnx", {.sync = false});
    CHECK(resident() < before + 15 * mebibyte);
    CHECK(model.graph->initializer[0].raw_data.data() != weight.raw_data.data());
    CHECK(model.graph->initializer[0].raw_data == weight.raw_data);
    const ModelProto saved = load_model(folder / "n.onnx");
    CHECK(saved.graph->initializer[2].raw_data == weight.raw_data);
}
#else
TEST_CASE("deriving and saving leave nothing resident" * support::Needs({"Linux on x86-64", false})) {}
#endif

TEST_CASE("narrowing to float16 gives the same with vector instructions and without") {
    std::string floats = "?";  // so that nothing is aligned
    for (std::uint32_t high = 0; high <= 0xFFFF; high += 3) {
        for (const std::uint32_t low : {0x0000U, 0x0001U, 0x1000U, 0x3000U, 0x8000U, 0xEFFFU, 0xF000U}) {
            floats.append(4, '\0');
            detail::store_little(&floats[floats.size() - 4], high << 16U | low);
        }
    }
    const std::size_t count = floats.size() / 4;
    std::string fast(2 * count, '\0');
    std::string portable = fast;
    const detail::Narrowing seen = detail::narrow_floats(&floats[1], fast.data(), count);
    CHECK(seen == detail::narrow_floats_portably(&floats[1], portable.data(), count));
    CHECK((fast == portable));

    std::size_t wrong = 0;
    std::uint64_t vanished = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto bits = detail::load_little<std::uint32_t>(&floats[1 + 4 * i]);
        const auto value = detail::bit_cast<float>(bits);
        const auto half = detail::load_little<std::uint16_t>(&fast[2 * i]);
        const bool is_nan = (bits & 0x7FFF'FFFFU) > 0x7F80'0000U;
        wrong += (is_nan ? (half & 0x7FFFU) > 0x7C00U : half == Float16(value).bits) ? 0U : 1U;
        vanished += value != 0 && (half & 0x7FFFU) == 0 ? 1U : 0U;
    }
    CHECK(wrong == 0);
    CHECK(seen.vanished == vanished);
    CHECK(seen.largest() > 3e38F);
    CHECK(seen.largest_bits < 0x7F80'0000U);
}
