// Saves that harm no other model, and loads and saves beside a second program.
#include <atomic>
#include <chrono>
#include <thread>

#include "io/models.hpp"
#include "onnxio/io/detail/folder_lock.hpp"

using namespace io_test;

namespace {

/// Models whose data files have the same size, so that a mixture of two would load.
ModelProto numbered_model(int number) {
    ModelProto model = model_of({ramp("a", 300, static_cast<float>(number)), ramp("b", 300, 7)});
    model.model_version = number;
    return model;
}

bool is_whole(const Result<ModelProto>& model) {
    return model && values_in(*model) == values_in(numbered_model(static_cast<int>(model->model_version)));
}

ModelProto without_data(const fs::path& path) {
    return load_model(path, {.load_external_data = false});
}

/// Saves as Python does, with no padding, so that a save of ours would move the second tensor.
void save_packed(const ModelProto& model, const fs::path& path) {
    save_model(model, path, {.weights = Weights::external, .alignment = 1, .sync = false});
}

constexpr std::uintmax_t packed_size = 2400;

}  // namespace

TEST_CASE("a save leaves its data file untouched if the tensors are") {
    for (const int loaded : {0, 1, 2}) {
        const TempFolder folder;
        save_packed(numbered_model(1), folder / "m.onnx");
        fs::copy_file(folder / "m.onnx", folder / "backup.onnx");
        ModelProto model = loaded == 2 ? load_model(folder / "m.onnx") : without_data(folder / "m.onnx");
        std::vector<TensorProto>& tensors = model.graph.edit().initializer;
        if (loaded == 1) {
            load_external_data(tensors[1]);
        }
        tensors[0].name = "renamed";
        std::string warnings;
        for (const char* text : {"edited", "edited again"}) {
            model.doc_string = text;
            save_model(model, folder / "m.onnx", {.sync = false, .log = log_into(warnings)});
            CHECK(load_model(folder / "m.onnx").doc_string == text);
        }
        CHECK(warnings.empty());
        CHECK(fs::file_size(folder / "m.onnx.data") == packed_size);
        CHECK(is_whole(load_model(folder / "m.onnx")));
        CHECK(is_whole(load_model(folder / "backup.onnx")));
    }
}

TEST_CASE("a save writes its data file anew if anything about it has changed") {
    const auto size_after = [](auto change, const SaveOptions& options = {.sync = false}) {
        const TempFolder folder;
        save_packed(numbered_model(1), folder / "m.onnx");
        ModelProto model = load_model(folder / "m.onnx");
        change(model.graph.edit().initializer, folder / "m.onnx");
        save_model(model, folder / "m.onnx", options);
        CHECK(values_in(load_model(folder / "m.onnx")) == values_in(model));
        return fs::file_size(folder / "m.onnx.data");
    };
    using Tensors = std::vector<TensorProto>;
    constexpr std::uintmax_t aligned = 4096 + 1200;
    CHECK(size_after([](Tensors& all, const fs::path&) { all[0].raw_data = ramp("", 300, 9).raw_data; }) ==
          aligned);
    CHECK(size_after([](Tensors& all, const fs::path&) { std::swap(all[0].raw_data, all[1].raw_data); }) ==
          aligned);
    CHECK(size_after([](Tensors& all, const fs::path&) { all.pop_back(); }) == 1200);
    CHECK(size_after([](Tensors& all, const fs::path&) {
              all[1].dims = {100};
              all[1].raw_data = all[1].raw_data.slice(0, 400);
          }) == 4096 + 400);
    CHECK(size_after([](Tensors&, const fs::path& path) { save_packed(numbered_model(2), path); }) ==
          aligned);
    CHECK(size_after([](Tensors&, const fs::path&) {}, {.alignment = 2048, .sync = false}) == 2048 + 1200);
}

TEST_CASE("a save warns when it replaces a file that was not the old model's") {
    for (const std::string name : {"m.onnx", "m.json", "m.txtpb", "m.onnxtxt"}) {
        CAPTURE(name);
        const TempFolder folder;
        const auto warnings_of_save = [&] {
            std::string text;
            save_model(numbered_model(1), folder / name,
                       {.weights = Weights::external, .sync = false, .log = log_into(text)});
            return text;
        };
        CHECK(warnings_of_save().empty());
        CHECK(warnings_of_save().empty());
        const std::string expected = "this save replaced '" + name + ".data', which no model";
        fs::rename(folder / name, folder / "old");
        CHECK(warnings_of_save().starts_with(expected));
        save_model(numbered_model(2), folder / name,
                   {.weights = Weights::external, .data_file = "x" + name + ".data"});
        CHECK(warnings_of_save().starts_with(expected));
    }
}

TEST_CASE("a save mentions the temporary files that are left of its own target") {
    const TempFolder folder;
    for (const char* name : {"m.onnx.0123456789.tmp", "m.onnx.data.1.abcdef0123.tmp", "n.onnx.0123456789.tmp",
                             "m.onnx.notes.tmp"}) {
        support::write_file(folder / name, "x");
    }
    std::string warnings;
    save_model(model_of(), folder / "m.onnx", {.sync = false, .log = log_into(warnings)});
    CHECK(
        warnings ==
        "a save that was cut short, or is still running, has left 'm.onnx.0123456789.tmp' and 1 more file\n");
    CHECK(names_in(folder.path()).size() == 5);
}

TEST_CASE("two writers to one path leave one whole model" * support::Needs(support::posix_files)) {
    const TempFolder folder;
    const fs::path path = folder / "m.onnx";
    int whole = 0;
    constexpr int rounds = 1000;
    for (int round = 0; round < rounds; ++round) {
        // In turn: over an old model, with none there, and with a writer that would leave the data as it is.
        const ModelProto ours = round % 3 == 2 ? load_model(path) : numbered_model(2 * round);
        const ModelProto theirs = numbered_model(2 * round + 1);
        if (round % 3 == 1) {
            fs::remove(path);
        }
        std::atomic<int> ready = 0;
        std::atomic<int> saved = 0;
        const auto write = [&](const ModelProto& model, const SaveOptions& options) {
            for (++ready; ready < 2;) {
                std::this_thread::yield();
            }
            saved += try_save(model, path, options) ? 1 : 0;
        };
        std::thread other([&] { write(theirs, external); });
        write(ours, round % 3 == 2 ? SaveOptions{.sync = false} : external);
        other.join();
        whole += saved == 2 && is_whole(try_load<ModelProto>(path)) ? 1 : 0;
    }
    CHECK(whole == rounds);
    CHECK(names_in(folder.path()) == Names{"m.onnx", "m.onnx.data"});
}

TEST_CASE("a load beside a writer gives one whole model" * support::Needs(support::posix_files)) {
    const TempFolder folder;
    const fs::path path = folder / "m.onnx";
    save_model(numbered_model(0), path, external);
    std::atomic<bool> is_done = false;
    int failed_saves = 0;
    std::thread writer([&] {
        for (int number = 1; !is_done; ++number) {
            failed_saves += try_save(numbered_model(number), path, external) ? 0 : 1;
        }
    });
    int loads = 0;
    int whole = 0;
    for (std::set<std::int64_t> seen; (loads < 2000 || seen.size() < 10) && whole == loads; ++loads) {
        const Result<ModelProto> model = try_load<ModelProto>(path);
        if (is_whole(model) && external_reference(model->graph->initializer[0]).location == "m.onnx.data") {
            ++whole;
            seen.insert(model->model_version);
        }
    }
    is_done = true;
    writer.join();
    CHECK(whole == loads);
    CHECK(failed_saves == 0);
}

TEST_CASE("a load starts again if its model is replaced, but not for ever" *
          support::Needs(support::posix_files)) {
    const TempFolder folder;
    const TempFolder spare;
    int replacements = 0;
    int most = 1;
    // It is called between reading the model and opening the data.
    const Progress replace = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) {
        if (replacements < most) {
            save_model(numbered_model(++replacements), spare / "m.onnx", external);
            fs::rename(spare / "m.onnx", folder / "m.onnx");
            fs::rename(spare / "m.onnx.data", folder / "m.onnx.data");
        }
    };
    save_model(numbered_model(0), folder / "m.onnx", external);
    const ModelProto model = load_model(folder / "m.onnx", {.progress = replace});
    CHECK(model.model_version == 1);
    CHECK(is_whole(model));
    most = 1000;
    check_error(try_load<ModelProto>(folder / "m.onnx", {.progress = replace}), ErrorKind::io,
                {"m.onnx: ", "replaced each time"});
}

TEST_CASE("deferred data that has been replaced since is an error") {
    const TempFolder folder;
    save_model(numbered_model(1), folder / "m.onnx", external);
    ModelProto model = without_data(folder / "m.onnx");
    // The second file may get the number of the one that the model knew.
    save_model(numbered_model(2), folder / "m.onnx", external);
    save_model(numbered_model(3), folder / "m.onnx", external);
    check_error(try_save(model, folder / "copy.onnx"), ErrorKind::io, {"'m.onnx.data'", "has been replaced"});
    check_error(try_load_external_data(model), ErrorKind::io, {"tensor 'a'", "has been replaced"});
}

TEST_CASE("the wait for a folder's lock has an end" * support::Needs(support::posix_files)) {
    const TempFolder folder;
    const auto gives_up = [&] {
        detail::FolderLock lock(std::chrono::milliseconds(2));
        lock.take(folder / "n.onnx");
        return lock.has_given_up();
    };
    detail::FolderLock first;
    first.take(folder / "m.onnx");
    CHECK(gives_up());
    first.release();
    CHECK_FALSE(gives_up());
    CHECK(names_in(folder.path()).empty());
}

TEST_CASE("values in a typed list outrank the reference") {
    const TempFolder folder;
    for (const Weights weights : {Weights::automatic, Weights::external, Weights::inlined}) {
        for (const bool is_loaded : {false, true}) {
            save_model(numbered_model(1), folder / "m.onnx", external);
            ModelProto model = load_model(folder / "m.onnx", {.load_external_data = is_loaded});
            float value = 0;
            for (TensorProto& tensor : model.graph.edit().initializer) {
                tensor.raw_data.reset();
                tensor.float_data.assign(300, ++value);
            }
            const std::vector<std::vector<float>> expected{std::vector(300, 1.0F), std::vector(300, 2.0F)};
            CHECK(values_in(load_model_from_string(serialize(model))) == expected);
            save_model(model, folder / "m.onnx", {.weights = weights, .sync = false});
            CHECK(values_in(load_model(folder / "m.onnx")) == expected);
            load_external_data(model);
            CHECK_FALSE(model.graph->initializer[0].raw_data.has_value());
        }
    }
}

TEST_CASE("a deferred tensor keeps its folder through a reset, and says so if it has lost it") {
    const TempFolder folder;
    save_model(numbered_model(1), folder / "m.onnx", external);
    ModelProto model = without_data(folder / "m.onnx");
    TensorProto cleared = model.graph->initializer[0];
    model.graph.edit().initializer[0].raw_data.reset();
    load_external_data(model);
    CHECK(is_whole(model));
    cleared.raw_data = Bytes();
    check_error(try_load_external_data(cleared), ErrorKind::invalid_argument, {"raw_data was cleared"});
}

TEST_CASE("the operands that runtimes read while loading stay inline") {
    const ModelProto model = load_model_from_string(R"(
        <ir_version: 10, opset_import: ["" : 21, "local" : 1]>
        g (bool c) => (y) <float[2] data = {1,2}, int64[2] indices = {0,1}, float[1,2] matrix = {1,2},
                           int64[1] shape = {2}, int64[1] axes = {0}, float[1] scales = {2},
                           int64[1] passed = {2}, int64[1] argument = {2}, int64[1] outer = {2}> {
            a = Reshape(data, shape)
            b = ReduceSum(a, axes)
            d = Resize(b, , scales)
            e = Gather(d, indices)
            same = Identity(passed)
            f = Expand(e, same)
            h = local.call(matrix, argument)
            sizes = Constant<value = int64[1] constant {2}>()
            i = Split(f, sizes)
            y = If<then_branch = t () => (z) <int64[1] inner = {2}> { w = Tile(i, outer) z = Tile(w, inner) }>(c)
        })",
                                                    {.format = "onnxtxt"});
    const TempFolder folder;
    const auto moved = [&] {
        Names names;
        const ModelProto saved = load_model(folder / "m.onnx");
        detail::walk<TensorProto>(saved, [&](const TensorProto& tensor, const auto& /*path*/) {
            if (is_external(tensor)) {
                names.insert(tensor.name);
            }
        });
        CHECK(values_in(saved) == values_in(model));
        return names;
    };
    const SaveOptions options{.weights = Weights::external, .size_threshold = 0, .move_attributes = true};
    save_model(model, folder / "m.onnx", options);
    CHECK(moved() == Names{"data", "indices", "matrix"});

    ModelWriter writer(folder / "m.onnx", options);
    ModelProto written = model;
    for (TensorProto& tensor : written.graph.edit().initializer) {
        tensor = writer.add(tensor);
    }
    writer.finish(written);
    CHECK(moved() == Names{"data", "indices", "matrix"});
}
