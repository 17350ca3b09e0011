// onnxio mobile: whether a phone's accelerator would take a model.
#include "onnxio/mobile.hpp"

#include "command.hpp"
#include "console.hpp"
#include "fixing.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;

/// `NAME=FILE`, or a file that gives the provider its own name.
mobile::Provider read_provider(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    const bool is_named = equals != std::string::npos && argument.find_first_of("/\\") > equals;
    const std::string file = is_named ? argument.substr(equals + 1) : argument;
    const std::filesystem::path path = to_path(file);
    const std::string name = is_named ? argument.substr(0, equals) : detail::native::to_utf8(path.stem());

    const Bytes list = detail::read_file(path.c_str(), false, nullptr).value();
    const Result<mobile::Provider> provider = mobile::try_parse_provider(name, list.view());
    if (!provider) {
        detail::raise(provider.error().in_file(file));
    }
    return *provider;
}

/// The built-in providers that `--provider` names, or all unless there are `--ops`; then the user's own.
std::vector<mobile::Provider> chosen_providers(const Arguments& arguments, mobile::Rules rules) {
    std::vector<mobile::Provider> built_in = mobile::default_providers(rules);
    if (!arguments.has("--provider") && !arguments.has("--ops")) {
        return built_in;
    }
    std::vector<mobile::Provider> chosen;
    for (const std::string& wanted : arguments.values("--provider")) {
        const std::size_t before = chosen.size();
        std::vector<std::string> names;
        for (const mobile::Provider& provider : built_in) {
            names.push_back(provider.name);
            if (detail::to_lower(provider.name).find(detail::to_lower(wanted)) != std::string::npos) {
                chosen.push_back(provider);
            }
        }
        if (chosen.size() == before) {
            fail(concat("no provider matches ", detail::quote(wanted), "; there are ",
                        detail::join(names, ", ")));
        }
    }
    for (const std::string& argument : arguments.values("--ops")) {
        chosen.push_back(read_provider(argument));
    }
    return chosen;
}

void write_assessment(JsonWriter& json, const mobile::Assessment& assessment) {
    json.begin_object().field("supported", assessment.supported).field("percent", assessment.percent);
    json.key("partitions").begin_array();
    for (const mobile::Partition& partition : assessment.partitions) {
        json.value(partition.size());
    }
    json.end().field("verdict", to_string(assessment.verdict)).field("reason", assessment.reason);
    json.field("refused_for_operator", assessment.refused_for_operator);
    json.field("refused_for_shape", assessment.refused_for_shape);
    json.field("refused_for_rank", assessment.refused_for_rank);
    json.field("assumed_fixed", assessment.assumed_fixed);
    json.key("unsupported_operators").begin_object();
    for (const auto& [op, count] : assessment.unsupported_operators) {
        json.field(op, count);
    }
    json.end().key("caveats").begin_object();
    for (const auto& [op, caveat] : assessment.caveats) {
        json.field(op, caveat);
    }
    json.end().key("replacements").begin_array();
    for (const mobile::Replacement& replacement : assessment.replacements) {
        json.begin_object().field("op", replacement.op).field("supported", replacement.supported);
        json.field("partitions", replacement.partitions)
            .field("verdict", to_string(replacement.verdict))
            .end();
    }
    json.end().end();
}

void print_json(const mobile::Report& report) {
    JsonWriter json;
    json.begin_object().field("nodes", report.nodes).field("subgraphs", report.subgraphs);
    json.field("nodes_in_subgraphs", report.nodes_in_subgraphs).key("dynamic_inputs").begin_array();
    for (const ValueInfoProto& input : report.dynamic_inputs) {
        json.value(input.name.view());
    }
    json.end().field("verdict", to_string(report.verdict())).key("providers").begin_array();
    for (const mobile::ProviderReport& provider : report.providers) {
        write_assessment(json.begin_object().field("name", provider.name).key("as_is"), provider.as_is);
        if (provider.fixed) {
            write_assessment(json.key("fixed"), *provider.fixed);
        } else {
            json.key("fixed").null();
        }
        json.end();
    }
    json.end().end();
}

/// The report is the command's result, so all but its warnings go to standard output; -v adds the details.
void print_text(const mobile::Report& report, const Log& messages, bool only_warnings) {
    const auto write = [&](LogLevel level, std::string_view line) {
        if (level >= LogLevel::warning) {
            messages.write(level, line);
        } else if (!only_warnings) {
            print(concat(line, '\n'));
        }
    };
    mobile::explain(report, {write, messages.accepts(LogLevel::info) ? LogLevel::debug : LogLevel::info});
}

Exit run_mobile(const Arguments& arguments) {
    const mobile::Rules rules =
        arguments.value("--rules") == "2022" ? mobile::Rules::v2022 : mobile::Rules::v1_26;
    const mobile::Options options{.rules = rules,
                                  .providers = chosen_providers(arguments, rules),
                                  .skip_simplify = arguments.has("--skip-simplify"),
                                  .skip_inference = arguments.has("--skip-inference"),
                                  .log = arguments.log,
                                  .skip_weights = true};
    ModelProto model =
        read_model(arguments, "IN", options.skip_simplify ? ExternalWeights::skip : ExternalWeights::load);
    fix_shapes(arguments, model);
    const Result<mobile::Report> report = mobile::try_analyze(std::move(model), options);
    if (!report) {
        detail::raise(report.error().in_file(arguments.value("IN")));
    }

    if (arguments.has("--json")) {
        print_json(*report);
    } else if (arguments.has("--dot")) {
        print(to_dot(*report, report->providers.front()));
    }
    print_text(*report, arguments.log, arguments.has("--json") || arguments.has("--dot"));
    return report->verdict() == mobile::Verdict::no ? Exit::finding : Exit::success;
}

}  // namespace

Command mobile_command() {
    return {
        .name = "mobile",
        .summary = "Tell whether a model suits NNAPI and Core ML",
        .parameters =
            {
                model_argument(),
                choice("--rules", {"1.26", "2022"}, "Which edition of ONNX Runtime's checker to follow",
                       "1.26"),
                repeatable("--provider", "NAME", "Judge only the providers whose name contains this"),
                repeatable("--ops", "[NAME=]FILE",
                           "Judge an accelerator that runs the operators listed in this file"),
                flag("--skip-simplify", "Count the nodes as they are stored"),
                flag("--skip-inference", "Use only the stored shapes"),
                dim_option(),
                input_shape_option(),
                json_flag(),
                flag("--dot", "Draw the first provider's partitions for Graphviz").excludes("--json"),
                from_option(),
            },
        .run = run_mobile,
    };
}

}  // namespace onnxio::cli
