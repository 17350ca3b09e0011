// Whatever differs between platforms: byte order, the width of a size, file names and the cost of a stack
// frame. Only `tools/matrix` runs these.
#include <string>
#include <string_view>
#include <vector>

#include "io/models.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/npy.hpp"
#include "support/deep.hpp"

using namespace io_test;
using namespace std::string_view_literals;

namespace {

ModelProto holding(TensorProto tensor) {
    return {.graph = GraphProto{.initializer = {std::move(tensor)}}};
}

/// Large enough to be mapped.
ModelProto weighted(float first) {
    return holding(ramp("w", 100'000, first));
}

bool weighs(const ModelProto& model, float first) {
    return model.graph->initializer.at(0).raw_data == ramp("w", 100'000, first).raw_data;
}

}  // namespace

// A round trip would hide a fault that is made in both directions.
TEST_CASE("bytes and digits are the same on every platform") {
    const ModelProto model =
        holding({.dims = {-2, 1LL << 40}, .float_data = {0.1F}, .double_data = {1e-310}});
    const std::string_view wire =
        "\x3A\x24\x2A\x22\x08\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01\x08\x80\x80\x80\x80\x80\x20"
        "\x22\x04\xCD\xCC\xCC\x3D\x52\x08\x2B\xE6\x70\x8B\x68\x12\0\0"sv;
    CHECK(serialize(model) == wire);
    CHECK(load_model_from_string(wire) == model);
    const std::string text =
        "graph {\n  initializer {\n    dims: -2\n    dims: 1099511627776\n"
        "    float_data: 0.1\n    double_data: 1e-310\n  }\n}\n";
    CHECK(serialize(model, {.format = "textproto"}) == text);
    CHECK(load_model_from_string(text, {.format = "textproto"}) == model);
}

TEST_CASE("raw data is little-endian on every platform") {
    const TensorProto halves = make_tensor("h", TensorProto::FLOAT16, {2}, {1.0F, -2.5F});
    CHECK(halves.raw_data.view() == "\0\x3C\0\xC1"sv);
    CHECK(to_vector<double>(halves) == std::vector{1.0, -2.5});
    const TensorProto integers = make_tensor("i", {2}, {0x01020304, -2});
    CHECK(integers.raw_data.view() == "\4\3\2\1\xFE\xFF\xFF\xFF");
    CHECK(to_vector<std::int32_t>(integers) == std::vector{0x01020304, -2});
    CHECK(serialize(holding(integers), {.format = "onnxtxt"}).find("{16909060,-2}") != std::string::npos);
    CHECK(serialize_npy(integers).ends_with(integers.raw_data.view()));
    CHECK(load_npy(Bytes::copy(serialize_npy(integers))).raw_data == integers.raw_data);
}

TEST_CASE("a size above 32 bits is not cut short") {
    check_error(try_load_from_string<ModelProto>("\x3A\x82\x80\x80\x80\x10\x0A\0"sv), ErrorKind::decode,
                {"byte"});
    TensorProto huge = ramp("w", 2);
    huge.dims = {(1LL << 32) + 2};
    CHECK_FALSE(try_to_vector<float>(huge));
}

TEST_CASE("constants fold to the same values on every platform") {
    ModelProto model = load_model_from_string(R"(
        <ir_version: 10, opset_import: ["" : 21]>
        g (float[N,4294967296] x) => (float[?,?] y) <int64[2] a = {-2, 1}, int64[2] b = {1, 1}> {
            s = Add (a, b)
            y = Reshape (x, s)
        })",
                                              {.format = "onnxtxt"});
    TensorProto& first = model.graph.edit().initializer[0];
    first = make_tensor("a", {2}, to_vector<std::int64_t>(first));
    CHECK_FALSE(has_errors(check(model)));
    CHECK(simplify(model).nodes_after == 1);
    CHECK(to_vector<int>(model.graph->initializer.at(0)) == std::vector{-1, 2});
    CHECK(infer_shapes(model).empty());
    CHECK(model.graph->output[0].type->tensor_type().shape->dim.at(1).dim_value() == 2);
}

TEST_CASE("files in use are replaced, in a folder and under a name outside ASCII") {
    const TempFolder root;
    const fs::path folder = root / fs::path(u8"mod\u00E8les \u6A21\u578B");
    const fs::path path = folder / fs::path(u8"\u00E9t\u00E9.onnx");
    const std::string name = "\xC3\xA9t\xC3\xA9.onnx";
    fs::create_directory(folder);
    check_error(try_load<ModelProto>(path), ErrorKind::io, {name});

    for (const Weights weights : {Weights::inlined, Weights::external}) {
        CAPTURE(weights);
        save_model(weighted(1), path, {.weights = weights});
        const ModelProto old = load_model(path);
        save_model(old, path);
        const ModelProto mapped = load_model(path);
        save_model(weighted(2), path, {.weights = weights});
        CHECK(weighs(load_model(path), 2));
        CHECK(weighs(old, 1));
        CHECK(weighs(mapped, 1));
    }
    CHECK_FALSE(try_save(weighted(3), folder));
    CHECK(names_in(folder) == Names{name, name + ".data"});

    const ModelProto deferred = load_model(path, {.load_external_data = false});
    CHECK(external_reference(deferred.graph->initializer[0]).location == name + ".data");
    save_model(deferred, root / "copy.json", {.data_file = "sub/w.bin"});
    CHECK(weighs(load_model(root / "copy.json", {.map_files = false}), 2));
}

TEST_CASE("a folder holds only what is below it") {
    const TempFolder root;
    CHECK(detail::is_within(root / "a" / "b", root / "a"));
    CHECK_FALSE(detail::is_within(root / "ab", root / "a"));
    CHECK_FALSE(detail::is_within(root.path(), root / "a"));
    CHECK_FALSE(detail::is_within(root.path(), {}));
}

TEST_CASE("the graph passes reach the bottom of the deepest models on a small stack") {
    CHECK(support::run_on_small_stack([] {
        for (const ModelProto& model : {support::nested_ifs(), support::nested_types()}) {
            ModelProto changed = model;
            check(changed);
            infer_shapes(changed);
            simplify(changed);
            CHECK(diff(changed, model).empty() == (changed == model));
        }
    }));
}
