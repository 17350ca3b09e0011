// onnxio diff: how two models differ.
#include "onnxio/graph.hpp"

#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

double given_tolerance(const Arguments& arguments, std::string_view name) {
    double tolerance = 0;
    const std::string text = arguments.value(name);
    if (arguments.has(name) &&
        (detail::parse_float(text, tolerance) != detail::Parsed::ok || !(tolerance >= 0))) {
        fail(detail::concat(name, " needs a number that is not negative, not ", detail::quote(text)));
    }
    return tolerance;
}

void print_json(const std::vector<Difference>& differences) {
    JsonWriter json;
    json.begin_object().field("equal", differences.empty()).key("differences").begin_array();
    for (const Difference& difference : differences) {
        json.begin_object().field("kind", to_string(difference.kind));
        json.field("path", difference.path).field("message", difference.message).end();
    }
    json.end().end();
}

Exit diff_models(const Arguments& arguments) {
    const DiffOptions options{.atol = given_tolerance(arguments, "--atol"),
                              .rtol = given_tolerance(arguments, "--rtol"),
                              .ignore = arguments.values("--ignore"),
                              .log = arguments.log};
    if (arguments.value("A") == "-" && arguments.value("B") == "-") {
        fail("only one of the models can come from standard input");
    }
    const ModelProto a = read_model(arguments, "A", ExternalWeights::skip);
    const ModelProto b = read_model(arguments, "B", ExternalWeights::skip);
    const std::vector<Difference> differences = diff(a, b, options);
    if (arguments.has("--json")) {
        print_json(differences);
    } else {
        for (const Difference& difference : differences) {
            print(to_string(difference) + '\n');
        }
    }
    return differences.empty() ? Exit::success : Exit::finding;
}

}  // namespace

Command diff_command() {
    return {
        .name = "diff",
        .summary = "List the differences between two models",
        .parameters = {positional("A", "The first model, or - for standard input"),
                       positional("B", "The second model"),
                       repeatable("--ignore", "PATH",
                                  "Leave out paths that contain this, such as doc_string or node.name"),
                       option("--atol", "X", "Let floats differ by this much"),
                       option("--rtol", "X", "Let floats differ by this share of the larger one"),
                       from_option(), json_flag()},
        .run = diff_models,
    };
}

}  // namespace onnxio::cli
