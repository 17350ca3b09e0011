// Saving external data.
#include <sstream>

#include "io/models.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "support/random_message.hpp"

using namespace io_test;

namespace {

/// Saves as m.onnx, checks that the values come back, and says where each initializer went.
std::vector<std::string> layout(const ModelProto& model, const fs::path& folder, const SaveOptions& options) {
    const ModelProto before = model;  // NOLINT(performance-unnecessary-copy-initialization)
    save_model(model, folder / "m.onnx", options);
    CHECK(model == before);
    const ModelProto loaded = load_model(folder / "m.onnx");
    CHECK(values_in(loaded) == values_in(model));
    std::vector<std::string> places;
    for (const TensorProto& tensor : loaded.graph->initializer) {
        const ExternalReference range =
            is_external(tensor) ? external_reference(tensor) : ExternalReference();
        places.push_back(is_external(tensor) ? range.location + '@' + std::to_string(range.offset)
                                             : "inline");
    }
    return places;
}

using Places = std::vector<std::string>;

ModelProto load_deferred(const fs::path& path) {
    return load_model(path, {.load_external_data = false});
}

}  // namespace

TEST_CASE("the options lay the data out") {
    const ModelProto model = weighted_model();
    const auto with = [&model](SaveOptions options) {
        options.weights = Weights::external;
        return layout(model, TempFolder().path(), options);
    };
    CHECK(layout(model, TempFolder().path(), {}) == Places(3, "inline"));
    CHECK(with({}) == Places{"m.onnx.data@0", "m.onnx.data@4096", "inline"});
    CHECK(with({.size_threshold = 2000}) == Places{"inline", "m.onnx.data@0", "inline"});
    CHECK(with({.size_threshold = 0, .data_file = "w", .alignment = 1}) == Places{"w@0", "w@1200", "w@3200"});
    CHECK(with({.data_file = "sub/w", .alignment = 65536}) == Places{"sub/w@0", "sub/w@65536", "inline"});
    CHECK(with({.data_file = "w", .file_per_tensor = true}) == Places{"w.a@0", "w.b@0", "inline"});
    CHECK(with({.size_threshold = 0, .data_file = "w", .max_shard_size = 2008, .alignment = 8}) ==
          Places{"w@0", "w.1@0", "w.1@2000"});
    CHECK(with({.data_file = "w", .max_shard_size = 10}) == Places{"w@0", "w.1@0", "inline"});
}

TEST_CASE("a data file cannot leave the folder, or take the model's name") {
    const TempFolder folder;
    const fs::path home = folder / "home";
    fs::create_directory(home);
    const std::string absolute = detail::native::to_utf8(folder / "w");
    for (const char* name : {"../w", "a/../../w", absolute.c_str(), ".", "sub/", "M.onnx"}) {
        check_error(
            try_save(weighted_model(), home / "m.onnx", {.weights = Weights::external, .data_file = name}),
            ErrorKind::invalid_argument, {"data file"});
    }
    CHECK(names_in(folder.path()) == Names{"home"});
    CHECK(names_in(home).empty());
}

TEST_CASE("file names from tensor names are safe and unique on every system") {
    const std::string endless(1000, 'x');
    ModelProto model = model_of();
    for (const char* name :
         {"w", "W", "w", "../up", "a\\b:c*", "CON", "", "end. ", "\xFF\n", endless.c_str()}) {
        model.graph.edit().initializer.push_back(
            ramp(name, 300, static_cast<float>(model.graph->initializer.size())));
    }
    const Places places = layout(model, TempFolder().path(),
                                 {.weights = Weights::external, .data_file = "d", .file_per_tensor = true});
    CHECK(places == Places{"d.w@0", "d.W-1@0", "d.w-2@0", "d.___up@0", "d.a_b_c_@0", "d.CON@0", "d._@0",
                           "d.end__@0", "d.__@0", "d." + endless.substr(0, 80) + "@0"});
}

TEST_CASE("typed values move out, and what has no raw form stays") {
    const TensorProto typed{
        .dims = {3}, .data_type = TensorProto::INT16, .int32_data = {1, -2, 3}, .name = "t"};
    const TensorProto strings = make_tensor("s", {1}, std::vector<std::string>{"text"});
    const TensorProto misfit{.dims = {9}, .data_type = TensorProto::FLOAT, .float_data = {1}};
    const TempFolder folder;
    save_model(model_of({typed, strings, misfit, ramp("empty", 0)}), folder / "m.onnx",
               {.weights = Weights::external, .size_threshold = 0});
    CHECK(support::read_file(folder / "m.onnx.data") == std::string("\x01\0\xFE\xFF\x03\0", 6));
    const ModelProto loaded = load_model(folder / "m.onnx");
    CHECK(loaded.graph->initializer[0].int32_data.empty());
    CHECK(to_vector<int>(loaded.graph->initializer[0]) == std::vector<int>{1, -2, 3});
    CHECK(loaded.graph->initializer[1] == strings);
    CHECK(loaded.graph->initializer[2] == misfit);
    CHECK_FALSE(is_external(loaded.graph->initializer[3]));
}

TEST_CASE("tensors move out only from the places that other readers look in") {
    NodeProto constant{.op_type = "Constant"};
    constant.attribute.push_back({.name = "value", .t = ramp("c", 300)});
    ModelProto model = model_of();
    model.graph.edit().node = {constant};
    model.graph.edit().sparse_initializer.push_back({.values = ramp("s", 300)});
    model.functions.push_back({.node = {constant}});
    for (const bool move_attributes : {false, true}) {
        const TempFolder folder;
        save_model(model, folder / "m.onnx",
                   {.weights = Weights::external, .move_attributes = move_attributes});
        const ModelProto loaded = load_model(folder / "m.onnx");
        CHECK(is_external(*loaded.graph->node[0].attribute[0].t) == move_attributes);
        CHECK(loaded.graph->sparse_initializer == model.graph->sparse_initializer);
        CHECK(loaded.functions == model.functions);
    }
}

TEST_CASE("external weights stay external on a path, and go inline elsewhere") {
    const TempFolder from;
    const TempFolder to;
    save_model(weighted_model(), from / "old.onnx", {.weights = Weights::external, .size_threshold = 0});
    ModelProto model = load_model(from / "old.onnx");
    CHECK(serialize(model) == serialize(weighted_model()));
    CHECK(serialize(model, {.format = "json"}) == serialize(weighted_model(), {.format = "json"}));
    CHECK(serialize(model, {.weights = Weights::keep}) == support::read_file(from / "old.onnx"));
    check_error(try_save(model, std::ostringstream(), external), ErrorKind::invalid_argument,
                {"regular file"});

    model.graph.edit().initializer[0].raw_data = ramp("", 300, 9).raw_data;
    model.graph.edit().initializer.push_back(ramp("new", 999));
    CHECK(layout(model, to.path(), {}) ==
          Places{"m.onnx.data@0", "m.onnx.data@4096", "m.onnx.data@8192", "inline"});
    CHECK(layout(model, to.path(), {.weights = Weights::inlined}) == Places(4, "inline"));

    model.graph.edit().initializer[0].dims = {301};
    check_error(try_save(model, to / "m.onnx"), ErrorKind::invalid_model, {"tensor 'a'", "needs 1204 bytes"});
}

TEST_CASE("saving again gives the same bytes, and tied weights stay tied") {
    const TempFolder folder;
    support::write_file(folder / "w.bin", ramp("", 300).raw_data.view());
    write_as_is(folder / "old.onnx", model_of({reference("w.bin", 300), reference("./w.bin", 300),
                                               reference("w.bin", 2, "0", "8")}));
    const Places places{"m.onnx.data@0", "m.onnx.data@0", "m.onnx.data@4096"};
    CHECK(layout(load_model(folder / "old.onnx"), folder.path(), {}) == places);
    const std::string model = support::read_file(folder / "m.onnx");
    const std::string data = support::read_file(folder / "m.onnx.data");
    CHECK(layout(load_model(folder / "m.onnx"), folder.path(), {}) == places);
    CHECK(support::read_file(folder / "m.onnx") == model);
    CHECK(support::read_file(folder / "m.onnx.data") == data);
    CHECK(names_in(folder.path()) == Names{"m.onnx", "m.onnx.data", "old.onnx", "w.bin"});
}

TEST_CASE("references that were never loaded stay in their folder, and are copied to another") {
    const TempFolder from;
    const TempFolder to;
    save_model(weighted_model(), from / "m.onnx", external);
    const ModelProto model = load_deferred(from / "m.onnx");

    save_model(model, from / "copy.onnx");
    CHECK(names_in(from.path()) == Names{"copy.onnx", "m.onnx", "m.onnx.data"});
    CHECK(support::read_file(from / "copy.onnx") == support::read_file(from / "m.onnx"));
    save_model(model, to / "kept.onnx", {.weights = Weights::keep});
    CHECK(names_in(to.path()) == Names{"kept.onnx"});
    save_model(model, to / "moved.onnx");
    CHECK(values_in(load_model(to / "moved.onnx")) == values_in(weighted_model()));
    CHECK(serialize(model, {.weights = Weights::inlined}) == serialize(weighted_model()));
}

TEST_CASE("deferred tensors survive a save that rewrites their data file") {
    const TempFolder folder;
    save_model(weighted_model(), folder / "m.onnx", external);
    ModelProto model = load_deferred(folder / "m.onnx");
    std::swap(model.graph.edit().initializer[0], model.graph.edit().initializer[1]);
    const ModelProto expected = model_of({ramp("b", 500, 1000), ramp("a", 300), ramp("tiny", 2)});
    for (const Weights weights : {Weights::external, Weights::automatic}) {
        save_model(model, folder / "m.onnx", {.weights = weights});
        CHECK(values_in(load_model(folder / "m.onnx")) == values_in(expected));
    }
}

TEST_CASE("a reference of unknown origin is kept with a warning, and its file is never overwritten") {
    const TempFolder folder;
    std::string warnings;
    const ModelProto model = model_of({reference("m.onnx.data", 4), ramp("big", 300)});
    save_model(model, folder / "m.onnx", {.log = log_into(warnings)});
    CHECK(load_deferred(folder / "m.onnx") == model);
    CHECK(warnings.find("'m.onnx.data': it is not beside") != std::string::npos);
    check_error(try_save(model, folder / "m.onnx", external), ErrorKind::invalid_argument,
                {"would overwrite"});
    check_error(try_serialize(model, {.weights = Weights::inlined}), ErrorKind::invalid_argument,
                {"tensor 'w'"});
}

TEST_CASE("shards from an earlier save are reported, and left alone") {
    const TempFolder folder;
    std::string warnings;
    SaveOptions options{.weights = Weights::external, .max_shard_size = 1, .log = log_into(warnings)};
    save_model(weighted_model(), folder / "m.onnx", options);
    save_model(weighted_model(), folder / "m.onnx", options);
    CHECK(warnings.empty());
    options.max_shard_size = 0;
    save_model(weighted_model(), folder / "m.onnx", options);
    CHECK(warnings == "the model no longer uses 'm.onnx.data.1', left from an earlier save\n");
    options.weights = Weights::inlined;
    save_model(weighted_model(), folder / "m.onnx", options);
    CHECK(warnings.find("'m.onnx.data' and 1 more file") != std::string::npos);
    CHECK(names_in(folder.path()).size() == 3);
}

TEST_CASE("a writer takes tensors one at a time, and changes nothing until it finishes") {
    const TempFolder folder;
    const ModelProto source = weighted_model();
    save_model(source, folder / "m.onnx", external);
    const std::string expected = support::read_file(folder / "m.onnx");
    const ModelProto old = model_of({ramp("old", 400)});
    save_model(old, folder / "m.onnx", external);

    ModelWriter(folder / "m.onnx").add(ramp("dropped", 300));
    ModelWriter writer(folder / "m.onnx");
    ModelProto model = model_of();
    for (const TensorProto& tensor : source.graph->initializer) {
        model.graph.edit().initializer.push_back(writer.add(tensor));
    }
    CHECK_FALSE(model.graph->initializer[0].raw_data.has_value());
    CHECK(values_in(load_model(folder / "m.onnx")) == values_in(old));

    writer.finish(model);
    CHECK(support::read_file(folder / "m.onnx") == expected);
    CHECK(names_in(folder.path()) == Names{"m.onnx", "m.onnx.data"});
    load_external_data(model);
    CHECK(values_in(model) == values_in(source));
    check_error(writer.try_add(ramp("late", 300)), ErrorKind::invalid_argument, {"has finished"});
}

TEST_CASE("an emptied raw_data does not hide a reference") {
    const TempFolder from;
    const TempFolder to;
    TensorProto tensor = reference("w.bin", 4);
    tensor.raw_data = Bytes::borrow({});
    support::write_file(from / "w.bin", ramp("", 4).raw_data.view());
    save_model(model_of({tensor}), from / "m.onnx");
    ModelProto model = load_deferred(from / "m.onnx");
    save_model(model, to / "m.onnx");
    load_external_data(model);
    CHECK(values_in(model) == std::vector<std::vector<float>>{{0, 1, 2, 3}});
    CHECK(values_in(load_model(to / "m.onnx")) == values_in(model));
}

TEST_CASE("verbatim writes a tensor that has both a reference and values") {
    TensorProto tensor = reference("w.bin", 4);
    tensor.raw_data = try_make_tensor("", {4}, {1.0F, 2.0F, 3.0F, 4.0F}).value().raw_data;
    const TensorProto again = load_tensor_from_string(serialize(tensor, {.weights = Weights::verbatim}));
    CHECK(again == tensor);
    CHECK(to_string(type_of(again)) == "float[4]");
}

TEST_CASE("a null name is a path that does not exist") {
    const char* const unset = nullptr;
    check_error(try_load<ModelProto>(unset), ErrorKind::io, {"cannot open"});
    const char8_t* const converted = nullptr;
    check_error(try_load<ModelProto>(converted), ErrorKind::io, {"cannot open"});
}

TEST_CASE_TEMPLATE("saving finds every tensor that the tables lead to", T, ModelProto, SequenceProto) {
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const T message = support::RandomMessages(seed).make<T>();
        std::vector<const TensorProto*> expected;
        std::vector<const TensorProto*> found;
        detail::walk<TensorProto>(message, [&](const TensorProto& tensor, const detail::FieldPath& /*path*/) {
            expected.push_back(&tensor);
        });
        for (const detail::TensorSlot& slot : detail::tensor_slots(message)) {
            found.push_back(slot.tensor);
        }
        CHECK_MESSAGE((found == expected), "seed ", seed);
        total += found.size();
    }
    CHECK(total > 100);
}
