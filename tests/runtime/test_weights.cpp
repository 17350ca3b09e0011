#include "models.hpp"

using namespace models;
using runtime::Session;

namespace {

/// Looks up one index in three tables: an initializer, a `Constant`, and an initializer of a branch.
/// A fourth table is unused.
ModelProto lookups(const Floats& table) {
    const auto weight = [&](const char* name) {
        return TensorProto{.dims = {static_cast<std::int64_t>(table.size())},
                           .data_type = TensorProto::FLOAT,
                           .name = name,
                           .raw_data = Bytes::borrow(table)};
    };
    const auto scalar = [](const char* name) { return make_tensor_value_info(name, TensorProto::FLOAT, {}); };
    const GraphProto reading{.node = {make_node("Gather", {"inner", "index"}, {"found"})},
                             .name = "reading",
                             .initializer = {weight("inner")},
                             .output = {scalar("found")}};
    const GraphProto other{
        .node = {make_node("Neg", {"a"}, {"negated"})}, .name = "other", .output = {scalar("negated")}};
    return model_of({
        .node = {make_node("Gather", {"outer", "index"}, {"a"}),
                 make_node("Constant", {}, {"constant"}, {make_attribute("value", weight(""))}),
                 make_node("Gather", {"constant", "index"}, {"b"}),
                 make_node("If", {"read"}, {"c"},
                           {make_attribute("then_branch", reading), make_attribute("else_branch", other)})},
        .initializer = {weight("outer"), weight("unused")},
        .input = {make_tensor_value_info("index", TensorProto::INT32, {}),
                  make_tensor_value_info("read", TensorProto::BOOL, {})},
        .output = {scalar("a"), scalar("b"), scalar("c")},
    });
}

Floats table_of(std::size_t size) {
    Floats table(size);
    table.back() = 7;
    return table;
}

void check_finds_last(const Session& session, std::size_t size) {
    const auto results = session.run(
        {make_tensor("index", {}, {static_cast<int>(size - 1)}), make_tensor("read", {}, {true})});
    REQUIRE(results.size() == 3);
    for (const TensorProto& result : results) {
        CHECK(to_vector<float>(result) == Floats{7});
    }
}

}  // namespace

TEST_CASE("external data works from a path, a struct and bytes") {
    const Floats table = table_of(10'000);
    const support::TempFolder folder;
    const auto path = folder / "m.onnx";
    save_model(lookups(table), path, {.weights = Weights::external, .move_attributes = true});
    const Bytes bytes = Bytes::map(path);
    REQUIRE(bytes.size() < 1000);

    check_finds_last(Session(path), table.size());
    check_finds_last(Session(load_model(path)), table.size());
    check_finds_last(Session(load_model(path, {.load_external_data = false})), table.size());
    check_finds_last(Session(bytes, {.load = {.data_folder = folder.path()}}), table.size());
    const auto provide = [&](std::string_view location) { return Bytes::try_map(folder / location); };
    check_finds_last(Session(bytes, {.load = {.data_provider = provide}}), table.size());
    check_error(Session::try_create(bytes), "data_folder");

    SUBCASE("through a link out of the folder, only where that is allowed") {
        const support::TempFolder elsewhere;
        std::filesystem::rename(folder / "m.onnx.data", elsewhere / "blob");
        std::filesystem::create_symlink(elsewhere / "blob", folder / "m.onnx.data");
        check_error(Session::try_create(path), "outside the model's folder");
        check_finds_last(Session(path, {.load = {.allow_outside_folder = true}}), table.size());
    }
}

TEST_CASE("initializers in data files are left for ONNX Runtime to map") {
    const Floats table = table_of(10'000);
    const support::TempFolder folder;
    std::filesystem::path home = std::filesystem::canonical(folder.path());
    const std::filesystem::path snapshot = home / "snapshot";
    std::filesystem::create_directory(snapshot);
    save_model(lookups(table), snapshot / "m.onnx",
               {.weights = Weights::external, .move_attributes = true, .file_per_tensor = true});

    SUBCASE("beside the model") {
        home = snapshot;
    }
    SUBCASE("behind links, as in the Hugging Face cache") {
        std::filesystem::create_directory(home / "blobs");
        for (const char* name : {"m.onnx", "m.onnx.data.outer"}) {
            std::filesystem::rename(snapshot / name, home / "blobs" / name);
            std::filesystem::create_symlink(home / "blobs" / name, snapshot / name);
        }
    }
    ModelProto model = load_model(snapshot / "m.onnx");
    CHECK(detail::ort::leave_on_disk(model.graph.edit(), snapshot) == home);
    std::vector<String> in_memory;
    for_each_tensor(model, [&](const TensorProto& tensor) {
        if (tensor.raw_data.has_value()) {
            in_memory.push_back(tensor.name);
        }
    });
    CHECK(in_memory == std::vector<String>{""});
    check_finds_last(Session(snapshot / "m.onnx"), table.size());
}

TEST_CASE("a reference is checked even where its tensor has values and loading is deferred") {
    const Floats table = table_of(10'000);
    ModelProto model = lookups(table);
    model.graph.edit().initializer[0].data_location = TensorProto::EXTERNAL;
    const support::TempFolder folder;
    support::write_file(folder / "m.onnx", detail::protobuf_string(model));
    check_error(Session::try_create(folder / "m.onnx", {.load = {.load_external_data = false}}),
                "has no location");
}

TEST_CASE("a model above 2 GiB runs from memory, and then needs that memory no longer") {
    constexpr std::size_t size = 135'000'000;  // Four tables of 540 MB share one buffer.
    Floats table = table_of(size);
    const ModelProto model = lookups(table);
    REQUIRE(detail::protobuf_size(model) > std::uint64_t{1} << 31U);
    const Session session(model);
    table.back() = 0;
    check_finds_last(session, size);
}
