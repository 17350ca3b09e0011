#include "compare_report.hpp"

#include "console.hpp"
#include "format.hpp"
#include "json.hpp"
#include "run_inputs.hpp"
#include "run_results.hpp"
#include "run_session.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;
using runtime::Comparison;
using runtime::FirstDifference;
using runtime::ValueComparison;

void write_value(JsonWriter& json, const ValueComparison& value) {
    json.begin_object().field("name", value.name).field("name_in_b", value.name_in_b);
    json.field("type", value.type).field("agrees", value.agrees());
    json.key("mismatch").value_or_null(value.mismatch);
    if (value.mismatch.empty()) {
        json.field("elements", value.elements).field("differing", value.differing);
        json.field("max_absolute_error", value.max_absolute_error);
        json.field("max_relative_error", value.max_relative_error);
        json.field("cosine_similarity", value.cosine_similarity);
    }
    json.end();
}

void write_first_difference(JsonWriter& json, const std::optional<FirstDifference>& first) {
    if (!first) {
        json.key("first_difference").null().key("first_difference_node").null();
        json.key("first_difference_value").null();
        return;
    }
    json.field("first_difference", first->value.name);
    json.key("first_difference_node").begin_object().field("index", first->node_index);
    json.field("name", first->node_name).field("op_type", first->op_type).end();
    write_value(json.key("first_difference_value"), first->value);
}

void print_json(const Comparison& comparison, const std::vector<runtime::Value>& inputs) {
    JsonWriter json;
    json.begin_object().field("agrees", comparison.agrees()).key("outputs").begin_array();
    for (const ValueComparison& output : comparison.outputs) {
        write_value(json, output);
    }
    json.end().key("only_in_a").values(comparison.only_in_a).key("only_in_b").values(comparison.only_in_b);
    write_first_difference(json, comparison.first_difference);
    write_inputs(json.key("inputs"), inputs);
    write_timing(json.key("timing_a"), comparison.timing_a);
    write_timing(json.key("timing_b"), comparison.timing_b);
    json.end();
}

void print_values(std::string title, const std::vector<ValueComparison>& values) {
    TextTable table({Align::left, Align::left, Align::right, Align::right, Align::right});
    table.add({std::move(title), "Type", "Absolute error", "Relative error", "Cosine", "Verdict"});
    for (const ValueComparison& value : values) {
        const std::string name =
            value.name == value.name_in_b ? value.name : concat(value.name, " (", value.name_in_b, " in B)");
        if (!value.mismatch.empty()) {
            table.add({name, value.type, "-", "-", "-", value.mismatch});
            continue;
        }
        table.add({name, value.type, short_number(value.max_absolute_error),
                   short_number(value.max_relative_error), short_number(value.cosine_similarity),
                   value.agrees()
                       ? "agrees"
                       : concat("differs in ", grouped(value.differing), " of ", grouped(value.elements))});
    }
    table.print("");
}

void print_text(const Comparison& comparison) {
    print_values("Output", comparison.outputs);
    if (const std::optional<FirstDifference>& first = comparison.first_difference) {
        const std::string name = first->node_name.empty() ? "" : ' ' + quote(first->node_name);
        print(concat(comparison.agrees() ? "\nThe outputs agree, but the" : "\nThe", " models part at the ",
                     detail::printable(first->op_type), " node", name, ", which is graph.node[",
                     first->node_index, "] of A.\n"));
        print_values("First difference", {first->value});
    }
    if (comparison.timing_a.runs != 0) {
        print(concat("\nA, ", timing_text(comparison.timing_a), "\nB, ", timing_text(comparison.timing_b),
                     '\n'));
    }
}

void warn_of_unpaired(const Log& log, std::string_view model, const std::vector<std::string>& outputs) {
    if (!outputs.empty()) {
        log.warning(concat("these outputs were not compared, since only ", model,
                           " has them: ", detail::join(outputs, ", ")));
    }
}

}  // namespace

void report_comparison(const Arguments& arguments, const Comparison& comparison,
                       const std::vector<runtime::Value>& inputs) {
    warn_of_unpaired(arguments.log, "A", comparison.only_in_a);
    warn_of_unpaired(arguments.log, "B", comparison.only_in_b);
    arguments.has("--json") ? print_json(comparison, inputs) : print_text(comparison);
}

}  // namespace onnxio::cli
