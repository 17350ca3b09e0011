// Small models for the tests of loading and saving.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/onnxio.hpp"
#include "support/support.hpp"

namespace io_test {

using namespace onnxio;
using support::TempFolder;
namespace fs = std::filesystem;

inline const SaveOptions external{.weights = Weights::external, .sync = false};

/// Floats that count up from `first`.
inline TensorProto ramp(const char* name, std::int64_t count, float first = 0) {
    std::vector<float> values(static_cast<std::size_t>(count));
    std::iota(values.begin(), values.end(), first);
    return make_tensor(name, {count}, values);
}

inline TensorProto reference(const char* location, std::int64_t count, const char* offset = nullptr,
                             const char* length = nullptr) {
    TensorProto tensor{.dims = {count}, .data_type = TensorProto::FLOAT, .name = "w"};
    tensor.data_location = TensorProto::EXTERNAL;
    tensor.external_data.push_back({"location", location});
    if (offset != nullptr) {
        tensor.external_data.push_back({"offset", offset});
    }
    if (length != nullptr) {
        tensor.external_data.push_back({"length", length});
    }
    return tensor;
}

inline ModelProto model_of(std::vector<TensorProto> initializers = {}) {
    ModelProto model{.ir_version = IR_VERSION, .producer_name = "tests"};
    model.graph.edit().name = "g";
    model.graph.edit().initializer = std::move(initializers);
    return model;
}

/// Two tensors above the default threshold, and one below it.
inline ModelProto weighted_model() {
    return model_of({ramp("a", 300), ramp("b", 500, 1000), ramp("tiny", 2)});
}

/// Writes the model's bytes and nothing else.
inline void write_as_is(const fs::path& path, const ModelProto& model) {
    support::write_file(path, serialize(model));
}

inline std::vector<std::vector<float>> values_in(const ModelProto& model) {
    std::vector<std::vector<float>> values;
    detail::walk<TensorProto>(model, [&](const TensorProto& tensor, const auto& /*path*/) {
        values.push_back(to_vector<float>(tensor));
    });
    return values;
}

using Names = std::set<std::string>;

inline Names names_in(const fs::path& folder) {
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(detail::native::to_utf8(entry.path().filename()));
    }
    return names;
}

/// Checks that the result is an error of this kind, whose text has all the parts.
template <class T>
void check_error(const Result<T>& result, ErrorKind kind, std::initializer_list<std::string_view> parts) {
    const std::string text = result ? "no error" : result.error().what();
    INFO(text);
    CHECK((!result && result.error().kind() == kind));
    for (const std::string_view part : parts) {
        CHECK_MESSAGE(text.find(part) != std::string::npos, "it lacks ", std::string(part));
    }
}

/// Collects warnings, a line each.
inline Log log_into(std::string& text) {
    return {[&text](LogLevel /*level*/, std::string_view message) { text += std::string(message) + '\n'; }};
}

}  // namespace io_test
