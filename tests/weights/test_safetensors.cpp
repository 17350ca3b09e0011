#include <sstream>

#include "onnxio/safetensors.hpp"
#include "support/support.hpp"

using namespace onnxio;
using namespace std::literals;

namespace {

template <class T>
std::string cause_of(const Result<T>& result) {
    return result ? "no error" : result.error().cause();
}

Result<Safetensors> parse(const std::string& header, const std::string& data = "") {
    std::string length(8, '\0');
    detail::store_low_bytes(length.data(), header.size(), 8);
    return try_load_safetensors(Bytes::adopt(length + header + data));
}

std::string described(const std::string& name, const std::string& dtype, const std::string& shape, int begin,
                      int end) {
    return detail::concat('"', name, R"(":{"dtype":")", dtype, R"(","shape":[)", shape,
                          R"(],"data_offsets":[)", begin, ',', end, "]}");
}

Safetensors sample() {
    return {.tensors = {make_tensor<std::int8_t>("odd \"\\\n\xC3\xA9", {3}, {1, 2, 3}),
                        make_tensor("empty", {0, 2}, std::vector<float>()), make_tensor("wide", {}, {0.5}),
                        make_tensor("six", TensorProto::FLOAT6E2M3, {4}, {1, 2, 3, 4})},
            .metadata = {{"format", "pt"}}};
}

ModelProto model_with(std::vector<TensorProto> weights) {
    return {.ir_version = 10, .graph = GraphProto{.name = "g", .initializer = std::move(weights)}};
}

std::vector<std::string> files_in(const support::TempFolder& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        names.push_back(entry.path().filename().string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace

TEST_CASE("safetensors come back equal, aligned, and over the file's own bytes") {
    std::ostringstream stream;
    save_safetensors(sample(), stream);
    const Bytes file = Bytes::adopt(stream.str());
    const Safetensors loaded = load_safetensors(file);
    CHECK(bool(loaded == sample()));
    const std::ptrdiff_t offset = loaded.tensors.at(2).raw_data.data() - file.data();
    CHECK((offset % 8 == 0 && offset == std::ssize(file) - 8 - 3 - 3));
}

TEST_CASE("a header may use all of JSON") {
    const Result<Safetensors> loaded =
        parse(R"( { "__metadata__": null, "\ud83d\ude00\u00e9\/" : { "later": [{"a": -1.5e3},
        true, "]"], "shape": [ 1 ], "data_offsets": [0, 1], "dtype": "U8" } }  )",
              "x");
    CHECK(loaded.value().tensors.at(0).name == "\xF0\x9F\x98\x80\xC3\xA9/");
    CHECK(parse("{}").value().tensors.empty());
}

TEST_CASE("a bad safetensors file is refused with its cause") {
    const std::string a = described("a", "U8", "2", 0, 2);
    const std::pair<std::string, std::string_view> cases[] = {
        {a + ',' + a, "the name 'a' comes twice"},
        {a + ',' + described("b", "U8", "2", 1, 3), "tensor 'b': it shares bytes with another tensor"},
        {a + ',' + described("b", "U8", "1", 3, 4), "tensor 'b': unused bytes lie before it"},
        {a, "the file has 2 bytes after its last tensor"},
        {described("a", "F32", "2", 0, 8), "tensor 'a': the file is too short"},
        {described("a", "F32", "2", 0, 4),
         "tensor 'a': F32[2] needs 8 bytes, but its data_offsets are [0,4]"},
        {described("a", "F4", "7", 0, 4), "tensor 'a': F4[7] does not fill whole bytes"},
        {described("a", "F128", "1", 0, 4), "tensor 'a': ONNX has no element type like 'F128'"},
        {described("a", "U8", "4294967296,4294967296", 0, 0),
         "tensor 'a': dims [4294967296,4294967296] describe"},
        {described("a", "U8", "-4", 0, 4), "expected a whole number"},
        {described("\\ud83d", "U8", "4", 0, 4), "a string holds half"},
        {described("\\x", "U8", "4", 0, 4), "a string holds an escape"},
        {described("\xFF", "U8", "4", 0, 4), "a string holds a control character, or is not UTF-8"},
        {R"("a":{"dtype":"U8","data_offsets":[0,4]})", "tensor 'a': it needs a dtype, a shape"},
        {R"("__metadata__":{"n":1})", "expected '\"'"},
        {R"("a":{"x":)" + std::string(1000, '['), "messages are nested more than 100"},
        {"} {", "text follows"},
    };
    for (const auto& [members, cause] : cases) {
        const std::string found = cause_of(parse('{' + members + '}', "1234"));
        CHECK(found.substr(0, cause.size()) == cause);
    }
    const auto refusal = [](std::string_view file) {
        return cause_of(try_load_safetensors(Bytes::borrow(file)));
    };
    CHECK(refusal("\x10\0\0\0\0\0\0\0{}"sv) == "the header claims 16 bytes, which is more than the file has");
    CHECK(refusal("\0\0\0\0\1\0\0\0{}"sv).ends_with("more than the format allows"));
    CHECK(refusal("version https://git-lfs.github.com/spec/v1").starts_with("this is a Git LFS pointer"));
    CHECK(refusal("") == "this is not a safetensors file");
}

TEST_CASE("what safetensors cannot hold is an error that leaves the old file") {
    const support::TempFolder folder;
    save_safetensors(sample(), folder / "w.safetensors");
    const auto refusal = [&](std::vector<TensorProto> tensors) {
        return cause_of(try_save_safetensors({std::move(tensors)}, folder / "w.safetensors"));
    };
    const TensorProto one = make_tensor("w", {}, {1});
    CHECK(refusal({make_tensor("w", {}, {"text"})}) ==
          "tensor 'w': safetensors has no element type like string");
    CHECK(refusal({make_tensor("w", TensorProto::INT4, {2}, {1, 2})}).ends_with("like int4"));
    CHECK(refusal({make_tensor("w", TensorProto::FLOAT4E2M1, {}, {1})}).ends_with("as safetensors requires"));
    CHECK(refusal({one, one}) == "tensor 'w': its name is taken by another tensor");
    CHECK(refusal({make_tensor("__metadata__", {}, {1})}).ends_with("taken by the file's metadata"));
    CHECK(refusal({make_tensor("\xFF", {}, {1})}).ends_with("its name is not UTF-8"));
    CHECK(refusal({{.dims = {2}, .data_type = TensorProto::FLOAT}}).ends_with("but it has 0"));
    CHECK(!try_save_safetensors(sample(), folder / "w.safetensors", {.max_shard_size = 1}));
    CHECK(bool(load_safetensors(folder / "w.safetensors") == sample()));
    CHECK(files_in(folder).size() == 1);
}

TEST_CASE("a sharded set is saved and loaded by its index") {
    const support::TempFolder folder;
    const auto index = folder / "m.safetensors.index.json";
    Safetensors contents = sample();
    for (const char* format : {"old", "new"}) {
        contents.metadata[0].value = format;
        save_safetensors(contents, index, {.max_shard_size = 300});
        CHECK(bool(load_safetensors(index) == contents));
    }
    CHECK(files_in(folder) == std::vector{"m-00001-of-00002.safetensors"s, "m-00002-of-00002.safetensors"s,
                                          "m.safetensors.index.json"s});
    CHECK(std::filesystem::file_size(folder / "m-00001-of-00002.safetensors") <= 300);

    const auto refusal = [&](const std::string& weight_map) {
        support::write_file(index, R"({"weight_map": {)" + weight_map + "}}");
        return cause_of(try_load_safetensors(index));
    };
    CHECK(refusal(R"("w": "m-00001-of-00002.safetensors")") ==
          "tensor 'w': data file 'm-00001-of-00002.safetensors': it has no such tensor");
    CHECK(refusal(R"("w": "../w.safetensors")").find("outside") != std::string::npos);
    CHECK(refusal(R"("wide": "m-00002-of-00002.safetensors", "six": "./m-00002-of-00002.safetensors")")
              .ends_with("another name for this file"));
    CHECK(refusal(R"("w" "x")") == "expected ':'");
}

TEST_CASE("a model's data files can be safetensors files, whatever its tensors are") {
    const support::TempFolder folder;
    const TensorProto listed{.dims = {2}, .data_type = TensorProto::INT64, .int64_data = {5, 6}, .name = "w"};
    const TensorProto newer{
        .dims = {9}, .data_type = 99, .name = "__metadata__", .raw_data = Bytes::copy("abc"sv)};
    const ModelProto model = model_with({make_tensor("w", TensorProto::INT4, {3}, {1, 2, 3}), listed, newer});
    SaveOptions options{
        .weights = Weights::external, .size_threshold = 0, .data_format = safetensors_data_format()};
    for (int save = 0; save < 2; ++save) {
        save_binary(save == 0 ? model : load_binary(folder / "m.onnx"), folder / "m.onnx", options);
        const ModelProto loaded = load_binary(folder / "m.onnx");
        CHECK(to_vector<int>(loaded.graph->initializer.at(0)) == std::vector{1, 2, 3});
        CHECK(loaded.graph->initializer.at(2).raw_data.view() == "abc");
        CHECK(load_safetensors(folder / "m.onnx.safetensors").tensors ==
              std::vector{make_tensor<std::uint8_t>("w", {2}, {0x21, 0x03}),
                          make_tensor<std::int64_t>("w#2", {2}, {5, 6}),
                          make_tensor<std::uint8_t>("__metadata__#2", {3}, {'a', 'b', 'c'})});
    }
    CHECK(files_in(folder) == std::vector{"m.onnx"s, "m.onnx.safetensors"s});
    CHECK(!ModelWriter(folder / "n.onnx", options).try_add(listed));

    options.file_per_tensor = true;
    save_binary(model, folder / "n.onnx", options);
    const ModelProto sharded = load_binary(folder / "n.onnx");
    CHECK(external_reference(sharded.graph->initializer.at(1)).location ==
          "n.onnx-00002-of-00003.safetensors");
    CHECK(to_vector<int>(sharded.graph->initializer.at(1)) == std::vector{5, 6});
}

TEST_CASE("tensors of the newest types, and of newer ones, move to a data file") {
    const support::TempFolder folder;
    const ModelProto model = model_with(
        {{.dims = {4}, .data_type = TensorProto::FLOAT6E3M2, .int32_data = {1, 2, 3, 63}, .name = "six"},
         {.dims = {9}, .data_type = 99, .name = "newer", .raw_data = Bytes::copy("abc"sv)}});
    save_binary(model, folder / "m.onnx",
                {.weights = Weights::external, .size_threshold = 0, .alignment = 1});
    CHECK(support::read_file(folder / "m.onnx.data") == "\x81\x30\xFC"s + "abc");
    const ModelProto deferred = load_binary(folder / "m.onnx", {.load_external_data = false});
    CHECK(detail::payload_size(deferred.graph->initializer.at(1)) == 3);
}

TEST_CASE("a repeated name gets a number that no other weight has") {
    const auto named = [](const char* first, const char* second, const char* third) {
        return std::vector{make_tensor(first, {}, {1}), make_tensor(second, {}, {2}),
                           make_tensor(third, {}, {3})};
    };
    CHECK(weights_of(model_with(named("w", "w", "w#2"))) == named("w", "w#3", "w#2"));
}

TEST_CASE("weights are replaced by name, all or none") {
    ModelProto model = model_with({make_tensor("a", {1}, {1}), make_tensor("b", {1}, {2})});
    model.graph.edit().node.push_back({.output = {"c"},
                                       .op_type = "Constant",
                                       .attribute = {{.name = "value", .t = make_tensor("", {}, {3})}}});
    const std::vector<TensorProto> old = weights_of(model);
    CHECK(old.at(2) == make_tensor("c", {}, {3}));

    std::vector given{make_tensor("a", {1}, {7}), make_tensor("z", {}, {8}), make_tensor("c", {1}, {9})};
    CHECK(cause_of(try_replace_weights(model, given)) ==
          "tensor 'c': it is int32[1], but the model's is int32[]");
    CHECK(weights_of(model) == old);

    given[2].dims.clear();
    const ReplacedWeights names = replace_weights(model, given);
    CHECK(weights_of(model) == std::vector{given[0], old[1], given[2]});
    CHECK(names.replaced == std::vector<String>{"a", "c"});
    CHECK((names.only_in_model == std::vector<String>{"b"} && names.only_given == std::vector<String>{"z"}));
}
