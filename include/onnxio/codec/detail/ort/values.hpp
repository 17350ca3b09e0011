#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/ort/flatbuffer.hpp"
#include "onnxio/schema/type.hpp"
#include "onnxio/tensor/access.hpp"

// The tables of the ORT format that hold no graph. Each function starts with its table's fields, in the
// order of ONNX Runtime's ort.fbs. Element types have ONNX's numbers.
namespace onnxio::detail::ort_file {

inline TensorShapeProto::Dimension read_dimension(const flat::Table& table) {
    enum : std::uint8_t { value, denotation };
    enum : std::uint8_t { dim_type, dim_value, dim_param };  // of the table in `value`
    enum : std::uint8_t { is_number = 1, is_symbol };
    TensorShapeProto::Dimension dim{.denotation = table.string(denotation)};
    const flat::Table size = table.table(value);
    if (const auto kind = size.number<std::uint8_t>(dim_type); kind == is_number) {
        dim.value = size.number<std::int64_t>(dim_value);
    } else if (kind == is_symbol) {
        dim.value = String(size.string(dim_param).view());  // a oneof cannot hold an absent one
    }
    return dim;
}

inline TensorShapeProto read_shape(const flat::Table& table) {
    return {.dim = table.messages(0, read_dimension)};
}

inline TypeProto read_type(const flat::Table& table) {
    enum : std::uint8_t { denotation, value_type, value };
    enum : std::uint8_t { none, tensor_type, sequence_type, map_type };
    TypeProto type{.denotation = table.string(denotation)};
    const flat::Table form = table.table(value);
    switch (table.number<std::uint8_t>(value_type)) {
        case none:
            break;
        case tensor_type:
            type.value = TypeProto::Tensor{form.number<std::int32_t>(0), form.message(1, read_shape)};
            break;
        case sequence_type:
            type.value = TypeProto::Sequence{form.message(0, read_type)};
            break;
        case map_type:
            type.value = TypeProto::Map{form.number<std::int32_t>(0), form.message(1, read_type)};
            break;
        default:
            table.fail("a type is neither a tensor, a sequence nor a map", ErrorKind::unsupported);
    }
    return type;
}

inline ValueInfoProto read_value_info(const flat::Table& table) {
    enum : std::uint8_t { name, doc_string, type };
    return {.name = table.string(name),
            .type = table.message(type, read_type),
            .doc_string = table.string(doc_string)};
}

inline TensorProto read_tensor(const flat::Table& table) {
    enum : std::uint8_t { name, doc_string, dims, data_type, raw_data, string_data, external_data_offset };
    TensorProto tensor{.dims = table.numbers<std::int64_t>(dims),
                       .data_type = table.number<std::int32_t>(data_type),
                       .string_data = table.strings(string_data),
                       .name = table.string(name),
                       .raw_data = table.bytes(raw_data),
                       .doc_string = table.string(doc_string)};
    if (table.number<std::int64_t>(external_data_offset, -1) >= 0) {
        table.fail(tensor_error(tensor.name, "its values are in another file, as only a checkpoint's may be")
                       .cause(),
                   ErrorKind::unsupported);
    }
    return tensor;
}

/// The runtime stores indices in the narrowest type that holds them, and ONNX knows only int64.
inline TensorProto read_indices(const flat::Table& table) {
    TensorProto indices = read_tensor(table);
    if (indices.data_type != TensorProto::INT64 && bit_width(indices.data_type) >= 8 &&
        table.pays(std::uint64_t{indices.raw_data.size()} * sizeof(std::int64_t))) {
        if (Result<std::vector<std::int64_t>> wide = try_to_vector<std::int64_t>(indices)) {
            indices.data_type = TensorProto::INT64;
            indices.int64_data = std::move(*wide);
            indices.raw_data.reset();
        }
    }
    return indices;
}

inline SparseTensorProto read_sparse_tensor(const flat::Table& table) {
    enum : std::uint8_t { values, indices, dims };
    return {.values = table.message(values, read_tensor),
            .indices = table.message(indices, read_indices),
            .dims = table.numbers<std::int64_t>(dims)};
}

}  // namespace onnxio::detail::ort_file
