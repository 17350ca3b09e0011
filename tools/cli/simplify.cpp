// onnxio simplify: the same computation in fewer nodes.
#include "onnxio/graph.hpp"

#include "command.hpp"
#include "console.hpp"
#include "fixing.hpp"
#include "input_values.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;

std::vector<std::string_view> pass_names() {
    std::vector<std::string_view> names;
    for (const Pass pass : all_passes()) {
        names.push_back(to_string(pass));
    }
    return names;
}

std::vector<Pass> named_passes(const Arguments& arguments, std::string_view option) {
    const std::vector<std::string_view> names = pass_names();
    std::vector<Pass> passes;
    for (const std::string& name : arguments.values(option)) {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) {
            fail(concat(option, ": there is no pass ", detail::quote(name), "; the passes are ",
                        detail::join(names, ", ")));
        }
        passes.push_back(static_cast<Pass>(found - names.begin()));
    }
    return passes;
}

bool fixes_inputs(const Arguments& arguments) {
    return arguments.has("--dim") || arguments.has("--input-shape") || arguments.has("--input-value");
}

void fix_inputs(const Arguments& arguments, ModelProto& model) {
    fix_shapes(arguments, model);
    for (TensorProto& value : given_input_values(arguments, model.graph->input)) {
        fix_input_value(model, std::move(value));
    }
}

SimplifyOptions simplify_options(const Arguments& arguments) {
    SimplifyOptions options{.log = arguments.log};
    if (arguments.has("--only")) {
        options.passes = named_passes(arguments, "--only");
    }
    if (arguments.has("--partial-shapes")) {
        options.passes.push_back(Pass::fold_partial_shapes);
    }
    if (arguments.has("--fuse")) {
        options.passes.insert(options.passes.end(), {Pass::fuse_activations, Pass::fuse_normalizations});
    }
    for (const Pass pass : named_passes(arguments, "--skip")) {
        std::erase(options.passes, pass);
    }
    options.max_growth = given_size(arguments, "--max-growth", options.max_growth);
    options.update_declarations = fixes_inputs(arguments);
    return options;
}

void print_json(const SimplifyReport& report) {
    JsonWriter json;
    json.begin_object().field("nodes_before", report.nodes_before).field("nodes_after", report.nodes_after);
    json.field("operations_before", report.operations_before)
        .field("operations_after", report.operations_after);
    json.key("failures").begin_array();
    for (const Finding& failure : report.failures) {
        json.begin_object().field("path", failure.path).field("message", failure.message).end();
    }
    json.end().key("rewrites").begin_object();
    for (const auto& [pass, count] : report.rewrites) {
        json.field(to_string(pass), count);
    }
    json.end().end();
}

std::size_t count_failures(ModelProto model, std::vector<Pass> passes) {
    std::erase_if(passes, [](Pass pass) { return pass != Pass::choose_branches; });
    passes.push_back(Pass::remove_dead_nodes);
    return simplify(model, {.passes = passes}).failures.size();
}

Exit run_simplify(const Arguments& arguments) {
    const bool output_is_taken = arguments.value("OUT") == "-";
    if (output_is_taken && arguments.has("--json")) {
        fail("--json and the model cannot both go to standard output");
    }
    const SimplifyOptions options = simplify_options(arguments);
    ModelProto model = read_model(arguments);
    const ModelProto original = fixes_inputs(arguments) ? model : ModelProto();
    fix_inputs(arguments, model);
    const SimplifyReport report = simplify(model, options);
    // Runtimes accept some nodes that the standard does not, so only new faults count.
    const bool is_impossible = fixes_inputs(arguments) && !report.failures.empty() &&
                               report.failures.size() > count_failures(original, options.passes);
    if (is_impossible) {
        for (const Finding& failure : report.failures) {
            arguments.log.error(detail::printable(concat("with these inputs, ", failure.message)));
        }
    } else {
        write_model(arguments, model);
    }

    for (const auto& [pass, count] : report.rewrites) {
        arguments.log.info(concat(to_string(pass), ": ", count));
    }
    if (arguments.has("--json")) {
        print_json(report);
    } else if (!output_is_taken && !is_impossible && arguments.log.accepts(LogLevel::warning)) {
        print(concat(detail::counted(report.operations_before, "node"), " before, ", report.operations_after,
                     " after\n"));
    }
    return is_impossible ? Exit::finding : Exit::success;
}

}  // namespace

Command simplify_command() {
    return {
        .name = "simplify",
        .summary = "Remove idle nodes, fold constants and fuse operators",
        .parameters =
            {
                model_argument(),
                output_argument(),
                dim_option(),
                input_shape_option(),
                input_value_option(),
                repeatable("--only", "PASS", "Run only this pass: " + detail::join(pass_names(), ", ")),
                repeatable("--skip", "PASS", "Leave this pass out"),
                flag("--partial-shapes", "Fold the fixed parts of dynamic shapes, even beside --only"),
                flag("--fuse", "Also turn formulas into operators such as Gelu and LayerNormalization"),
                option("--max-growth", "SIZE", "How much new constants may add to the model (default: 1M)"),
                json_flag(),
                from_option(),
                to_option(),
                weights_option(),
            },
        .run = run_simplify,
    };
}

}  // namespace onnxio::cli
