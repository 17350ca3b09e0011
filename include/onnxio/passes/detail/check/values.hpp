#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/passes/detail/check/report.hpp"
#include "onnxio/schema/type.hpp"
#include "onnxio/tensor/sparse.hpp"

namespace onnxio::detail {

/// The IR version that brought an element type.
constexpr std::int64_t element_type_since(TensorProto::DataType type) noexcept {
    constexpr std::pair<TensorProto::DataType, std::int64_t> firsts[] = {
        {TensorProto::FLOAT6E2M3, 14}, {TensorProto::UINT2, 13}, {TensorProto::FLOAT8E8M0, 12},
        {TensorProto::FLOAT4E2M1, 11}, {TensorProto::UINT4, 10}, {TensorProto::FLOAT8E4M3FN, 9},
        {TensorProto::BFLOAT16, 4}};
    for (const auto& [first, version] : firsts) {
        if (type >= first) {
            return version;
        }
    }
    return 1;
}

/// Checks tensors and types.
class ValueChecker {
public:
    explicit ValueChecker(CheckReport& report) : report_(report) {}

    void check_value(const TensorProto& tensor, const FieldPath& path) {
        check_metadata(tensor.metadata_props, path);
        const bool is_external = is_unloaded(tensor);
        if (is_external && !check_data_file(tensor, path)) {
            return;
        }
        const Result<Payload> payload = locate_payload(tensor);
        if (!payload) {
            // Raw bytes of an unknown type may come from a newer schema.
            const bool is_newer = !is_known(tensor.data_type) && !tensor.raw_data.empty();
            if (tensor.data_type != TensorProto::UNDEFINED && (is_newer || is_external)) {
                return report_.warning(path, payload.error().cause());
            }
            return report_.error(path, payload.error().cause());
        }
        check_element_type(tensor.data_type, path);
        const std::vector<std::string_view> filled = filled_fields(tensor);
        if (is_external && !filled.empty()) {
            report_.error(path, about(tensor, concat("it is external, yet has values in ", filled.front())));
        } else if (is_external) {
            check_range(tensor, raw_size(payload->type, payload->elements), path);
        } else if (filled.size() > 1) {
            report_.error(path, about(tensor, "it has values in " + join(filled, " and ")));
        } else if (!filled.empty() && filled.front() != payload->field) {
            report_.error(path, about(tensor, concat("its values are in ", filled.front(),
                                                     ", but are read from ", payload->field)));
        } else if (tensor.segment.has_value()) {
            report_.warning(path, about(tensor, "it is only a segment of a tensor"));
        } else if (payload->stored != payload->needed) {
            const bool is_short = payload->stored < payload->needed;
            report_.add(is_short ? Severity::error : Severity::warning, path,
                        try_check_payload(tensor).error().cause());
        }
    }

    void check_value(const SparseTensorProto& sparse, const FieldPath& path) {
        report_.feature(6, "sparse tensors", path);
        const TensorProto& values = *sparse.values;
        check_value(values, path.child("values"));
        if (sparse.indices.has_value()) {
            check_value(*sparse.indices, path.child("indices"));
        }
        const auto is_empty = [](std::int64_t dim) { return dim <= 0; };
        if (values.dims.size() != 1) {
            report_.error(path, about(values, "sparse values must be a list, not " + dims_text(values.dims)));
        } else if (sparse.dims.empty() || std::any_of(sparse.dims.begin(), sparse.dims.end(), is_empty)) {
            report_.error(path, about(values, "a sparse tensor cannot have dims " + dims_text(sparse.dims)));
        } else if (!sparse.indices.has_value()) {
            if (values.dims.front() != 0) {
                report_.error(path, about(values, "its sparse values have no indices"));
            }
        } else if (const Result<std::uint64_t> count = try_element_count(sparse.dims); !count) {
            report_.warning(path, about(values, count.error().cause()));
        } else {
            check_indices(sparse, path.child("indices"));
        }
    }

    void check_value(const TypeProto& type, const FieldPath& path) {
        if (type.has_tensor_type()) {
            check_tensor_type(type.tensor_type().elem_type, *type.tensor_type().shape, path);
        } else if (type.has_sparse_tensor_type()) {
            report_.feature(8, "sparse tensor types", path);
            check_tensor_type(type.sparse_tensor_type().elem_type, *type.sparse_tensor_type().shape, path);
        } else if (type.has_optional_type()) {
            report_.feature(8, "optional types", path);
            check_value(*type.optional_type().elem_type, path);
        } else if (type.has_sequence_type()) {
            check_value(*type.sequence_type().elem_type, path);
        } else if (type.has_map_type()) {
            check_value(*type.map_type().value_type, path);
        }
    }

    /// For any message but the model, whose metadata is older.
    void check_metadata(const std::vector<StringStringEntryProto>& metadata, const FieldPath& path) {
        if (!metadata.empty()) {
            report_.feature(10, "metadata on the parts of a model", path.child("metadata_props"));
        }
    }

private:
    static bool is_known(TensorProto::DataType type) noexcept {
        return element_type(type).kind != ElementKind::undefined;
    }

    static std::string about(const TensorProto& tensor, std::string_view cause) {
        return tensor_error(tensor.name, cause).cause();
    }

    static std::vector<std::string_view> filled_fields(const TensorProto& tensor) {
        const std::pair<std::string_view, bool> fields[] = {
            {"float_data", tensor.float_data.empty()},   {"int32_data", tensor.int32_data.empty()},
            {"string_data", tensor.string_data.empty()}, {"int64_data", tensor.int64_data.empty()},
            {"raw_data", tensor.raw_data.empty()},       {"double_data", tensor.double_data.empty()},
            {"uint64_data", tensor.uint64_data.empty()}};
        std::vector<std::string_view> filled;
        for (const auto& [name, is_empty] : fields) {
            if (!is_empty) {
                filled.push_back(name);
            }
        }
        return filled;
    }

    void check_element_type(TensorProto::DataType type, const FieldPath& path) {
        if (is_known(type)) {
            report_.feature(element_type_since(type), type_name(type), path);
        } else if (type != TensorProto::UNDEFINED) {
            report_.warning(path, concat("element type ", type, " is unknown"));
        }
    }

    void check_tensor_type(TensorProto::DataType type, const TensorShapeProto& shape, const FieldPath& path) {
        check_element_type(type, path);
        const auto is_negative = [](const TensorShapeProto::Dimension& dim) { return dim.dim_value() < 0; };
        if (std::any_of(shape.dim.begin(), shape.dim.end(), is_negative)) {
            report_.warning(path, "a dimension is negative; an unknown one should have no value");
        }
    }

    void check_indices(const SparseTensorProto& sparse, const FieldPath& path) {
        const TensorProto& values = *sparse.values;
        if (sparse.indices->data_type != TensorProto::INT64) {
            return report_.error(path, about(values, concat("sparse indices must be int64, not ",
                                                            type_name(sparse.indices->data_type))));
        }
        if (!try_check_payload(*sparse.indices) || values.dims.front() < 0) {
            return;  // Reported with the tensor, or not loaded.
        }
        const auto positions = sparse_positions(sparse, static_cast<std::uint64_t>(values.dims.front()));
        if (!positions) {
            return report_.error(path, positions.error().cause());
        }
        const auto fall = std::adjacent_find(positions->begin(), positions->end(), std::greater_equal<>());
        if (fall != positions->end()) {
            report_.error(path, about(values, concat("sparse indices must rise, but position ", fall[1],
                                                     " follows ", fall[0])));
        }
    }

    /// Whether the file is there, as far as can be told. It comes first, so that no warning hides its loss.
    bool check_data_file(const TensorProto& tensor, const FieldPath& path) {
        const TensorProto no_bytes{
            .dims = {0},
            .data_type = TensorProto::UINT8,
            .name = tensor.name,
            .external_data = {{"location", external_value(tensor, "location")}, {"length", "0"}}};
        DataOrigin* origin = DataOrigin::of(tensor);
        if (const Result<ExternalReference> reference = try_external_reference(no_bytes); !reference) {
            report_.error(path, reference.error().cause());
            return false;
        }
        if (const Result<Bytes> bytes = origin != nullptr ? origin->load(no_bytes) : Bytes(); !bytes) {
            report_.error(path, bytes.error().cause());
            return false;
        }
        return true;
    }

    void check_range(const TensorProto& tensor, std::uint64_t needed, const FieldPath& path) {
        if (const Result<ExternalReference> reference = try_external_reference(tensor); !reference) {
            return report_.warning(path, reference.error().cause());
        }
        if (DataOrigin::of(tensor) == nullptr) {
            return report_.warning(
                path, about(tensor, "its data file cannot be checked without the model's folder"));
        }
        if (const Result<Bytes> bytes = external_bytes(tensor); !bytes) {
            TensorProto exact = tensor;
            exact.external_data.push_back({"length", concat(needed)});
            const std::uint64_t stated = external_reference(tensor).length.value_or(needed);
            const bool is_only_too_long = stated >= needed && external_bytes(exact).has_value();
            report_.add(is_only_too_long || needed == 0 ? Severity::warning : Severity::error, path,
                        bytes.error().cause());
        }
    }

    CheckReport& report_;
};

}  // namespace onnxio::detail
