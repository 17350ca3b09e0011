#include "fuzz.hpp"
#include "onnxio/onnxio.hpp"

namespace fuzz {

Result<ModelProto> parse(std::string_view bytes, const std::string& format) {
    return try_load_from_string<ModelProto>(bytes, {.format = format});
}

Result<std::string> print(const ModelProto& model, const SaveOptions& options) {
    return try_serialize(model, options);
}

Result<ModelProto> read(const std::filesystem::path& path, const LoadOptions& options) {
    return try_load<ModelProto>(path, options);
}

Result<void> write(const ModelProto& model, const std::filesystem::path& path, const SaveOptions& options) {
    return try_save(model, path, options);
}

Result<void> read_deferred(ModelProto& model) {
    return try_load_external_data(model);
}

}  // namespace fuzz
