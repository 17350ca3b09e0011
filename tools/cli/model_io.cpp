#include "model_io.hpp"

#include <csignal>
#include <filesystem>
#include <iostream>
#include <set>

#include "console.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
namespace fs = std::filesystem;

std::vector<std::string> format_names() {
    std::vector<std::string> names;
    for (const Format& format : default_registry().formats()) {
        names.push_back(format.name);
    }
    return names;
}

std::vector<Parameter> data_source_options() {
    return {
        option("--data-folder", "DIR", "Where the input's data files are, if not beside it"),
        flag("--allow-outside-folder", "Let the input name data files outside its folder"),
    };
}

std::vector<Parameter> data_layout_options() {
    return {
        option("--size-threshold", "SIZE", "Do not move smaller tensors out of the model (default: 1K)"),
        flag("--move-attributes", "Move tensors in attributes out too, not only initializers"),
        option("--data-file", "NAME", "The data file, beside the output (default: its name plus .data)"),
        flag("--file-per-tensor", "Give each tensor a data file of its own").excludes("--max-shard-size"),
        option("--max-shard-size", "SIZE", "Start another data file rather than pass this size, such as 2G"),
        option("--alignment", "SIZE", "Start each tensor at a multiple of this (default: 4K)"),
        flag("--no-sync", "Do not wait for the disk before replacing the output"),
    };
}

Weights given_weights(const Arguments& arguments) {
    const std::string mode = arguments.value("--weights");
    if (mode == "external") {
        return Weights::external;
    }
    if (mode != "keep" && mode != "inline") {
        return Weights::automatic;
    }
    for (const Parameter& layout : data_layout_options()) {
        if (arguments.has(layout.name) && layout.name != "--no-sync") {
            fail(concat("--weights ", mode, " writes no data file, so ", layout.name, " does not apply"));
        }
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
    options.log = arguments.log;
    return options;
}

/// The name that a save replaces: links are followed in the path's folder, but not at its end.
fs::path entry_of(const fs::path& path) {
    std::error_code error;
    return detail::native::real_path(detail::folder_of(path), error) / path.filename();
}

/// Each name by which the input reaches its data files.
template <Message T>
std::set<std::string> input_data_files(const Arguments& arguments) {
    Arguments silent = arguments;
    silent.log = {};
    const T input = read_message<T>(silent, "IN", ExternalWeights::skip);
    const fs::path folder = arguments.has("--data-folder")
                                ? to_path(arguments.value("--data-folder"))
                                : detail::folder_of(to_path(arguments.value("IN")));
    std::set<String> locations;
    for (const detail::TensorSlot& slot : detail::tensor_slots(input)) {
        if (is_external(*slot.tensor)) {
            locations.insert(detail::external_value(*slot.tensor, "location"));
        }
    }
    std::set<std::string> files;
    for (const String& location : locations) {
        std::error_code error;
        const fs::path path = folder / to_path(location).lexically_normal();
        files.insert(detail::native::to_utf8(entry_of(path)));
        files.insert(detail::native::to_utf8(detail::native::real_path(path, error)));
    }
    return files;
}

/// A model that was renamed or copied still refers to the data file of its old name. Saving to that name
/// would leave the input with the output's weights, so the new data gets another name.
template <Message T>
void spare_input_data(const Arguments& arguments, SaveOptions& options) {
    const fs::path source = to_path(arguments.value("IN"));
    const fs::path target = entry_of(to_path(arguments.value("OUT")));
    const std::string name = detail::native::to_utf8(target.filename());
    const std::string wanted = options.data_file.empty() ? name + ".data" : options.data_file;
    const auto path_of = [&](const std::string& stem) {
        return entry_of(target.parent_path() / to_path(stem));
    };

    std::error_code error;
    const bool writes_data = options.weights == Weights::automatic || options.weights == Weights::external;
    const bool replaces_data = writes_data && (options.file_per_tensor || fs::exists(path_of(wanted), error));
    const bool input_stays = source != "-" && !detail::native::is_device(source) &&
                             entry_of(source) != target && detail::native::real_path(source, error) != target;
    if (!replaces_data || !input_stays) {
        return;
    }
    const std::set<std::string> files = input_data_files<T>(arguments);
    const auto is_taken = [&](const std::string& stem) {
        const std::string path = detail::native::to_utf8(path_of(stem));
        const auto longer = files.lower_bound(path + '.');
        const bool writes_many = options.file_per_tensor || options.max_shard_size != 0;
        return files.contains(path) ||
               (writes_many && longer != files.end() && longer->starts_with(path + '.'));
    };
    if (!is_taken(wanted)) {
        return;
    }
    const std::string conflict = concat("the input keeps its weights in ", detail::quote(wanted));
    if (!options.data_file.empty()) {
        fail(conflict + ", so --data-file needs another name");
    }
    for (int number = 2; options.data_file.empty() || is_taken(options.data_file); ++number) {
        options.data_file = concat(name, '.', number, ".data");
    }
    arguments.log.warning(concat(conflict, ", so the output's go to ", detail::quote(options.data_file)));
}

/// Holds Ctrl-C and SIGTERM back while it lives, so that a save can remove its temporary files first.
/// A second one takes effect at once.
class HeldSignals {
public:
    HeldSignals() {
        for (const int number : {SIGINT, SIGTERM}) {
            if (std::signal(number, hold) == SIG_IGN) {
                std::signal(number, SIG_IGN);
            }
        }
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() {
        for (const int number : {SIGINT, SIGTERM}) {
            if (std::signal(number, SIG_DFL) == SIG_IGN) {
                std::signal(number, SIG_IGN);
            }
        }
        if (is_pending()) {
            std::raise(pending_);
        }
    }

    static bool is_pending() noexcept { return pending_ != 0; }

private:
    static void hold(int number) {
        pending_ = number;
        std::signal(number, SIG_DFL);
    }

    static inline volatile std::sig_atomic_t pending_ = 0;
};

}  // namespace

Parameter model_argument() {
    return positional("IN", "The model, or - for standard input");
}

Parameter output_argument() {
    return positional("OUT", "Where to write it, or - for standard output");
}

Parameter from_option() {
    Parameter from = choice("--from", format_names(), "The input's format, if its extension does not tell");
    from.companions = data_source_options;
    return from;
}

Parameter to_option() {
    return choice("--to", format_names(), "The output's format, if its extension does not tell");
}

Parameter weights_option() {
    Parameter weights =
        choice("--weights", {"auto", "keep", "inline", "external"}, "Where the weights go", "auto");
    weights.companions = data_layout_options;
    return weights;
}

LoadOptions load_options(const Arguments& arguments) {
    return {
        .format = arguments.value("--from"),
        .data_folder = to_path(arguments.value("--data-folder")),
        .allow_outside_folder = arguments.has("--allow-outside-folder"),
        .threads = core_count(),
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
    return source == "-" ? load<T>(std::cin, options) : load<T>(to_path(source), options);
}

template <Message T>
void write_message(const Arguments& arguments, const T& message) {
    SaveOptions options = save_options(arguments);
    const std::string target = arguments.value("OUT");
    if (target == "-" || detail::native::is_device(to_path(target))) {
        ProgressBar bar("Writing", output_is_terminal() ? Log() : arguments.log);
        options.progress = bar.callback();
        return target == "-" ? save(message, std::cout, options) : save(message, to_path(target), options);
    }
    if constexpr (detail::Reaches<T, TensorProto>) {
        spare_input_data<T>(arguments, options);
    }
    const HeldSignals signals;
    ProgressBar bar("Writing", arguments.log);
    options.progress = [draw = bar.callback()](std::uint64_t done, std::uint64_t total) {
        if (HeldSignals::is_pending()) {
            fail("interrupted");
        }
        if (draw) {
            draw(done, total);
        }
    };
    save(message, to_path(target), options);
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
