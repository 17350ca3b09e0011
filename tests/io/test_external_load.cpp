// Loading external data.
#include <sstream>

#include "io/models.hpp"

using namespace io_test;

namespace {

const std::vector<float> four{0, 1, 2, 3};

void write_four(const fs::path& path) {
    support::write_file(path, ramp("", 4).raw_data.view());
}

/// Loads a model in `folder` that holds just this tensor.
Result<std::vector<float>> load_values(const fs::path& folder, const TensorProto& tensor,
                                       const LoadOptions& options = {}) {
    write_as_is(folder / "m.onnx", model_of({tensor}));
    const Result<ModelProto> model = try_load<ModelProto>(folder / "m.onnx", options);
    return model ? try_to_vector<float>(model->graph->initializer.at(0)) : model.error();
}

}  // namespace

TEST_CASE("external tensors load wherever they stand, from one buffer") {
    const TensorProto tensor = reference("w.bin", 4);
    const GraphProto inner{.initializer = {tensor}};
    AttributeProto attribute{.name = "all", .t = tensor, .g = inner};
    attribute.tensors = {tensor};
    attribute.graphs = {inner};
    attribute.sparse_tensor = SparseTensorProto{.values = tensor, .indices = tensor};
    NodeProto node;
    node.attribute.push_back(attribute);
    ModelProto model = model_of({tensor});
    model.graph.edit().node = {node};
    model.graph.edit().sparse_initializer.push_back({.values = tensor});
    model.functions.push_back({.node = {node}, .attribute_proto = {attribute}});
    model.training_info.push_back({.initialization = inner, .algorithm = inner});

    const TempFolder folder;
    write_four(folder / "w.bin");
    for (const char* name : {"m.onnx", "m.txtpb"}) {
        save_model(model, folder / name);
        const ModelProto loaded = load_model(folder / name);
        CHECK(values_in(loaded) == std::vector<std::vector<float>>(22, four));
        const TensorProto& first = loaded.graph->initializer.at(0);
        CHECK(first.external_data == tensor.external_data);
        CHECK(is_external(first));
        CHECK(first.raw_data.data() ==
              loaded.training_info.at(0).algorithm->initializer.at(0).raw_data.data());
    }
}

TEST_CASE("a reference that a second thread decodes is loaded too") {
    ModelProto model = model_of(std::vector<TensorProto>(20'000, ramp("filler", 30)));
    model.graph.edit().initializer[15'000] = reference("w.bin", 4);
    const TempFolder folder;
    write_four(folder / "w.bin");
    write_as_is(folder / "m.onnx", model);
    const ModelProto loaded = load_model(folder / "m.onnx", {.threads = 2});
    CHECK(to_vector<float>(loaded.graph->initializer[15'000]) == four);
    CHECK(serialize(loaded, {.threads = 2}) == serialize(loaded));
}

TEST_CASE("a range is read as the other readers read it") {
    const TempFolder folder;
    write_four(folder / "w.bin");
    const fs::path& home = folder.path();
    CHECK(load_values(home, reference("w.bin", 2, "4", "8")).value() == std::vector<float>{1, 2});
    CHECK(load_values(home, reference("w.bin", 2, " +4 ")).value() == std::vector<float>{1, 2});
    CHECK(load_values(home, reference("w.bin", 0, "16", "0")).value().empty());
    CHECK(load_values(home, reference("gone/.././w.bin", 4)).value() == four);

    TensorProto repeated = reference("first.bin", 4);
    repeated.external_data.push_back({"location", "w.bin"});
    repeated.external_data.push_back({"basepath", "elsewhere"});
    CHECK(load_values(home, repeated).value() == four);
}

TEST_CASE("a bad reference is an error that names the tensor and the file") {
    const TempFolder folder;
    write_four(folder / "w.bin");
    fs::create_directory(folder / "sub");
    const auto check = [&](const TensorProto& tensor, ErrorKind kind, std::string_view cause) {
        const std::string file = "data file '" + tensor.external_data.at(0).value + "'";
        check_error(load_values(folder.path(), tensor), kind, {"m.onnx: ", "tensor 'w'", file, cause});
    };
    check(reference("gone.bin", 4), ErrorKind::io, "cannot find it");
    check(reference("sub", 4), ErrorKind::io, "not a regular file");
    check(reference("w.bin", 5, "0", "20"), ErrorKind::invalid_model, "too short");
    check(reference("w.bin", 4, "17", "16"), ErrorKind::invalid_model, "past its end");
    check(reference("w.bin", 4, "-1"), ErrorKind::invalid_model, "offset '-1'");
    check(reference("w.bin", 4, "0", "1e3"), ErrorKind::invalid_model, "length '1e3'");
    check(reference("w.bin", 4, "18446744073709551620"), ErrorKind::invalid_model, "not a count");
    check(reference("w.bin", 3), ErrorKind::invalid_model, "needs 12 bytes, but there are 16");
    check(reference("w.bin", 4, "0", "8"), ErrorKind::invalid_model, "needs 16 bytes, but there are 8");
    check(reference("w.bin", -4), ErrorKind::invalid_model, "not a possible shape");
    check_error(load_values(folder.path(), reference("", 4)), ErrorKind::invalid_model, {"no location"});

    TensorProto cut = reference("", 4);
    cut.external_data[0].value = std::string("w.bin\0x", 7);
    check_error(load_values(folder.path(), cut), ErrorKind::invalid_model, {"zero byte"});
}

TEST_CASE("a location stays inside the model's folder, unless the options allow more") {
    const TempFolder folder;
    const fs::path home = folder / "home";
    fs::create_directory(home);
    fs::create_directory(folder / "home2");
    write_four(folder / "home2" / "w.bin");
    std::vector<std::string> locations{"../home2/w.bin", "a/../../home2/w.bin",
                                       detail::native::to_utf8(folder / "home2" / "w.bin")};
    if (support::posix_files.is_present) {
        fs::create_symlink("../home2/w.bin", home / "file-link");
        fs::create_directory_symlink("../home2", home / "folder-link");
        locations.insert(locations.end(), {"file-link", "folder-link/w.bin"});
    }
    for (const std::string& location : locations) {
        const TensorProto tensor = reference(location.c_str(), 4);
        check_error(load_values(home, tensor), ErrorKind::invalid_model, {"outside", "allow_outside_folder"});
        CHECK(load_values(home, tensor, {.allow_outside_folder = true}).value() == four);
    }
}

TEST_CASE("links inside the folder load" * support::Needs(support::posix_files)) {
    const TempFolder folder;
    fs::create_directories(folder / "home" / "sub");
    write_four(folder / "home" / "sub" / "a..b");
    fs::create_hard_link(folder / "home" / "sub" / "a..b", folder / "home" / "hard");
    fs::create_symlink("sub/a..b", folder / "home" / "soft");
    fs::create_directory_symlink("home", folder / "alias");
    for (const char* location : {"sub/a..b", "hard", "soft"}) {
        CHECK(load_values(folder / "alias", reference(location, 4)).value() == four);
    }
}

TEST_CASE("the Hugging Face cache loads, and can be saved over" * support::Needs(support::posix_files)) {
    for (const std::string store : {"blobs", "private"}) {
        const TempFolder folder;
        const fs::path snapshot = folder / "snapshots" / "abc";
        fs::create_directories(snapshot);
        fs::create_directory(folder / store);
        write_as_is(folder / store / "1", model_of({reference("m.onnx_data", 4)}));
        write_four(folder / store / "2");
        fs::create_symlink("../../" + store + "/1", snapshot / "m.onnx");
        fs::create_symlink("../../" + store + "/2", snapshot / "m.onnx_data");
        if (store == "private") {
            check_error(try_load<ModelProto>(snapshot / "m.onnx"), ErrorKind::invalid_model, {"outside"});
            continue;
        }
        CHECK(values_in(load_model(snapshot / "m.onnx")).at(0) == four);
        save_model(load_model(snapshot / "m.onnx", {.load_external_data = false}), snapshot / "m.onnx");
        CHECK(values_in(load_model(snapshot / "m.onnx")).at(0) == four);
        CHECK(names_in(folder / store) == Names{"1", "2"});
    }
}

TEST_CASE("deferred tensors load later, one or all, and remember where from") {
    const TempFolder folder;
    const ModelProto written =
        model_of({reference("w.bin", 4), reference("w.bin", 4), reference("x.bin", 4)});
    write_as_is(folder / "m.onnx", written);
    write_four(folder / "w.bin");
    ModelProto model = load_model(folder / "m.onnx", {.load_external_data = false});
    CHECK(model == written);
    CHECK(serialize(model) == serialize(written));

    TensorProto piece = model.graph->initializer[0];
    load_external_data(piece);
    CHECK(to_vector<float>(piece) == four);

    check_error(try_load_external_data(model), ErrorKind::io, {"x.bin"});
    CHECK(model == written);
    write_four(folder / "x.bin");
    load_external_data(model);
    CHECK(values_in(model) == std::vector<std::vector<float>>(3, four));
}

TEST_CASE("a stream or buffer takes its data from a folder or a provider") {
    const std::string bytes = serialize(model_of({reference("w.bin", 4), reference("w.bin", 4)}));
    const std::vector<std::vector<float>> both(2, four);
    const TempFolder folder;
    write_four(folder / "w.bin");
    CHECK(values_in(load_model(std::istringstream(bytes), {.data_folder = folder.path()})) == both);

    int calls = 0;
    const DataProvider provider = [&calls](std::string_view location) {
        ++calls;
        return location == "w.bin" ? ramp("", 4).raw_data : Bytes();
    };
    CHECK(values_in(load_model_from_string(bytes, {.data_provider = provider})) == both);
    CHECK(calls == 1);
    TensorProto missing = reference("x.bin", 4);
    check_error(try_load_external_data(missing, {.data_provider = provider}), ErrorKind::io, {"x.bin"});
    TensorProto escaping = reference("../w.bin", 4);
    check_error(try_load_external_data(escaping, {.data_provider = provider}), ErrorKind::invalid_model,
                {"outside"});

    ModelProto homeless = load_model_from_string(bytes);
    check_error(try_load_external_data(homeless), ErrorKind::invalid_argument, {"data_folder"});
    load_external_data(homeless, {.data_folder = folder.path()});
    CHECK(values_in(homeless) == both);
}
