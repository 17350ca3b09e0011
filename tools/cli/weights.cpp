// onnxio weights: a model's weights, to and from safetensors files.
#include <algorithm>

#include "command.hpp"
#include "console.hpp"
#include "format.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "onnxio/binary.hpp"
#include "onnxio/safetensors.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::counted;

bool is_named_as_safetensors(std::string_view name) {
    return detail::has_extension(name, ".safetensors") || detail::has_extension(name, ".index.json");
}

bool is_safetensors(const Arguments& arguments) {
    return arguments.has("--from") ? arguments.value("--from") == "safetensors"
                                   : is_named_as_safetensors(arguments.value("IN"));
}

Safetensors weights_in(const Arguments& arguments, std::string_view name, ExternalWeights external) {
    const ModelProto model = read_model(arguments, name, external);
    if (const std::size_t count = model.graph->sparse_initializer.size(); count != 0) {
        arguments.log.warning(concat("this leaves out the model's ", counted(count, "sparse initializer")));
    }
    return {.tensors = weights_of(model)};
}

void print_text(const Safetensors& contents) {
    TextTable table({Align::left, Align::left, Align::right});
    std::uint64_t total = 0;
    for (const TensorProto& tensor : contents.tensors) {
        const std::uint64_t bytes = detail::payload_size(tensor);
        table.add({tensor.name, to_string(type_of(tensor)), human_size(bytes)});
        total = detail::saturating_add(total, bytes);
    }
    table.print("");
    print(concat(counted(contents.tensors.size(), "tensor"), ", ", human_size(total), '\n'));

    TextTable metadata;
    for (const StringStringEntryProto& entry : contents.metadata) {
        metadata.add({entry.key, entry.value});
    }
    metadata.print_section("Metadata");
}

void print_json(const Safetensors& contents) {
    JsonWriter json;
    json.begin_object().key("tensors").begin_array();
    for (const TensorProto& tensor : contents.tensors) {
        json.begin_object().field("name", tensor.name).field("element_type", type_name(tensor.data_type));
        json.key("dims").values(tensor.dims).field("bytes", detail::payload_size(tensor)).end();
    }
    json.end().key("metadata").begin_array();
    for (const StringStringEntryProto& entry : contents.metadata) {
        json.begin_object().field("key", entry.key).field("value", entry.value).end();
    }
    json.end().end();
}

Exit list(const Arguments& arguments) {
    const Safetensors contents = is_safetensors(arguments)
                                     ? read_safetensors(arguments, "IN", load_options(arguments))
                                     : weights_in(arguments, "IN", ExternalWeights::skip);
    arguments.has("--json") ? print_json(contents) : print_text(contents);
    return Exit::success;
}

Exit export_weights(const Arguments& arguments) {
    const std::string target = arguments.value("OUT");
    // Protobuf is also the format of every name that the registry does not know.
    const bool is_named_as_model =
        detail::has_extension(std::string_view(target), ".onnx") ||
        load_options(arguments).registry->for_path(to_path(target)).name != "protobuf";
    if (is_named_as_model && !is_named_as_safetensors(target)) {
        fail(concat(detail::quote(target),
                    " is a model's name; weights go to NAME.safetensors, or to NAME.safetensors.index.json "
                    "for shards"));
    }
    write_safetensors(arguments, weights_in(arguments, "MODEL", ExternalWeights::load));
    return Exit::success;
}

/// A few of the names, unless -v asks for all.
void report_names(const Log& log, const std::vector<String>& names, std::string_view noun,
                  std::string_view what) {
    constexpr std::size_t few = 10;
    const std::size_t shown = log.accepts(LogLevel::info) ? names.size() : (std::min)(names.size(), few);
    std::vector<std::string> quoted;
    for (std::size_t i = 0; i < shown; ++i) {
        quoted.push_back(detail::quote(names[i]));
    }
    if (!names.empty()) {
        log.warning(concat(counted(names.size(), noun), what, detail::join(quoted, ", "),
                           shown < names.size() ? " and more, which -v lists" : ""));
    }
}

Exit import_weights(const Arguments& arguments) {
    if (arguments.value("--weights") == "keep") {
        fail("--weights keep leaves the data files as they are, so it cannot take new weights");
    }
    if (is_named_as_safetensors(arguments.value("OUT"))) {
        fail("the output is a model and no safetensors file, so it needs another name");
    }
    ModelProto model = read_model(arguments, "MODEL");
    LoadOptions options = load_options(arguments);
    options.data_folder.clear();  // that is the model's
    const Safetensors given = read_safetensors(arguments, "WEIGHTS", options);
    const Result<ReplacedWeights> names = try_replace_weights(model, given.tensors);
    if (!names) {
        throw names.error().in_file(arguments.value("WEIGHTS"));
    }
    report_names(arguments.log, names->only_in_model, "weight", " only in the model, left unchanged: ");
    report_names(arguments.log, names->only_given, "tensor", " only in the file of weights, not used: ");
    if (names->replaced.empty()) {
        fail("no tensor has the name of one of the model's weights");
    }
    write_model(arguments, model);
    arguments.log.info(concat("replaced ", counted(names->replaced.size(), "weight")));
    return Exit::success;
}

std::vector<Command> weights_commands() {
    const Parameter model = positional("MODEL", "The model, or - for standard input");
    Parameter from_any = from_option();
    from_any.choices.emplace_back("safetensors");
    from_any.placeholder = detail::join(from_any.choices, "|");
    return {
        {.name = "list",
         .summary = "Show the tensors of a model or a safetensors file",
         .parameters = {positional("IN", "A model, a safetensors file or an index of shards"), from_any,
                        json_flag()},
         .run = list},
        {.name = "export",
         .summary = "Write a model's weights as safetensors",
         .parameters = {model,
                        positional("OUT", "NAME.safetensors, or NAME.safetensors.index.json for shards"),
                        from_option(), shard_size_option(), no_sync_flag()},
         .run = export_weights},
        {.name = "import",
         .summary = "Replace a model's weights with the tensors of the same names",
         .parameters = {model, positional("WEIGHTS", "A safetensors file or an index of shards"),
                        output_argument(), from_option(), to_option(), weights_option()},
         .run = import_weights},
    };
}

}  // namespace

Command weights_command() {
    return {.name = "weights", .summary = "List, export and import weights", .commands = weights_commands};
}

}  // namespace onnxio::cli
