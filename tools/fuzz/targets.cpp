// The entry points of libFuzzer. ONNXIO_FUZZ_TARGET names the target.

#include <cstddef>
#include <cstring>

#include "fuzz.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/core/equality.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/npy.hpp"
#include "onnxio/tensor/access.hpp"

namespace fuzz {
namespace {

const std::string& target() {
    static const char* const variable = std::getenv("ONNXIO_FUZZ_TARGET");
    static const std::string name = variable != nullptr ? variable : "protobuf";
    return name;
}

/// Saving decides anew where the values of such a tensor go, so it does not come back as it was.
bool has_loaded_reference(const ModelProto& model) {
    bool found = false;
    detail::walk<TensorProto>(model, [&](const TensorProto& tensor, const detail::FieldPath& /*path*/) {
        found = found || (is_external(tensor) && tensor.raw_data.has_value());
    });
    return found;
}

void save_and_load(const ModelProto& model, const std::string& format) {
    bool is_lossy = has_loaded_reference(model);
    const Log log{[&](LogLevel /*level*/, std::string_view /*message*/) { is_lossy = true; }};
    const Result<std::string> saved = print(model, {.format = format, .log = log});
    if (!saved && format != target() && (format == "json" || format == "textproto")) {
        return require_one_line(saved.error());  // these two cannot carry everything
    }
    require(saved, "a model can be saved as " + format);
    const Result<ModelProto> loaded = parse(*saved, format);
    if (!loaded && !model.graph.has_value() && loaded.error().cause().starts_with("this ")) {
        return;  // without a graph, unknown fields can look like another kind of file
    }
    require(loaded, "what was saved as " + format + " loads");
    if (is_lossy) {
        return;
    }
    if (format == "onnxtxt") {  // it may move a tensor's values to another field
        const std::string difference = first_difference(model, *loaded);
        require(difference.empty(), "onnxtxt keeps the meaning", difference);
    } else {
        require(*loaded == model, format + " keeps everything, or warns");
    }
}

void fuzz_model(std::string_view input) {
    const Result<ModelProto> model = parse(input, target());
    if (!model) {
        return require_one_line(model.error());
    }
    // Binary input reaches the oddest models, so it takes turns at the text writers.
    const char* const text_formats[] = {"json", "textproto", "onnxtxt"};
    save_and_load(*model, target() == "protobuf" ? text_formats[input.size() % 3] : target());
    save_and_load(*model, "protobuf");
    save_and_load(run_passes(*model), "protobuf");
}

void fuzz_npy(std::string_view input) {
    const Result<TensorProto> tensor =
        try_load_npy(Bytes::borrow(input), {.limits = {.base_bytes = 1U << 16U}});
    if (!tensor) {
        return require_one_line(tensor.error());
    }
    require(try_check_payload(*tensor), "an array's values fit its shape");
    static_cast<void>(try_to_vector<double>(*tensor));
    static_cast<void>(try_to_vector<std::int32_t>(*tensor));
    const Result<std::string> saved = try_serialize_npy(*tensor);
    require(saved, "an array can be saved");
    const Result<TensorProto> loaded = try_load_npy(Bytes::borrow(*saved));
    require(loaded, "a saved array loads");
    require(*loaded == *tensor, "an array comes back equal");
}

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

}  // namespace
}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace fuzz;
    if (target() == "npy") {
        fuzz_npy(as_text(data, size));
    } else if (target() == "safetensors") {
        fuzz_safetensors(as_text(data, size));
    } else if (target() == "ort") {
        fuzz_ort(as_text(data, size));
    } else if (target() == "external") {
        fuzz_external(as_text(data, size));
    } else {
        require(default_registry().try_get(target()), "ONNXIO_FUZZ_TARGET names a target");
        fuzz_model(as_text(data, size));
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Most changes to protobuf's bytes break a length, and never reach the passes. So half of them are made
/// to the model instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    using namespace fuzz;
    if (target() == "protobuf" && seed % 2 == 0) {
        if (Result<ModelProto> model = parse(as_text(data, size), target())) {
            mutate(*model, seed);
            const std::string bytes = print(*model).value();
            if (bytes.size() <= max_size) {
                std::memcpy(data, bytes.data(), bytes.size());
                return bytes.size();
            }
        }
    }
    return LLVMFuzzerMutate(data, size, max_size);
}
