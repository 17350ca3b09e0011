// onnxio check: what is wrong with a model.
#include "onnxio/graph.hpp"

#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

void print_json(const std::vector<Finding>& findings, bool passes) {
    JsonWriter json;
    json.begin_object().field("valid", passes).key("findings").begin_array();
    for (const Finding& finding : findings) {
        json.begin_object().field("severity", to_string(finding.severity));
        json.field("path", finding.path).field("message", finding.message).end();
    }
    json.end().end();
}

void print_text(const std::vector<Finding>& findings) {
    std::size_t errors = 0;
    for (const Finding& finding : findings) {
        print(to_string(finding) + '\n');
        errors += finding.severity == Severity::error ? 1 : 0;
    }
    print(detail::concat(detail::counted(errors, "error"), ", ",
                         detail::counted(findings.size() - errors, "warning"), '\n'));
}

Exit check_model(const Arguments& arguments) {
    // A missing data file is to be a finding, and not a failure to load.
    const std::vector<Finding> findings = check(read_model(arguments, "IN", ExternalWeights::skip));
    const bool passes = arguments.has("--strict") ? findings.empty() : !has_errors(findings);
    if (arguments.has("--json")) {
        print_json(findings, passes);
    } else {
        print_text(findings);
    }
    return passes ? Exit::success : Exit::finding;
}

}  // namespace

Command check_command() {
    return {
        .name = "check",
        .summary = "Check a model's structure, and its nodes against their operators",
        .parameters = {model_argument(), flag("--strict", "Let warnings fail the check too"), from_option(),
                       json_flag()},
        .run = check_model,
    };
}

}  // namespace onnxio::cli
