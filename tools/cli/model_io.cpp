#include "model_io.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <set>

#include "console.hpp"
#include "interruptions.hpp"
#include "onnxio/io/detail/data_files.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/ort.hpp"
#include "onnxio/safetensors.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"
#include "options.hpp"
#include "other_models.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
namespace fs = std::filesystem;

Registry input_formats() {
    Registry registry;
    registry.add(ort_format());
    return registry;
}

std::vector<std::string> format_names(const Registry& registry) {
    std::vector<std::string> names;
    for (const Format& format : registry.formats()) {
        names.push_back(format.name);
    }
    return names;
}

std::vector<Parameter> input_options() {
    std::vector<Parameter> options{
        option("--data-folder", "DIR", "Where the input's data files are, if not beside it"),
        flag("--allow-outside-folder", "Let the input name data files outside its folder"),
    };
    for (Parameter& limit : limit_options()) {
        options.push_back(std::move(limit));
    }
    return options;
}

std::vector<Parameter> data_layout_options() {
    return {
        option("--size-threshold", "SIZE", "Do not move smaller tensors out of the model (default: 1K)"),
        flag("--move-attributes", "Move tensors in attributes out too, not only initializers"),
        choice("--data-format", {"raw", "safetensors"}, "What the data files are (default: raw)"),
        option("--data-file", "NAME", "The data file, beside the output (default: its name plus .data)"),
        flag("--file-per-tensor", "Give each tensor a data file of its own").excludes("--max-shard-size"),
        shard_size_option(),
        option("--alignment", "SIZE", "Start each tensor at a multiple of this (default: 4K)"),
        no_sync_flag(),
    };
}

/// An option by which the user said how to lay the data out, if only by repeating a default; or nothing.
std::string given_layout_option(const Arguments& arguments) {
    for (const Parameter& layout : data_layout_options()) {
        if (arguments.has(layout.name) && layout.name != "--no-sync") {
            return layout.name;
        }
    }
    return "";
}

Weights given_weights(const Arguments& arguments) {
    const std::string mode = arguments.value("--weights");
    // Whoever asks for safetensors files wants some, even for a model that has had none.
    if (mode == "external" || (mode == "auto" && arguments.value("--data-format") == "safetensors")) {
        return Weights::external;
    }
    if (mode != "keep" && mode != "inline") {
        return Weights::automatic;
    }
    if (const std::string layout = given_layout_option(arguments); !layout.empty()) {
        fail(concat("--weights ", mode, " writes no data file, so ", layout, " does not apply"));
    }
    // With `keep` nothing has been loaded, so any `raw_data` is the input's own.
    return mode == "keep" ? Weights::verbatim : Weights::inlined;
}

SaveOptions save_options(const Arguments& arguments) {
    SaveOptions options{.format = arguments.value("--to"), .weights = given_weights(arguments)};
    options.size_threshold = given_size(arguments, "--size-threshold", options.size_threshold);
    options.move_attributes = arguments.has("--move-attributes");
    options.data_file = arguments.value("--data-file");
    options.file_per_tensor = arguments.has("--file-per-tensor");
    options.max_shard_size = given_size(arguments, "--max-shard-size", options.max_shard_size);
    options.alignment = given_size(arguments, "--alignment", options.alignment);
    options.sync = !arguments.has("--no-sync");
    options.threads = core_count();
    options.limits = given_limits(arguments);
    options.log = arguments.log;
    if (arguments.value("--data-format") == "safetensors") {
        options.data_format = safetensors_data_format();
        if (arguments.has("--alignment")) {
            fail("a safetensors file has no gaps, so --alignment does not apply");
        }
    }
    return options;
}

/// An unknown extension means protobuf, which is not what the author of one of these has in mind.
void warn_of_foreign_extension(const Arguments& arguments) {
    constexpr std::string_view foreign[] = {
        ".caffemodel", ".ckpt",   ".dlc",     ".engine",    ".gguf", ".gz",  ".h5",   ".hdf5",
        ".keras",      ".mlir",   ".mlmodel", ".mlpackage", ".mnn",  ".npy", ".npz",  ".ort",
        ".param",      ".pkl",    ".plan",    ".pt",        ".pte",  ".pth", ".rknn", ".safetensors",
        ".tar",        ".tflite", ".trt",     ".xml",       ".yaml", ".zip"};
    const std::string target = arguments.value("OUT");
    for (const std::string_view extension : foreign) {
        if (!arguments.has("--to") && detail::has_extension(std::string_view(target), extension)) {
            arguments.log.warning(concat(detail::quote(target),
                                         " was written as protobuf: onnxio does not convert to the ",
                                         extension, " format"));
        }
    }
}

/// Those that have been read, where the command has an output.
std::vector<StoredModel> inputs;

bool is_ort_file(const fs::path& file) {
    std::string start(8, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return ort_format().recognizes(start);
}

/// A data file's name does not choose its format, and a model does not remember the one that it had.
void warn_of_raw_data(const Arguments& arguments, const SaveOptions& options, bool is_in_place) {
    if (arguments.has("--data-format") || options.weights == Weights::verbatim ||
        options.weights == Weights::inlined) {
        return;
    }
    std::set<fs::path> files{to_path(options.data_file)};
    for (const StoredModel& input : inputs) {
        if (is_in_place && !input.file.empty()) {
            files.insert(input.data_files.begin(), input.data_files.end());
        }
    }
    if (std::any_of(files.begin(), files.end(),
                    [](const fs::path& file) { return file.extension() == ".safetensors"; })) {
        arguments.log.warning(
            "the weights were not written as safetensors, which takes --data-format safetensors");
    }
}

/// Saves a message, whatever its type.
using Save = std::function<void(const detail::Target&, const SaveOptions&)>;

void conclude_save(const Result<void>& saved) {
    if (!saved) {
        require_unchanged_inputs();  // or the output would be blamed for an input that has shrunk
        saved.value();
    }
}

void save_to_terminal(const Save& save, const std::string& target, SaveOptions options) {
    if (options.format.empty()) {
        options.format = default_registry().for_path(to_path(target)).name;
    }
    std::string contents;
    save(detail::Target(detail::IntoString{contents}), options);
    if (target == "-") {
        print(for_terminal(contents));
    } else if (!(std::ofstream(to_path(target)) << for_terminal(contents)).flush()) {
        throw IoError("cannot write to the terminal", {.file = target});
    }
}

/// Ends a save that was about to write a data file which something else needs.
struct NameTaken {
    std::string objection;
};

void save_once(const Save& save, const fs::path& target, SaveOptions options, OtherModels& others) {
    const WatchedSave watched([&](const fs::path& data_file) {
        if (std::string objection = others.objection_to_data(data_file); !objection.empty()) {
            throw NameTaken{std::move(objection)};
        }
    });
    ProgressBar bar("Writing", options.log);
    options.progress = [draw = bar.callback()](std::uint64_t done, std::uint64_t total) {
        WatchedSave::require_no_signal();
        if (draw) {
            draw(done, total);
        }
    };
    save(target, options);
}

/// Only the save knows which data files it will write. Where one is taken, it starts again with other names.
void save_to_file(const Save& save, const Arguments& arguments, SaveOptions options) {
    const fs::path target = to_path(arguments.value("OUT"));
    OtherModels others(target, inputs, options.limits);
    if (const std::string objection = others.objection_to_target(); !objection.empty()) {
        fail(objection + ", so the output needs another name");
    }
    if (others.is_in_place() && is_ort_file(target)) {
        fail("onnxio does not write the ORT format, so the output needs another name than the input");
    }
    const std::string name = detail::native::to_utf8(target.filename());
    const bool is_named = !options.data_file.empty();
    if (!is_named && (!given_layout_option(arguments).empty() || !others.is_in_place())) {
        // A stated name is written anew, and never shared with the input.
        options.data_file = concat(name, detail::data_extension(options));
    }
    std::string objection;
    for (int number = 2;; ++number) {
        try {
            save_once(save, target, options, others);
            break;
        } catch (const NameTaken& taken) {
            if (is_named) {
                fail(taken.objection + ", so --data-file needs another name");
            }
            objection = objection.empty() ? taken.objection : objection;
            options.data_file = concat(name, '.', number, detail::data_extension(options));
        }
    }
    if (!objection.empty()) {
        arguments.log.warning(
            concat(objection, ", so the output's go to ", detail::quote(options.data_file)));
    }
    warn_of_foreign_extension(arguments);
    warn_of_raw_data(arguments, options, others.is_in_place());
}

void write_output(const Arguments& arguments, const Save& save) {
    SaveOptions options = save_options(arguments);
    const std::string target = arguments.value("OUT");
    const fs::path path = to_path(target);
    if (target != "-" && !detail::native::is_device(path)) {
        return save_to_file(save, arguments, options);
    }
    if (target == "-" ? output_is_terminal() : is_terminal(path)) {
        return save_to_terminal(save, target, options);
    }
    ProgressBar bar("Writing", arguments.log);
    options.progress = bar.callback();
    target == "-" ? save(std::cout, options) : save(path, options);
    require_unchanged_inputs();
}

}  // namespace

Parameter model_argument() {
    return positional("IN", "The model, or - for standard input");
}

Parameter output_argument() {
    return positional("OUT", "Where to write it, or - for standard output");
}

Parameter from_option() {
    Parameter from =
        choice("--from", format_names(input_formats()), "The input's format, if its extension does not tell");
    from.companions = input_options;
    return from;
}

Parameter to_option() {
    return choice("--to", format_names(default_registry()),
                  "The output's format, if its extension does not tell");
}

Parameter weights_option() {
    Parameter weights =
        choice("--weights", {"auto", "keep", "inline", "external"}, "Where the weights go", "auto");
    weights.companions = data_layout_options;
    return weights;
}

Parameter shard_size_option() {
    return option("--max-shard-size", "SIZE",
                  "Start another data file rather than pass this size, such as 2G");
}

Parameter no_sync_flag() {
    return flag("--no-sync", "Do not wait for the disk before replacing the output");
}

LoadOptions load_options(const Arguments& arguments) {
    return {
        .format = arguments.value("--from"),
        .registry = input_formats(),
        .data_folder = to_path(arguments.value("--data-folder")),
        .allow_outside_folder = arguments.has("--allow-outside-folder"),
        .threads = core_count(),
        .limits = given_limits(arguments),
        .log = arguments.log,
    };
}

template <Message T>
T read_message(const Arguments& arguments, std::string_view name, ExternalWeights weights) {
    ProgressBar bar("Reading", arguments.log);
    LoadOptions options = load_options(arguments);
    options.load_external_data = weights == ExternalWeights::load && arguments.value("--weights") != "keep";
    options.progress = bar.callback();
    const std::string source = arguments.value(name);
    T message = source == "-" ? load<T>(std::cin, options) : load<T>(to_path(source), options);
    if (arguments.has("OUT")) {
        const fs::path file = source == "-" ? "/dev/stdin" : to_path(source);
        inputs.emplace_back(file, options.data_folder.empty() ? file.parent_path() : options.data_folder,
                            detail::tensor_slots(message));
    }
    return message;
}

template <Message T>
void write_message(const Arguments& arguments, const T& message) {
    write_output(arguments, [&message](const detail::Target& target, const SaveOptions& options) {
        conclude_save(try_save(message, target, options));
    });
}

Safetensors read_safetensors(const Arguments& arguments, std::string_view name, const LoadOptions& options) {
    const std::string source = arguments.value(name);
    if (source == "-") {
        return load_safetensors(std::cin, options);
    }
    // They count as a data file, which no output may replace.
    inputs.emplace_back(fs::path(), fs::path(), detail::TensorSlots()).data_files.insert(to_path(source));
    return load_safetensors(to_path(source), options);
}

void write_safetensors(const Arguments& arguments, const Safetensors& contents) {
    const Save save = [&contents](const detail::Target& target, const SaveOptions& options) {
        conclude_save(try_save_safetensors(contents, target, options));
    };
    const fs::path target = to_path(arguments.value("OUT"));
    if (target == "-" || detail::native::is_device(target)) {
        return write_output(arguments, save);
    }
    const SaveOptions options = save_options(arguments);
    OtherModels others(target, inputs, options.limits);
    try {
        if (std::string objection =
                others.is_in_place() ? "that is the model's own file" : others.objection_to_target();
            !objection.empty()) {
            throw NameTaken{std::move(objection)};
        }
        save_once(save, target, options, others);
    } catch (const NameTaken& taken) {
        fail(taken.objection + ", so the output needs another name");
    }
}

template ModelProto read_message(const Arguments&, std::string_view, ExternalWeights);
template TensorProto read_message(const Arguments&, std::string_view, ExternalWeights);
template SequenceProto read_message(const Arguments&, std::string_view, ExternalWeights);
template OptionalProto read_message(const Arguments&, std::string_view, ExternalWeights);
template void write_message(const Arguments&, const ModelProto&);
template void write_message(const Arguments&, const TensorProto&);
template void write_message(const Arguments&, const SequenceProto&);
template void write_message(const Arguments&, const OptionalProto&);
template void write_message(const Arguments&, const tf::GraphDef&);

}  // namespace onnxio::cli
