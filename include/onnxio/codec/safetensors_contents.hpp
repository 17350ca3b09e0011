#pragma once

#include <vector>

#include "onnxio/schema/tensor.hpp"

namespace onnxio {

/// What a safetensors file holds, or a sharded set of them.
struct Safetensors {
    std::vector<TensorProto> tensors{};  ///< Each has a name of its own.
    std::vector<StringStringEntryProto> metadata{};

    friend bool operator==(const Safetensors&, const Safetensors&) = default;
};

}  // namespace onnxio
