// The targets for safetensors and ORT files.

#include <complex>
#include <sstream>

#include "fuzz.hpp"
#include "onnxio/codec/detail/safetensors/reader.hpp"
#include "onnxio/ort.hpp"
#include "onnxio/safetensors.hpp"

namespace fuzz {
namespace {

const LoadOptions tight{.limits = {.base_bytes = 1U << 16U}};

}  // namespace

void fuzz_safetensors(std::string_view input) {
    if (const auto index = detail::safetensors::read_index(input, tight.limits); !index) {
        require_one_line(index.error());
    }
    const Result<Safetensors> contents = try_load_safetensors(Bytes::borrow(input), tight);
    if (!contents) {
        return require_one_line(contents.error());
    }
    for (const TensorProto& tensor : contents->tensors) {
        require(try_to_vector<std::complex<double>>(tensor), "a tensor's values fit its shape");
    }
    std::ostringstream stream;
    require(try_save_safetensors(*contents, stream), "tensors that loaded can be saved");
    const Result<Safetensors> loaded = try_load_safetensors(Bytes::adopt(stream.str()));
    require(loaded, "saved tensors load");
    require(*loaded == *contents, "tensors come back equal");
}

void fuzz_ort(std::string_view input) {
    const Result<ModelProto> model = try_load_ort(Bytes::borrow(input), tight);
    if (!model) {
        return require_one_line(model.error());
    }
    const Result<std::string> saved = print(*model);
    require(saved, "a model from an ORT file can be saved");
    require(saved->size() <= 2 * (tight.limits.base_bytes + tight.limits.max_expansion * input.size()),
            "shared offsets expand no further than the limits");
    const Result<ModelProto> loaded = parse(*saved, "protobuf");
    require(loaded, "what was saved loads");
    require(*loaded == *model, "protobuf keeps everything");
}

}  // namespace fuzz
