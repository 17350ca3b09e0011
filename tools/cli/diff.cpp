// onnxio diff: how two models or tensors differ.
#include "onnxio/graph.hpp"

#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "json.hpp"
#include "model_io.hpp"
#include "onnxio/npy.hpp"
#include "options.hpp"
#include "platform.hpp"
#include "two_files.hpp"

namespace onnxio::cli {
namespace {

bool is_npy(const Arguments& arguments, std::string_view name) {
    return detail::to_lower(arguments.value(name)).ends_with(".npy");
}

TensorProto read_tensor(const Arguments& arguments, std::string_view name) {
    return is_npy(arguments, name) ? load_npy(to_path(arguments.value(name)), load_options(arguments))
                                   : read_message<TensorProto>(arguments, name, ExternalWeights::skip);
}

std::vector<Difference> diff_tensors(const Arguments& arguments, const DiffOptions& options) {
    TensorProto a = read_tensor(arguments, "A");
    const TensorProto b = read_tensor(arguments, "B");
    if (is_npy(arguments, "A") || is_npy(arguments, "B")) {
        a.name = b.name;  // Such a file has none.
    }
    return diff(a, b, options);
}

template <Message T>
std::vector<Difference> diff_as(const Arguments& arguments, const DiffOptions& options) {
    const T a = read_message<T>(arguments, "A", ExternalWeights::skip);
    const T b = read_message<T>(arguments, "B", ExternalWeights::skip);
    return diff(a, b, options);
}

std::vector<Difference> diff_by_type(const Arguments& arguments, const DiffOptions& options) {
    const std::string type = arguments.value("--type");
    if (type == "tensor") {
        return diff_tensors(arguments, options);
    }
    if (is_npy(arguments, "A") || is_npy(arguments, "B")) {
        fail("an .npy file holds a tensor, which takes --type tensor");
    }
    if (type == "sequence") {
        return diff_as<SequenceProto>(arguments, options);
    }
    return type == "optional" ? diff_as<OptionalProto>(arguments, options)
                              : diff_as<ModelProto>(arguments, options);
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

Exit diff_files(const Arguments& arguments) {
    const DiffOptions options{.atol = given_tolerance(arguments, "--atol"),
                              .rtol = given_tolerance(arguments, "--rtol"),
                              .ignore = arguments.values("--ignore"),
                              .log = arguments.log};
    refuse_two_standard_inputs(arguments);
    const std::vector<Difference> differences = diff_by_type(arguments, options);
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
        .summary = "List the differences between two models or tensors",
        .parameters = {positional("A", "The first model, or - for standard input"),
                       positional("B", "The second model"),
                       repeatable("--ignore", "PATH",
                                  "Leave out paths that contain this, such as doc_string or node.name"),
                       option("--atol", "X", "Let floats differ by this much"),
                       option("--rtol", "X", "Let floats differ by this share of the larger one"),
                       choice("--type", {"model", "tensor", "sequence", "optional"}, "What the files hold",
                              "model"),
                       from_option(), json_flag()},
        .run = diff_files,
    };
}

}  // namespace onnxio::cli
