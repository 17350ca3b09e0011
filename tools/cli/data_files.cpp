#include "data_files.hpp"

#include <map>

#include "format.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/io/detail/data_origin.hpp"

namespace onnxio::cli {
namespace {

struct FileUse {
    std::uint64_t tensors = 0;
    std::uint64_t bytes = 0;
    std::string problem;  ///< The first reason why a tensor would not load.
};

/// A deferred tensor's values. The error leaves out the tensor and the file, which the listing gives itself.
Result<Bytes> values_of(const TensorProto& tensor) {
    detail::DataOrigin* origin = detail::DataOrigin::of(tensor);
    if (origin == nullptr) {
        return detail::external_bytes(tensor);
    }
    const Result<ExternalReference> reference = try_external_reference(tensor);
    return reference ? origin->read(tensor, *reference) : reference.error();
}

/// By location. Trying each tensor maps its file, and reads none of a large one.
std::map<std::string, FileUse> data_files(const ModelProto& model) {
    std::map<std::string, FileUse> files;
    detail::walk<TensorProto>(model, [&files](const TensorProto& tensor, const auto& /*path*/) {
        if (!is_external(tensor)) {
            return;
        }
        const std::string location = detail::external_value(tensor, "location");
        const Result<Bytes> values = values_of(tensor);
        FileUse& file = files[location];
        ++file.tensors;
        file.bytes = detail::saturating_add(
            file.bytes, values ? values->size() : detail::expected_size(tensor).value_or(0));
        if (!values && file.problem.empty()) {
            file.problem = values.error().cause();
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
