// onnxio inspect --cost: the arithmetic and the memory that one run takes.
#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "format.hpp"
#include "inspect.hpp"
#include "onnxio/shapes/detail/algebra.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using shapes::Dim;

constexpr std::size_t most_listed = 10;

template <class Row>
bool has_cost(const Row& row) {
    return row.macs != 0 || row.parameter_bytes != 0;
}

template <class Row>
std::string operator_text(const Row& row) {
    return concat(row.domain, row.domain.empty() ? "" : ".", row.op_type);
}

/// A number in the form that `spell` gives it, or an expression.
std::string amount_text(const Dim& amount, std::string (*spell)(std::uint64_t)) {
    if (amount.is_number()) {
        return spell(static_cast<std::uint64_t>(*amount.number()));
    }
    return amount.is_known() ? amount.str() : "too long a formula to show";
}

/// Empty unless both are numbers.
std::string share_text(const Dim& part, const Dim& whole) {
    if (!part.is_number() || whole.number().value_or(0) <= 0) {
        return "";
    }
    const long tenths =
        std::lround(1000 * static_cast<double>(*part.number()) / static_cast<double>(*whole.number()));
    return concat(tenths / 10, '.', tenths % 10, '%');
}

bool is_uncounted(const ModelCost::Node& node) {
    return !node.uncounted.empty();
}

void print_totals(const ModelProto& model, const ModelCost& cost) {
    const bool lacks_nodes = std::any_of(cost.nodes.begin(), cost.nodes.end(), is_uncounted);
    const bool lacks_values = !cost.unsized_values.empty();
    const Dim& peak = cost.peak_activation_bytes;
    TextTable table;
    table.add({"Multiply-accumulates",
               concat(amount_text(cost.macs, grouped), lacks_nodes ? ", and some not counted" : "")});
    table.add({"Peak of activations",
               concat(amount_text(peak, human_size), peak.is_known() && !peak.is_number() ? " bytes" : "",
                      cost.peak_node.empty() ? "" : " at " + detail::quote(cost.peak_node),
                      lacks_values ? ", and some not counted" : "")});
    table.print_section("Cost");

    bool has_free_size = false;
    for (const ValueInfoProto& input : real_inputs(*model.graph)) {
        const Box<TensorShapeProto>& shape = input.type->tensor_type().shape;
        has_free_size = has_free_size || (input.type->has_tensor_type() && !shape.has_value());
        for (const TensorShapeProto::Dimension& dim : shape->dim) {
            has_free_size = has_free_size || dim.dim_value() <= 0;
        }
    }
    if (has_free_size) {
        print("  For numbers, give the inputs' sizes with --dim NAME=N or --input-shape NAME=N,...\n");
    }
}

/// Expressions can be long, so the multiply-accumulates stand last.
void print_costliest(const ModelCost& cost) {
    const Align last = cost.macs.is_number() ? Align::right : Align::left;
    const char* share = cost.macs.number() > 0 ? "Share" : "";
    TextTable operators({Align::left, Align::right, Align::right, last, Align::right});
    operators.add({"Operator", "Nodes", "Parameters", "Multiply-accumulates", share});
    for (const ModelCost::Operator& row : cost.operators) {
        if (has_cost(row)) {
            operators.add({operator_text(row), grouped(row.nodes), human_size(row.parameter_bytes),
                           amount_text(row.macs, grouped), share_text(row.macs, cost.macs)});
        }
    }
    TextTable nodes({Align::left, Align::left, Align::right, last, Align::right});
    nodes.add({"Node", "Operator", "Parameters", "Multiply-accumulates", share});
    for (std::size_t i = 0; i < (std::min)(cost.nodes.size(), most_listed) && has_cost(cost.nodes[i]); ++i) {
        const ModelCost::Node& row = cost.nodes[i];
        nodes.add({row.name, operator_text(row), human_size(row.parameter_bytes),
                   amount_text(row.macs, grouped), share_text(row.macs, cost.macs)});
    }
    if (!cost.nodes.empty() && has_cost(cost.nodes.front())) {
        operators.print_section("Cost by operator");
        nodes.print_section("Costliest nodes");
    }
}

void print_uncounted(const ModelCost& cost) {
    TextTable nodes;
    std::size_t count = 0;
    for (const ModelCost::Node& node : cost.nodes) {
        if (is_uncounted(node) && ++count <= most_listed) {
            nodes.add({node.name, operator_text(node), node.uncounted});
        }
    }
    TextTable values;
    for (std::size_t i = 0; i < (std::min)(cost.unsized_values.size(), most_listed); ++i) {
        values.add({cost.unsized_values[i]});
    }
    const auto print_rows = [](const TextTable& table, std::string_view title, std::size_t rows) {
        table.print_section(title);
        print(rows > most_listed ? concat("  and ", rows - most_listed, " more, which --json lists\n") : "");
    };
    print_rows(nodes, "Nodes not counted", count);
    print_rows(values, "Activations not counted, as their sizes are unknown", cost.unsized_values.size());
}

/// A number, an expression as a string, or null.
void write_amount(JsonWriter& json, std::string_view key, const Dim& amount) {
    if (amount.is_number()) {
        json.field(key, *amount.number());
    } else {
        json.key(key).value_or_null(amount.is_known() ? detail::algebra::formula_of(amount) : "");
    }
}

template <class Row>
void write_row(JsonWriter& json, const Row& row) {
    json.field("domain", row.domain)
        .field("op_type", row.op_type)
        .field("parameter_bytes", row.parameter_bytes);
    write_amount(json, "macs", row.macs);
}

}  // namespace

ModelCost count_cost(const Arguments& arguments, const ModelProto& model) {
    ModelCost cost = cost_of(model);
    for (const Finding& finding : cost.findings) {
        arguments.log.warning(concat(finding.path, ": ", finding.message));
    }
    return cost;
}

void print_cost(const ModelProto& model, const ModelCost& cost) {
    print_totals(model, cost);
    print_costliest(cost);
    print_uncounted(cost);
}

void write_cost(JsonWriter& json, const ModelCost& cost) {
    write_amount(json, "macs", cost.macs);
    write_amount(json, "peak_activation_bytes", cost.peak_activation_bytes);
    json.key("peak_node").value_or_null(cost.peak_node).key("operator_costs").begin_array();
    for (const ModelCost::Operator& row : cost.operators) {
        if (has_cost(row)) {
            write_row(json.begin_object().field("nodes", row.nodes), row);
            json.end();
        }
    }
    json.end().key("node_costs").begin_array();
    for (const ModelCost::Node& row : cost.nodes) {
        if (has_cost(row)) {
            write_row(json.begin_object().field("name", row.name), row);
            json.end();
        }
    }
    json.end().key("uncounted_nodes").begin_array();
    for (const ModelCost::Node& row : cost.nodes) {
        if (is_uncounted(row)) {
            json.begin_object()
                .field("name", row.name)
                .field("domain", row.domain)
                .field("op_type", row.op_type);
            json.field("reason", row.uncounted).end();
        }
    }
    json.end().key("unsized_values").begin_array();
    for (const String& name : cost.unsized_values) {
        json.value(name.view());
    }
    json.end();
}

}  // namespace onnxio::cli
