// Choosing a format, the registry, and the files that people bring by mistake.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "io/models.hpp"

using namespace io_test;
using namespace std::string_literals;

namespace {

std::vector<std::string> readable_formats() {
    std::vector<std::string> formats{"protobuf", "textproto", "onnxtxt"};
    if (ONNXIO_HAS_JSON) {
        formats.emplace_back("json");
    }
    return formats;
}

Result<std::string> reversed(std::string_view bytes) {
    return std::string(bytes.rbegin(), bytes.rend());
}

}  // namespace

TEST_CASE("a model comes back equal through a string, a stream, a buffer and both kinds of path") {
    const ModelProto model = model_of();
    const TempFolder folder;
    for (const std::string& format : readable_formats()) {
        CAPTURE(format);
        const std::string text = serialize(model, {.format = format});
        CHECK(load_model_from_string(text, {.format = format}) == model);
        CHECK(load_model(Bytes::copy(text), {.format = format}) == model);

        std::stringstream stream;
        save_model(model, stream, {.format = format});
        CHECK(stream.str() == text);
        CHECK(load_model(stream, {.format = format}) == model);

        const fs::path path = folder / "model";
        save_model(model, path, {.format = format});
        CHECK(load_model(path.string(), {.format = format}) == model);
        save_model(model, path.string().c_str(), {.format = format});
        CHECK(load_model(path, {.format = format}) == model);

        save_model(model, std::ofstream(path, std::ios::binary), {.format = format});
        CHECK(load_model(std::ifstream(path, std::ios::binary), {.format = format}) == model);
    }
}

TEST_CASE("a tensor comes back equal from either storage, or in onnxtxt with the same values") {
    std::vector<float> values(24);
    std::iota(values.begin(), values.end(), 0.1F);
    const TensorProto raw = make_tensor("test-tensor", {2, 3, 4}, values);
    const TensorProto typed{
        .dims = {2, 3, 4}, .data_type = TensorProto::FLOAT, .float_data = values, .name = "test-tensor"};
    const TempFolder folder;
    for (const std::string& format : readable_formats()) {
        for (const TensorProto& tensor : {raw, typed}) {
            CAPTURE(format);
            save_tensor(tensor, folder / "t", {.format = format});
            const TensorProto loaded = load_tensor(folder / "t", {.format = format});
            CHECK((loaded == tensor || format == "onnxtxt"));
            CHECK(loaded.name == "test-tensor");
            CHECK(loaded.dims == tensor.dims);
            CHECK(to_vector<float>(loaded) == values);
            CHECK(load_tensor_from_string(serialize(tensor, {.format = format}), {.format = format}) ==
                  loaded);
        }
    }
}

TEST_CASE("serialized bytes are saved in the format asked for") {
    const ModelProto model = weighted_model();
    const Bytes bytes = Bytes::adopt(serialize(model));
    const TempFolder folder;
    save_model(bytes, folder / "m.txtpb");
    CHECK(support::read_file(folder / "m.txtpb") == serialize(model, {.format = "textproto"}));
    std::ostringstream stream;
    save_model(bytes, stream);
    CHECK(stream.str() == bytes.view());
    for (const std::string& format : readable_formats()) {
        save_model(bytes, folder / "m.onnx", {.format = format});
        CHECK(support::read_file(folder / "m.onnx") == serialize(model, {.format = format}));
    }
}

TEST_CASE("the extension picks the format in any letter case, and a stated format wins") {
    const std::pair<const char*, const char*> cases[] = {
        {"m.onnx", "protobuf"},      {"m.pb", "protobuf"},
        {"model", "protobuf"},       {"model.protobuf", "protobuf"},
        {"m.json.bak", "protobuf"},  {"m.js", "protobuf"},
        {"m.", "protobuf"},          {"m.json", "json"},
        {"m.JSON", "json"},          {"m.onnxjson", "json"},
        {"m.txtpb", "textproto"},    {"m.textproto", "textproto"},
        {"m.prototxt", "textproto"}, {"m.PbTxt", "textproto"},
        {"m.onnxtxt", "onnxtxt"},    {"m.onnxtext", "onnxtxt"},
    };
    const ModelProto model = model_of();
    const TempFolder folder;
    for (const auto& pair : cases) {
        CAPTURE(pair.first);
        save_model(model, folder / pair.first, {.sync = false});
        CHECK(support::read_file(folder / pair.first) == serialize(model, {.format = pair.second}));
        CHECK(default_registry().for_path(pair.first).name == pair.second);
    }
    save_model(model, folder / "m.json", {.format = "protobuf"});
    CHECK(support::read_file(folder / "m.json") == serialize(model));
    CHECK(load_model(folder / "m.json", {.format = "protobuf"}) == model);
}

TEST_CASE("the wrong format is an error that names the right one") {
    const ModelProto model = model_of();
    check_error(try_load_from_string<ModelProto>(serialize(model), {.format = "textproto"}), ErrorKind::parse,
                {"pass format protobuf"});
    for (const std::string format : {"textproto", "json", "onnxtxt"}) {
        const std::string text = serialize(model, {.format = format});
        check_error(try_load_from_string<ModelProto>(text), ErrorKind::decode, {"pass format " + format});
        check_error(try_load_from_string<ModelProto>("\xEF\xBB\xBF" + text), ErrorKind::decode,
                    {"pass format " + format});
    }
    const auto misspelt = try_load_from_string<ModelProto>("ir_verzion: 3", {.format = "textproto"});
    check_error(misspelt, ErrorKind::parse, {"ir_version"});
    CHECK(misspelt.error().cause().find("pass format") == std::string::npos);
}

#ifdef __cpp_exceptions
TEST_CASE("each kind of failure has its own exception") {
    const ModelProto model = model_of();
    CHECK_THROWS_AS(load_model_from_string(serialize(model), {.format = "textproto"}), ParseError);
    CHECK_THROWS_AS(load_model_from_string(serialize(model, {.format = "textproto"})), DecodeError);
    CHECK_THROWS_AS(load_model("no such file.onnx"), IoError);
}
#endif

TEST_CASE("ir_version is absent until it is set") {
    for (const std::string& format : readable_formats()) {
        CAPTURE(format);
        const Format codec = default_registry().get(format);
        ModelProto model;
        CHECK_FALSE(model.ir_version.has_value());
        CHECK_FALSE(codec.deserialize<ModelProto>(codec.serialize(model)).ir_version.has_value());
        model.ir_version = IR_VERSION;
        CHECK(codec.deserialize<ModelProto>(codec.serialize(model)).ir_version.has_value());
    }
}

TEST_CASE("an unknown format is an error that lists the known ones") {
    const std::initializer_list<std::string_view> parts{"'yaml'", "protobuf, textproto, json, onnxtxt"};
    check_error(try_serialize(model_of(), {.format = "yaml"}), ErrorKind::invalid_argument, parts);
    check_error(try_load_from_string<ModelProto>("", {.format = "yaml"}), ErrorKind::invalid_argument, parts);
    check_error(default_registry().try_get("yaml"), ErrorKind::invalid_argument, parts);
}

TEST_CASE("a format from the registry serializes and deserializes") {
    const ModelProto model = model_of();
    for (const std::string& name : readable_formats()) {
        const Format format = default_registry().get(name);
        CHECK(format.serialize(model) == serialize(model, {.format = name}));
        CHECK(format.deserialize<ModelProto>(format.serialize(model)) == model);
    }
}

TEST_CASE("a user's format is picked by its name or its extension") {
    Registry registry = default_registry();
    registry.add({"mirror", {"XNNO", ".pb"}, reversed, reversed});
    registry.add({.name = "read-only", .to_protobuf = reversed});
    const ModelProto model = weighted_model();
    const std::string mirrored = *reversed(serialize(model));
    const TempFolder folder;
    for (const char* name : {"m.xnno", "m.pb"}) {
        save_binary(model, folder / name, {.registry = registry});
        CHECK(support::read_file(folder / name) == mirrored);
        CHECK(load_model(folder / name, {.registry = registry}) == model);
    }
    save_model(model, folder / "e.xnno", {.registry = registry, .weights = Weights::external});
    CHECK(values_in(load_model(folder / "e.xnno", {.registry = registry})) == values_in(model));

    CHECK(registry.get("mirror").serialize(model) == mirrored);
    CHECK(serialize(model, {.format = "json", .registry = registry}).starts_with('{'));
    CHECK(default_registry().find("mirror") == nullptr);
    check_error(try_serialize(model, {.format = "read-only", .registry = registry}), ErrorKind::unsupported,
                {"read-only cannot be written"});
    check_error(try_serialize(model, {.format = "x", .registry = registry}), ErrorKind::invalid_argument,
                {"onnxtxt, mirror, read-only"});
}

TEST_CASE("an extension may have several dots, and the longest wins") {
    Registry registry;
    registry.add({"packed", {".gz"}, reversed, reversed});
    registry.add({"packed-json", {".json.gz"}, reversed, reversed});
    registry.add({"graph", {".graph.json"}, reversed, reversed});
    CHECK(registry.for_path("m.onnx.gz").name == "packed");
    CHECK(registry.for_path("m.JSON.gz").name == "packed-json");
    CHECK(registry.for_path("m.graph.json").name == "graph");
    CHECK(registry.for_path("graph.json").name == "json");
    CHECK(registry.for_path("m.gz/.json").name == "protobuf");
}

TEST_CASE("the binary functions refuse a text format by naming its header") {
    const TempFolder folder;
    check_error(try_save_binary(model_of(), folder / "m.json"), ErrorKind::unsupported,
                {"onnxio/onnxio.hpp"});
    check_error(try_load_binary(folder / "m.txtpb"), ErrorKind::unsupported, {"onnxio/onnxio.hpp"});
    CHECK(names_in(folder.path()).empty());
}

TEST_CASE("what people bring by mistake is named") {
    const std::string whole = serialize(weighted_model());
    const std::string tensorflow_graph = "\x0A\x10\x0A\x01x\x12\x0BPlaceholder";
    const std::pair<std::string, const char*> cases[] = {
        {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS"},
        {"\n\n\n<!DOCTYPE html>\n<html lang=\"en\">", "HTML"},
        {"PK\x03\x04\x14\0\0\0model.onnx"s, "zip"},
        {"model.onnx" + std::string(247, '\0') + "ustar\0"s, "tar"},
        {"\x1F\x8B\x08\0\0\0"s, "gzip"},
        {"PK\x03\x04\0\0\x08\x08\0\0archive/data.pkl"s, "PyTorch"},
        {"\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19", "PyTorch"},
        {"\x14\0\0\0ORTM\0\0"s, "ORT-format"},
        {"\x48\0\0\0\0\0\0\0{\"w\":{\"dtype\""s, "safetensors"},
        {"\xFF\xFE{\0\n\0\"\0i\0"s, "JSON"},
        {"# proto-file: onnx.proto\nir_version: 3\n", "textproto"},
        {whole.substr(0, whole.size() / 2), "truncated"},
        {std::string(2000, '\0'), "zeros"},
        {"", "the file is empty"},
        {tensorflow_graph, "TensorFlow graph"},
        {"\x08\x01\x12\x16\x0A\0\x12\x12"s + tensorflow_graph, "SavedModel"},
        {"\x0A\x0E\x0A\x01n\x12\x01O\x22\x06/cpu:0", "TensorFlow graph"},
        {tensorflow_graph + "\x22\x02\x08\x1A", "TensorFlow graph"},  // its versions are no operator
        {serialize(GraphProto{.node = {{.input = {"x"}, .output = {"y"}, .op_type = "Relu"}}}), "ONNX graph"},
        {serialize(ramp("x", 3)), "a tensor"},
        {serialize(ramp("", 3)), "a tensor"},
    };
    const TempFolder folder;
    for (const auto& pair : cases) {
        support::write_file(folder / "m.onnx", pair.first);
        check_error(try_load<ModelProto>(folder / "m.onnx"), ErrorKind::decode, {"m.onnx: ", pair.second});
        check_error(try_load_model_info(folder / "m.onnx"), ErrorKind::decode, {"m.onnx: ", pair.second});
    }
    check_error(try_load_from_string<TensorProto>(whole), ErrorKind::decode, {"a model, not a tensor"});
}

TEST_CASE("only zero bytes in memory are an empty message") {
    CHECK(load_model_from_string("") == ModelProto());
    CHECK(load_model(Bytes()) == ModelProto());
    check_error(try_load<ModelProto>(std::istringstream()), ErrorKind::decode, {"the stream is empty"});
}

TEST_CASE("model information comes from any format, and needs no data file") {
    ModelProto model = model_of({reference("missing.bin", 4)});
    model.opset_import.push_back({"", 21});
    model.metadata_props.push_back({"licence", "MIT"});
    model.graph.edit().input.push_back({.name = "x"});
    model.graph.edit().output.push_back({.name = "y"});
    const TempFolder folder;
    for (const std::string& format : readable_formats()) {
        support::write_file(folder / "m", serialize(model, {.format = format}));
        const ModelInfo info = load_model_info(folder / "m", {.format = format});
        CHECK(info.ir_version == IR_VERSION);
        CHECK(info.producer_name == "tests");
        CHECK(info.opset_import.at(0).version == 21);
        CHECK(info.metadata_props == model.metadata_props);
        CHECK(info.graph->input == model.graph->input);
        CHECK(info.graph->output == model.graph->output);
        CHECK((info == load_from_string<ModelInfo>(serialize(model)) && info != ModelInfo()));
    }
}

TEST_CASE("a comment in the style of C++ is named") {
    const auto check_named = [](const char* format, const char* text, const char* part) {
        check_error(try_load_from_string<ModelProto>(text, {.format = format}), ErrorKind::parse, {part});
    };
    check_named("json", "// RUN: onnx-mlir\n{}", "JSON has no '//'");
    check_named("json", "{\n  \"irVersion\": \"8\", // new\n}", "JSON has no '//'");
    check_named("onnxtxt", "// RUN: onnx-mlir\n<ir_version: 8> g () => () {}", "not with '//'");
    check_named("onnxtxt", "g (x) => (y) {\n y = Abs(x)\n // CHECK\n}", "not with '//'");
    check_named("onnxtxt", "g (x) => (y) { y = Abs(x) }\n// CHECK", "not with '//'");
    check_named("textproto", "/* a */ ir_version: 8", "starts with '#'");
}

#ifdef __SSE2__
/// Sets the mode in which a program starts that was linked with -ffast-math.
template <class Work>
auto with_subnormals_flushed(Work work) {
    const unsigned before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(before | 0x8040U);
    auto result = work();
    __builtin_ia32_ldmxcsr(before);
    return result;
}

TEST_CASE("text keeps subnormal numbers in a program that is linked with -ffast-math") {
    TensorProto floats{.dims = {2000}, .data_type = TensorProto::FLOAT};
    TensorProto doubles{.dims = {2000}, .data_type = TensorProto::DOUBLE};
    std::mt19937_64 random(1);
    for (std::uint32_t i = 0; i < 2000; ++i) {
        const std::uint64_t bits = random() >> (i % 20);
        detail::set_bits(floats.float_data.emplace_back(),
                         static_cast<std::uint32_t>(bits >> 41U) | i << 31U);
        detail::set_bits(doubles.double_data.emplace_back(), bits >> (12 + i % 30));
    }
    detail::set_bits(floats.float_data[0], 1);
    detail::set_bits(floats.float_data[1], 0x7FFFFF);
    detail::set_bits(floats.float_data[2], 0x800000);
    detail::set_bits(doubles.double_data[0], 1);
    const ModelProto model = model_of({floats, doubles});
    for (const std::string format : {"json", "textproto", "onnxtxt"}) {
        CAPTURE(format);
        const std::string text = serialize(model, {.format = format});
        CHECK(bool(with_subnormals_flushed([&] { return serialize(model, {.format = format}); }) == text));
        const ModelProto back =
            with_subnormals_flushed([&] { return load_model_from_string(text, {.format = format}); });
        CHECK(bool(raw_bytes(back.graph->initializer.at(0)) == raw_bytes(floats)));
        CHECK(bool(raw_bytes(back.graph->initializer.at(1)) == raw_bytes(doubles)));
    }
}
#else
TEST_CASE("text keeps subnormal numbers" * support::Needs({"the x86 mode that flushes them", false})) {}
#endif
