// onnxio tf: TensorFlow frozen graphs.
#include <algorithm>
#include <iostream>
#include <map>

#include "command.hpp"
#include "console.hpp"
#include "format.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "onnxio/tensorflow.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using OperatorCounts = std::vector<std::pair<std::string_view, std::size_t>>;

tf::FrozenGraph read_graph(const Arguments& arguments) {
    const LoadOptions options{.format = arguments.value("--from"),
                              .threads = core_count(),
                              .limits = given_limits(arguments),
                              .log = arguments.log};
    const std::string source = arguments.value("IN");
    return source == "-" ? tf::load_frozen(std::cin, options) : tf::load_frozen(to_path(source), options);
}

/// The commonest first, and then by name.
OperatorCounts count_operators(const tf::GraphDef& graph) {
    std::map<std::string_view, std::size_t> by_name;
    for (const tf::NodeDef& node : graph.node) {
        ++by_name[node.op];
    }
    OperatorCounts counts(by_name.begin(), by_name.end());
    std::sort(counts.begin(), counts.end(), [](const auto& a, const auto& b) {
        return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    return counts;
}

/// Empty where the graph does not state it.
std::string element_text(const tf::TensorInfo& tensor) {
    return tensor.type == tf::DT_INVALID ? "" : tf::type_name(tensor.type);
}

/// `float[?,3]`, as for ONNX; empty where the graph states nothing.
std::string type_text(const tf::TensorInfo& tensor) {
    const std::string type = element_text(tensor);
    if (!tensor.shape) {
        return type.empty() ? type : type + "[...]";
    }
    std::vector<std::string> sizes;
    for (const std::int64_t size : *tensor.shape) {
        sizes.push_back(size < 0 ? "?" : concat(size));
    }
    return concat(type, '[', detail::join(sizes, ","), ']');
}

void print_tensors(std::string_view title, const std::vector<tf::TensorInfo>& tensors) {
    TextTable table;
    for (const tf::TensorInfo& tensor : tensors) {
        table.add({tensor.name, type_text(tensor)});
    }
    table.print_section(title);
}

void print_text(const tf::FrozenGraph& frozen) {
    const tf::GraphDef& graph = frozen.graph();
    TextTable overview;
    overview.add({"Nodes", grouped(graph.node.size())});
    if (!graph.library->function.empty()) {
        overview.add({"Functions", grouped(graph.library->function.size())});
    }
    if (graph.versions->producer != 0) {
        overview.add({"Version", concat(graph.versions->producer.value())});
    }
    overview.print("");

    print_tensors("Inputs", frozen.inputs());
    print_tensors("Outputs", frozen.outputs());

    TextTable operators({Align::left, Align::right});
    for (const auto& [name, count] : count_operators(graph)) {
        operators.add({std::string(name), grouped(count)});
    }
    operators.print_section("Operators");
}

void write_tensors(JsonWriter& json, const std::vector<tf::TensorInfo>& tensors) {
    json.begin_array();
    for (const tf::TensorInfo& tensor : tensors) {
        json.begin_object().field("name", tensor.name).key("type").value_or_null(element_text(tensor));
        if (tensor.shape) {
            json.key("shape").values(*tensor.shape);
        } else {
            json.key("shape").null();
        }
        json.end();
    }
    json.end();
}

void print_json(const tf::FrozenGraph& frozen) {
    const tf::GraphDef& graph = frozen.graph();
    JsonWriter json;
    json.begin_object().field("nodes", graph.node.size()).field("functions", graph.library->function.size());
    json.field("version", graph.versions->producer.value());
    write_tensors(json.key("inputs"), frozen.inputs());
    write_tensors(json.key("outputs"), frozen.outputs());
    json.key("operators").begin_array();
    for (const auto& [name, count] : count_operators(graph)) {
        json.begin_object().field("op", name).field("count", count).end();
    }
    json.end().end();
}

Exit inspect(const Arguments& arguments) {
    tf::FrozenGraph frozen = read_graph(arguments);
    if (arguments.has("--mark-all")) {
        frozen.mark_all_outputs();
    } else if (arguments.has("--output")) {
        frozen.set_outputs(arguments.values("--output"));
    }
    if (arguments.has("--json")) {
        print_json(frozen);
    } else {
        print_text(frozen);
    }
    return Exit::success;
}

Exit convert(const Arguments& arguments) {
    write_message(arguments, read_graph(arguments).graph());
    if (detail::to_lower(arguments.value("OUT")).ends_with(".onnx")) {
        arguments.log.warning("the output is still a TensorFlow graph: onnxio does not convert it to ONNX");
    }
    return Exit::success;
}

Exit tensorboard(const Arguments& arguments) {
    const std::filesystem::path file =
        tf::write_tensorboard(read_graph(arguments).graph(), to_path(arguments.value("DIR")));
    print(detail::printable(detail::native::to_utf8(file)) + '\n');
    return Exit::success;
}

std::vector<Command> tf_commands() {
    const std::vector<std::string> formats{"protobuf", "textproto", "json"};
    const Parameter input = positional("IN", "The frozen graph, or - for standard input");
    Parameter from = choice("--from", formats, "The input's format, if its extension does not tell");
    from.companions = limit_options;
    const Parameter to = choice("--to", formats, "The output's format, if its extension does not tell");
    const Parameter mark_all = flag("--mark-all", "Take the first tensor of every node as an output");
    const Parameter output =
        repeatable("--output", "NAME", "An output, in place of the deduced ones").excludes("--mark-all");
    return {
        {.name = "inspect",
         .summary = "Show a graph's inputs, outputs and operators",
         .parameters = {input, from, json_flag(), mark_all, output},
         .run = inspect},
        {.name = "convert",
         .summary = "Write a graph in another format",
         .parameters = {input, output_argument(), from, to},
         .run = convert},
        {.name = "tensorboard",
         .summary = "Write a graph for TensorBoard, and print the file's name",
         .parameters = {input, positional("DIR", "The folder, which is created if need be"), from},
         .run = tensorboard},
    };
}

}  // namespace

Command tf_command() {
    return {.name = "tf", .summary = "Work with TensorFlow frozen graphs", .commands = tf_commands};
}

}  // namespace onnxio::cli
