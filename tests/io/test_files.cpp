// Files and streams: mapping, replacing, and what is not a regular file.
#include <fstream>
#include <sstream>

#include "io/models.hpp"

using namespace io_test;

namespace {

/// Large enough to be mapped.
ModelProto mapped_model(float first = 0) {
    return model_of({ramp("w", 100'000, first)});
}

}  // namespace

TEST_CASE("a buffer is shared, and a string is copied") {
    const Bytes bytes = Bytes::adopt(serialize(weighted_model()));
    const auto is_inside = [&](const ModelProto& model) {
        const std::byte* data = model.graph->initializer.at(0).raw_data.data();
        return std::less<>()(bytes.begin(), data) && std::less<>()(data, bytes.end());
    };
    CHECK(is_inside(load_model(bytes)));
    CHECK_FALSE(is_inside(load_model_from_string(bytes.view())));
}

TEST_CASE("a large file is mapped, unless the options say to read it" *
          support::Needs(support::mapped_files)) {
    const TempFolder folder;
    save_model(mapped_model(), folder / "m.onnx");
    const ModelProto mapped = load_model(folder / "m.onnx");
    const ModelProto read = load_model(folder / "m.onnx", {.map_files = false});
    std::fstream(folder / "m.onnx", std::ios::in | std::ios::out | std::ios::binary)
        << serialize(mapped_model(5));
    CHECK(mapped == mapped_model(5));
    CHECK(read == mapped_model());
}

TEST_CASE("a model can be saved over the files that it is mapped from") {
    const TempFolder folder;
    for (const Weights weights : {Weights::inlined, Weights::external}) {
        save_model(mapped_model(), folder / "m.onnx", {.weights = weights});
        ModelProto model = load_model(folder / "m.onnx");
        std::vector<TensorProto>& tensors = model.graph.edit().initializer;
        tensors.insert(tensors.begin(), ramp("first", 3000, 7));
        const auto values = values_in(model);
        save_model(model, folder / "m.onnx", {.weights = weights});
        CHECK(values_in(load_model(folder / "m.onnx")) == values);
        CHECK(values_in(model) == values);
    }
}

TEST_CASE("a failed save leaves the old file, and nothing else") {
    const TempFolder folder;
    save_model(model_of(), folder / "m.json");
    const std::string old = support::read_file(folder / "m.json");
    ModelProto model = weighted_model();
    model.doc_string = "\xFF";
    CHECK_FALSE(try_save(model, folder / "m.json", external));
    CHECK(support::read_file(folder / "m.json") == old);
    CHECK(names_in(folder.path()) == Names{"m.json"});
}

TEST_CASE("a path that cannot be used is named") {
    const TempFolder folder;
    check_error(try_load<ModelProto>(folder / "gone.onnx"), ErrorKind::io, {"gone.onnx: cannot open"});
    check_error(try_load<ModelProto>(folder.path()), ErrorKind::io, {"onnxio-test-"});
    check_error(try_save(model_of(), folder / "no" / "m.onnx"), ErrorKind::io, {"m.onnx: cannot create"});
    check_error(try_save(weighted_model(), folder / "no" / "m.onnx", external), ErrorKind::io, {"m.onnx"});
    check_error(try_save(model_of(), folder.path()), ErrorKind::io, {"a folder"});
    check_error(Bytes::try_map(folder / "gone"), ErrorKind::io, {"gone"});
}

TEST_CASE("a string from a model is a path too") {
    const TempFolder folder;
    const ModelProto model{.ir_version = 3};
    const String name = detail::native::to_utf8(folder / "m.onnx");
    save_model(model, name);
    CHECK(load_model(name) == model);
}

TEST_CASE("names may be long, and need not be ASCII") {
    const TempFolder folder;
    const fs::path names[] = {u8"mod\u00E8le \u6A21\u578B.onnx",
                              std::string(support::posix_files.is_present ? 245 : 100, 'n')};
    for (const fs::path& name : names) {
        save_model(weighted_model(), folder / name, external);
        save_model(weighted_model(), folder / name, external);
        CHECK(values_in(load_model(folder / name)) == values_in(weighted_model()));
    }
}

TEST_CASE("a stream that fails is an error, and one set to throw may reach its end") {
    const TempFolder folder;
    check_error(try_load<ModelProto>(std::ifstream(folder / "gone")), ErrorKind::io, {"not open"});
    check_error(try_save(model_of(), std::ofstream(folder / "no" / "m")), ErrorKind::io, {"cannot write"});
    std::istringstream strict(serialize(mapped_model()));
    strict.exceptions(std::ios::failbit | std::ios::badbit);
    CHECK(load_model(strict) == mapped_model());
    CHECK(strict.exceptions() == (std::ios::failbit | std::ios::badbit));
}

TEST_CASE("progress rises to the total") {
    const TempFolder folder;
    std::uint64_t last = 0;
    std::uint64_t expected = 0;
    const Progress progress = [&](std::uint64_t done, std::uint64_t total) {
        CHECK(done > last);
        CHECK(total == expected);
        last = done;
    };
    expected = serialize(mapped_model()).size();
    save_model(mapped_model(), folder / "m.onnx", {.progress = progress});
    CHECK(std::exchange(last, 0) == expected);
    load_model(folder / "m.onnx", {.map_files = false, .progress = progress});
    CHECK(std::exchange(last, 0) == expected);
    expected = 400'000;
    save_model(mapped_model(), folder / "m.onnx", {.weights = Weights::external, .progress = progress});
    CHECK(last == expected);
}

TEST_CASE("a replaced file keeps its permissions, and new data takes the model's" *
          support::Needs(support::posix_files)) {
    const TempFolder folder;
    const auto mode = static_cast<fs::perms>(0660);
    save_model(model_of(), folder / "m.onnx");
    fs::permissions(folder / "m.onnx", mode);
    save_model(weighted_model(), folder / "m.onnx", external);
    CHECK(fs::status(folder / "m.onnx").permissions() == mode);
    CHECK(fs::status(folder / "m.onnx.data").permissions() == mode);
    CHECK(fs::hard_link_count(folder / "m.onnx.data") == 1);
}

TEST_CASE("saving to a link replaces the link, and leaves its target alone" *
          support::Needs(support::posix_files)) {
    const TempFolder folder;
    support::write_file(folder / "cached", "shared");
    fs::create_symlink("cached", folder / "m.onnx");
    fs::create_hard_link(folder / "cached", folder / "m.onnx.data");
    save_model(weighted_model(), folder / "m.onnx", external);
    CHECK_FALSE(fs::is_symlink(folder / "m.onnx"));
    CHECK(support::read_file(folder / "cached") == "shared");
    CHECK(values_in(load_model(folder / "m.onnx")) == values_in(weighted_model()));
}
