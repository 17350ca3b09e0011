// onnxio inspect: what a model holds.
#include "inspect.hpp"

#include <optional>

#include "command.hpp"
#include "console.hpp"
#include "data_files.hpp"
#include "fixing.hpp"
#include "format.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"
#include "onnxio/tensor/type_text.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;

std::string first_line(std::string_view text) {
    constexpr std::size_t longest = 100;
    std::size_t end = (std::min)({text.find_first_of("\r\n"), text.size(), longest});
    while (end > 0 && end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) {
        --end;  // Do not split a character.
    }
    const bool more = text.find_first_not_of(" \r\n", end) != std::string_view::npos;
    return concat(text.substr(0, end), more ? " ..." : "");
}

void print_overview(const ModelProto& model, const ModelSummary& summary) {
    TextTable table;
    const auto add = [&](const char* label, const std::string& text) {
        if (!text.empty()) {
            table.add({label, text});
        }
    };
    std::vector<std::string> opsets;
    for (const OperatorSetIdProto& opset : model.opset_import) {
        opsets.push_back(concat(detail::domain_text(opset.domain), ' ', opset.version.value()));
    }
    add("Graph", model.graph->name);
    add("Description", first_line(model.doc_string));
    add("Producer", concat(model.producer_name, model.producer_version.empty() ? "" : " ",  //
                           model.producer_version));
    add("Domain", model.domain);
    add("Model version", model.model_version == 0 ? "" : concat(model.model_version.value()));
    add("IR version", concat(model.ir_version.value()));
    add("Opsets", detail::join(opsets, ", "));
    add("Nodes", grouped(summary.nodes));
    add("Functions", model.functions.empty() ? "" : grouped(model.functions.size()));
    add("Parameters", concat(grouped(summary.parameters), " in ", detail::counted(summary.tensors, "tensor"),
                             ", ", human_size(summary.bytes)));
    table.print("");
}

void print_values(std::string_view title, const std::vector<ValueInfoProto>& values) {
    TextTable table;
    for (const ValueInfoProto& value : values) {
        table.add({value.name, to_string(*value.type)});
    }
    table.print_section(title);
}

void print_text(const ModelProto& model, const ModelSummary& summary) {
    print_overview(model, summary);

    TextTable metadata;
    for (const StringStringEntryProto& entry : model.metadata_props) {
        metadata.add({entry.key, first_line(entry.value)});
    }
    metadata.print_section("Metadata");

    print_values("Inputs", real_inputs(*model.graph));
    print_values("Outputs", model.graph->output);

    TextTable operators({Align::left, Align::right});
    for (const ModelSummary::Operator& entry : summary.operators) {
        operators.add({concat(entry.domain, entry.domain.empty() ? "" : ".", entry.op_type),  //
                       grouped(entry.nodes)});
    }
    operators.print_section("Operators");

    TextTable largest({Align::left, Align::left, Align::right});
    for (const ModelSummary::Weight& weight : summary.largest) {
        largest.add({weight.name, to_string(weight.type), human_size(weight.bytes)});
    }
    largest.print_section("Largest tensors");

    print_data_files(model);
}

void write_values(JsonWriter& json, const std::vector<ValueInfoProto>& values) {
    json.begin_array();
    for (const ValueInfoProto& value : values) {
        json.begin_object().field("name", value.name).field("type", to_string(*value.type)).end();
    }
    json.end();
}

void write_summary(JsonWriter& json, const ModelProto& model, const ModelSummary& summary) {
    json.field("graph_name", model.graph->name).field("doc_string", model.doc_string);
    json.field("producer_name", model.producer_name).field("producer_version", model.producer_version);
    json.field("domain", model.domain).field("model_version", model.model_version.value());
    json.field("ir_version", model.ir_version.value());

    json.key("opsets").begin_array();
    for (const OperatorSetIdProto& opset : model.opset_import) {
        json.begin_object().field("domain", opset.domain).field("version", opset.version.value()).end();
    }
    json.end().key("metadata").begin_array();
    for (const StringStringEntryProto& entry : model.metadata_props) {
        json.begin_object().field("key", entry.key).field("value", entry.value).end();
    }
    json.end();

    write_values(json.key("inputs"), real_inputs(*model.graph));
    write_values(json.key("outputs"), model.graph->output);

    json.field("nodes", summary.nodes).field("functions", model.functions.size());
    json.key("operators").begin_array();
    for (const ModelSummary::Operator& entry : summary.operators) {
        json.begin_object().field("domain", entry.domain).field("op_type", entry.op_type);
        json.field("count", entry.nodes).end();
    }
    json.end();

    json.field("tensors", summary.tensors).field("parameters", summary.parameters);
    json.field("parameter_bytes", summary.bytes).key("largest_tensors").begin_array();
    for (const ModelSummary::Weight& weight : summary.largest) {
        json.begin_object().field("name", weight.name).field("type", to_string(weight.type));
        json.field("elements", weight.elements).field("bytes", weight.bytes).end();
    }
    json.end();

    write_data_files(json.key("data_files"), model);
}

void draw(const Arguments& arguments, ModelProto& model) {
    DotOptions options{.list_constants = true, .quick_when_large = true};
    if (arguments.has("--depth")) {
        const std::int64_t depth = parse_count("--depth", arguments.value("--depth"));
        options.scope_depth = static_cast<std::size_t>((std::min)(depth, std::int64_t{detail::max_of<int>}));
    }
    detail::inference::annotate_fully(model, {.expressions = true});
    print(to_dot(model, options));
}

Exit inspect(const Arguments& arguments) {
    if (arguments.has("--depth") && !arguments.has("--dot")) {
        fail("--depth folds the drawing, so it needs --dot");
    }
    const bool wants_statistics = arguments.has("--stats");
    ModelProto model =
        read_model(arguments, "IN", wants_statistics ? ExternalWeights::load : ExternalWeights::skip);
    fix_shapes(arguments, model);
    if (arguments.has("--dot")) {
        draw(arguments, model);
        return Exit::success;
    }

    // All that can fail comes before the first line of output.
    const ModelSummary summary = summary_of(model, arguments.log);
    const auto cost = arguments.has("--cost") ? std::optional(count_cost(arguments, model)) : std::nullopt;
    const auto weights = wants_statistics ? std::optional(read_statistics(arguments, model)) : std::nullopt;
    if (arguments.has("--json")) {
        JsonWriter json;
        write_summary(json.begin_object(), model, summary);
        if (cost) {
            write_cost(json, *cost);
        }
        if (weights) {
            write_statistics(json.key("weights"), *weights);
        }
        json.end();
        return Exit::success;
    }
    print_text(model, summary);
    if (cost) {
        print_cost(model, *cost);
    }
    if (weights) {
        print_statistics(*weights);
    }
    return Exit::success;
}

}  // namespace

Command inspect_command() {
    return {
        .name = "inspect",
        .summary = "Summarize a model",
        .parameters =
            {
                model_argument(),
                flag("--cost", "Also count multiply-accumulates and the memory of activations")
                    .excludes("--dot"),
                flag("--stats", "Also list each weight's range, mean, zeros, NaNs and infinities")
                    .excludes("--dot"),
                dim_option(),
                input_shape_option(),
                json_flag(),
                flag("--dot", "Draw the graph for Graphviz").excludes("--json"),
                option("--depth", "N", "Draw one box for the nodes whose names start with the same N parts"),
                from_option(),
            },
        .run = inspect,
    };
}

}  // namespace onnxio::cli
