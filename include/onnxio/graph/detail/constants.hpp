#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"

// The forms in which a graph holds a constant, as dense tensors.
namespace onnxio::detail {

inline std::optional<TensorProto> dense_or_nothing(const SparseTensorProto& sparse, const Limits& limits) {
    Result<TensorProto> dense = try_to_dense(sparse, limits);
    return dense ? std::optional(*std::move(dense)) : std::nullopt;
}

template <class T>
TensorProto list_tensor(const std::vector<T>& values) {
    return make_tensor({}, {static_cast<std::int64_t>(values.size())}, values);
}

inline std::optional<TensorProto> attribute_tensor(const AttributeProto& attribute, const Limits& limits) {
    switch (attribute_type(attribute)) {
        case AttributeProto::TENSOR:
            return attribute.t.has_value() ? std::optional(*attribute.t) : std::nullopt;
        case AttributeProto::SPARSE_TENSOR:
            return dense_or_nothing(*attribute.sparse_tensor, limits);
        case AttributeProto::FLOAT:
            return make_tensor({}, {}, {attribute.f.value()});
        case AttributeProto::INT:
            return make_tensor({}, {}, {attribute.i.value()});
        case AttributeProto::STRING:
            return make_tensor({}, {}, {attribute.s});
        case AttributeProto::FLOATS:
            return list_tensor(attribute.floats);
        case AttributeProto::INTS:
            return list_tensor(attribute.ints);
        case AttributeProto::STRINGS:
            return list_tensor(attribute.strings);
        default:
            return std::nullopt;
    }
}

}  // namespace onnxio::detail
