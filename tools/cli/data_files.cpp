#include "data_files.hpp"

#include <map>

#include "format.hpp"
#include "onnxio/binary.hpp"
#include "onnxio/core/detail/walk.hpp"

namespace onnxio::cli {
namespace {

struct FileUse {
    std::uint64_t tensors = 0;
    std::uint64_t bytes = 0;
    std::string problem;  ///< The first reason why a tensor would not load.
};

/// The cause of a loading error, without the tensor and the file, which the listing gives itself.
std::string problem_in(const Error& error, std::string_view location) {
    const std::string file = detail::concat("data file ", detail::quote(location), ": ");
    const std::size_t at = error.cause().find(file);
    return at == std::string::npos ? error.cause() : error.cause().substr(at + file.size());
}

/// By location. Trying each tensor maps its file, and reads none of a large one.
std::map<std::string, FileUse> data_files(const ModelProto& model) {
    std::map<std::string, FileUse> files;
    detail::walk<TensorProto>(model, [&files](const TensorProto& tensor, const auto& /*path*/) {
        if (!is_external(tensor)) {
            return;
        }
        const std::string location = detail::external_value(tensor, "location");
        TensorProto loaded = tensor;
        const Result<void> status = try_load_external_data(loaded);
        FileUse& file = files[location];
        ++file.tensors;
        file.bytes = detail::saturating_add(
            file.bytes, status ? loaded.raw_data.size() : detail::expected_size(tensor).value_or(0));
        if (!status && file.problem.empty()) {
            file.problem = problem_in(status.error(), location);
        }
    });
    return files;
}

}  // namespace

void print_data_files(const ModelProto& model) {
    TextTable table({Align::left, Align::right, Align::right});
    for (const auto& [location, file] : data_files(model)) {
        table.add({location, detail::counted(file.tensors, "tensor"), human_size(file.bytes), file.problem});
    }
    table.print_section("Data files");
}

void write_data_files(JsonWriter& json, const ModelProto& model) {
    json.begin_array();
    for (const auto& [location, file] : data_files(model)) {
        json.begin_object().field("location", location).field("tensors", file.tensors);
        json.field("bytes", file.bytes).key("problem").value_or_null(file.problem).end();
    }
    json.end();
}

}  // namespace onnxio::cli
