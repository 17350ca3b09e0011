// One pass through whatever differs between platforms, for `tools/matrix --quick`. It needs no test
// framework, and takes an empty folder to work in.

#include <cstdio>
#include <fstream>
#include <iterator>

#include "onnxio/graph.hpp"
#include "onnxio/mobile.hpp"
#include "onnxio/npy.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/tensorflow.hpp"
#include "support/deep.hpp"
#include "support/random_message.hpp"

namespace {

using namespace onnxio;
using namespace std::string_view_literals;
namespace fs = std::filesystem;

const std::string formats[] = {"protobuf", "textproto", "json", "onnxtxt"};

int checks = 0;
int failures = 0;

void expect(bool holds, const std::string& claim) {
    ++checks;
    if (!holds) {
        ++failures;
        std::printf("FAILED: %s\n", claim.c_str());
    }
}

template <class T>
bool fails_with(const Result<T>& result, std::string_view part) {
    return !result && std::string_view(result.error().what()).find(part) != std::string_view::npos;
}

ModelProto round_trip(const ModelProto& model, const std::string& format) {
    return load_model_from_string(serialize(model, {.format = format}), {.format = format});
}

ModelProto holding(TensorProto tensor) {
    return {.graph = GraphProto{.initializer = {std::move(tensor)}}};
}

/// Bytes and digits are compared with fixed ones, since a round trip hides a fault in both directions.
void test_spelling() {
    const ModelProto model =
        holding({.dims = {-2, 1LL << 40}, .float_data = {0.1F}, .double_data = {1e-310}});
    const std::string_view wire =
        "\x3A\x24\x2A\x22\x08\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01\x08\x80\x80\x80\x80\x80\x20"
        "\x22\x04\xCD\xCC\xCC\x3D\x52\x08\x2B\xE6\x70\x8B\x68\x12\0\0"sv;
    expect(serialize(model) == wire, "protobuf is written");
    expect(load_model_from_string(wire) == model, "protobuf is read");
    const std::string text =
        "graph {\n  initializer {\n    dims: -2\n    dims: 1099511627776\n"
        "    float_data: 0.1\n    double_data: 1e-310\n  }\n}\n";
    expect(serialize(model, {.format = "textproto"}) == text, "textproto is written");
    expect(load_model_from_string(text, {.format = "textproto"}) == model, "textproto is read");
    expect(fails_with(try_load_from_string<ModelProto>("\x3A\x82\x80\x80\x80\x10\x0A\0"sv), "byte"),
           "a length above 32 bits is not cut short");
}

/// Saving would move the values of an external tensor, so there is none.
ModelProto random_model(std::uint64_t seed, support::Oddities oddities) {
    auto model = support::RandomMessages(seed, oddities).make<ModelProto>();
    for_each_tensor(model, [](TensorProto& tensor) { tensor.data_location.reset(); });
    return model;
}

void test_round_trips() {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const std::string which = " keeps random model " + std::to_string(seed);
        const ModelProto odd = random_model(seed, {});
        const ModelProto tame = random_model(seed, {false, false, false});
        expect(round_trip(odd, "protobuf") == odd, "protobuf" + which);
        expect(diff(round_trip(odd, "onnxtxt"), odd).empty(), "onnxtxt" + which);
        expect(round_trip(tame, "textproto") == tame, "textproto" + which);
        expect(round_trip(tame, "json") == tame, "json" + which);
    }
    const std::string_view signalling_nan = "\x3A\x09\x0A\x07\x2A\x05\x15\x01\0\x80\x7F"sv;
    const ModelProto model = load_model_from_string(signalling_nan);
    expect(serialize(ModelProto(model)) == signalling_nan, "a signalling NaN keeps its bits");
}

void test_tensors() {
    const TensorProto halves = make_tensor("h", TensorProto::FLOAT16, {2}, {1.0F, -2.5F});
    expect(halves.raw_data.view() == "\0\x3C\0\xC1"sv, "float16 is little-endian");
    expect(to_vector<double>(halves) == std::vector{1.0, -2.5}, "float16 is read");
    const TensorProto integers = make_tensor("i", {2}, {0x01020304, -2});
    expect(integers.raw_data.view() == "\4\3\2\1\xFE\xFF\xFF\xFF", "int32 is little-endian");
    expect(to_vector<std::int32_t>(integers) == std::vector{0x01020304, -2}, "int32 is read");
    const TensorProto nibbles = make_tensor("n", TensorProto::INT4, {3}, {1, -2, 3});
    expect(to_vector<std::int64_t>(nibbles) == std::vector<std::int64_t>{1, -2, 3}, "int4 is signed");
    expect(serialize(holding(integers), {.format = "onnxtxt"}).find("{16909060,-2}") != std::string::npos,
           "onnxtxt shows raw data");
    expect(serialize_npy(integers).ends_with(integers.raw_data.view()), ".npy is little-endian");
    expect(load_npy(Bytes::copy(serialize_npy(integers))).raw_data == integers.raw_data, ".npy is read");
    TensorProto huge = integers;
    huge.dims = {(1LL << 32) + 2};
    expect(!try_to_vector<float>(huge), "a count above 32 bits is not cut short");
}

/// Large enough to be mapped.
ModelProto weighted(float value) {
    return holding(make_tensor("w", {1 << 20}, std::vector(1U << 20U, value)));
}

bool weighs(const ModelProto& model, float value) {
    return to_vector<float>(model.graph->initializer.at(0), (1U << 20U) - 1, 1) == std::vector{value};
}

std::ptrdiff_t count_files(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

void test_files(const fs::path& root) {
    const fs::path folder = root / fs::path(u8"mod\u00E8les \u6A21\u578B");
    const fs::path path = folder / fs::path(u8"\u00E9t\u00E9.onnx");
    fs::create_directory(folder);
    expect(fails_with(try_load<ModelProto>(path), "\xC3\xA9t\xC3\xA9.onnx"),
           "an error names a file in UTF-8");

    for (const Weights weights : {Weights::inlined, Weights::external}) {
        const std::string where = weights == Weights::inlined ? " (inline)" : " (external)";
        save_model(weighted(1), path, {.weights = weights});
        const ModelProto old = load_model(path);
        save_model(old, path);
        expect(weighs(load_model(path), 1), "a model is saved over its own files" + where);
        const ModelProto mapped = load_model(path);
        save_model(weighted(2), path, {.weights = weights});
        expect(weighs(load_model(path), 2), "a save replaces files that are in use" + where);
        expect(weighs(old, 1) && weighs(mapped, 1), "loaded models keep their values" + where);
    }
    expect(count_files(folder) == 2, "no temporary file is left");

    ModelProto model = load_model(path, {.load_external_data = false});
    expect(external_reference(model.graph->initializer[0]).location == "\xC3\xA9t\xC3\xA9.onnx.data",
           "a location is UTF-8");
    save_model(model, root / "copy.json", {.data_file = "sub/w.bin"});
    expect(weighs(load_model(root / "copy.json", {.map_files = false}), 2), "data is copied to a subfolder");

    model.graph.edit().initializer[0].external_data = {{"location", "../sub/w.bin"}};
    std::ofstream(path, std::ios::binary) << serialize(model);
    expect(fails_with(try_load<ModelProto>(path), "outside"), "data outside the folder is refused");
    expect(weighs(load_model(path, {.allow_outside_folder = true}), 2), "unless it is allowed");
    expect(!detail::is_within(root / "ab", root / "a") && !detail::is_within(root, root / "a") &&
               !detail::is_within(root, {}),
           "a folder holds only what is below it");
    expect(!try_load<ModelProto>(folder) && !try_save(weighted(3), folder), "a folder is no model");
    expect(count_files(folder) == 2, "a folder survives a save onto it");
}

void test_passes() {
    ModelProto model = load_model_from_string(R"(
        <ir_version: 10, opset_import: ["" : 21]>
        g (float[N,4294967296] x) => (float[?,?] y) <int64[2] a = {-2, 1}, int64[2] b = {1, 1}> {
            s = Add (a, b)
            y = Reshape (x, s)
        })",
                                              {.format = "onnxtxt"});
    TensorProto& first = model.graph.edit().initializer[0];
    first = make_tensor("a", {2}, to_vector<std::int64_t>(first));
    expect(!has_errors(check(model)), "a valid model passes the check");
    expect(simplify(model).nodes_after == 1, "constants are folded");
    expect(to_vector<int>(model.graph->initializer.at(0)) == std::vector{-1, 2}, "to the right values");
    expect(infer_shapes(model).empty(), "shapes are inferred");
    expect(model.graph->output[0].type->tensor_type().shape->dim.at(1).dim_value() == 2, "to the right size");
    model.graph.edit().node[0].input[0] = "nothing";
    expect(has_errors(check(model)), "an invalid model fails the check");
}

void test_depth() {
    for (const ModelProto& model : {support::nested_ifs(), support::nested_types()}) {
        for (const std::string& format : formats) {
            expect(round_trip(model, format) == model, format + " keeps the deepest model");
        }
        ModelProto changed = model;
        check(changed);
        infer_shapes(changed);
        simplify(changed);
        expect(diff(changed, model).empty() == (changed == model), "the passes reach the bottom");
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::puts("usage: smoke EMPTY_FOLDER");
        return 2;
    }
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    test_spelling();
    test_round_trips();
    test_tensors();
    test_files(argv[1]);
    test_passes();
    expect(support::run_on_small_stack(test_depth), "a thread starts");
    std::printf("%d of %d checks passed\n", checks - failures, checks);
    return failures == 0 ? 0 : 1;
}
