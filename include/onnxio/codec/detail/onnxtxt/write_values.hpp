#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/output.hpp"

// Writes the parts of the grammar that hold no graph: types, tensors and values.
namespace onnxio::detail::onnxtxt {

template <class Form>
void write_tensor_type(Output& out, const Form& form) {
    out.write(type_name(form.elem_type));
    if (form.shape.has_value() && form.shape->dim.empty()) {
        return;
    }
    out.put('[');
    out.joined(form.shape->dim, ",", [&](const TensorShapeProto::Dimension& dim) {
        if (dim.has_dim_value()) {
            out.number(dim.dim_value());
        } else if (dim.has_dim_param()) {
            out.name(dim.dim_param());
        } else {
            out.put('?');
        }
    });
    out.put(']');
}

inline void write_type(Output& out, const TypeProto& type) {
    if (type.has_tensor_type()) {
        return write_tensor_type(out, type.tensor_type());
    }
    if (type.has_sequence_type()) {
        out.write("seq(");
        write_type(out, *type.sequence_type().elem_type);
    } else if (type.has_optional_type()) {
        out.write("optional(");
        write_type(out, *type.optional_type().elem_type);
    } else if (type.has_map_type()) {
        out.write(concat("map(", type_name(type.map_type().key_type), ", "));
        write_type(out, *type.map_type().value_type);
    } else if (type.has_sparse_tensor_type()) {
        out.write("sparse_tensor(");
        write_tensor_type(out, type.sparse_tensor_type());
    } else {
        const TypeProto::Opaque& opaque = type.opaque_type();
        out.write(concat("opaque(", opaque.domain, opaque.domain.empty() ? "" : ",", opaque.name));
    }
    out.put(')');
}

inline void write_values(Output& out, const std::vector<ValueInfoProto>& values,
                         std::string_view first_gap = "") {
    const auto write_value = [&](const ValueInfoProto& value, std::string_view gap) {
        out.begin_inline(rest_of(value), gap);
        if (!is_sayable(*value.type)) {
            return out.untyped_name(value.name);
        }
        write_type(out, *value.type);
        out.put(' ');
        out.name(value.name);
    };
    out.items(values, write_value, first_gap);
}

inline void write_strings(Output& out, const std::vector<String>& strings) {
    out.joined(strings, ", ", [&](const String& text) { out.string(text); });
}

inline void write_entries(Output& out, const std::vector<StringStringEntryProto>& entries) {
    out.put('[');
    out.joined(entries, ", ", [&](const StringStringEntryProto& entry) {
        out.string(entry.key);
        out.write(": ");
        out.string(entry.value);
    });
    out.put(']');
}

template <class Number>
void write_payload_as(Output& out, const Payload& shown) {
    const std::size_t count = entry_count(shown);
    const bool unpacks = shown.is_raw && straddles_bytes(shown.type);
    for (std::size_t i = 0; i < count; ++i) {
        Number number{};
        set_bits(number, static_cast<BitsOf<Number>>(unpacks ? shown.element(i) : shown.entry(i)));
        if (i != 0) {
            out.put(',');
        }
        out.number(number);
    }
}

/// Raw bytes are shown as the entries that the typed list would have.
inline void write_payload(Output& out, const TensorProto& tensor, const Payload& shown) {
    switch (shown.type) {
        case TensorProto::STRING:
            return write_strings(out, tensor.string_data);
        case TensorProto::FLOAT:
        case TensorProto::COMPLEX64:
            return write_payload_as<float>(out, shown);
        case TensorProto::DOUBLE:
        case TensorProto::COMPLEX128:
            return write_payload_as<double>(out, shown);
        case TensorProto::INT64:
            return write_payload_as<std::int64_t>(out, shown);
        case TensorProto::UINT32:
        case TensorProto::UINT64:
            return write_payload_as<std::uint64_t>(out, shown);
        default:
            break;
    }
    if (shown.is_raw && shown.type == TensorProto::INT8) {
        write_payload_as<std::int8_t>(out, shown);
    } else if (shown.is_raw && shown.type == TensorProto::INT16) {
        write_payload_as<std::int16_t>(out, shown);
    } else {
        write_payload_as<std::int32_t>(out, shown);
    }
}

/// Where a graph or tensor stands, which decides how it begins and what its name may be.
enum class Place { top, initializer, attribute };

inline void write_tensor(Output& out, const TensorProto& tensor, Place place, std::string_view gap = "") {
    const bool is_initializer = place == Place::initializer;
    const Payload shown = shown_payload(tensor);
    const TensorProto rest = rest_of(tensor, shown, is_initializer);
    if (place == Place::top) {
        out.begin_line(rest);
    } else {
        out.begin_inline(rest, gap);
    }
    out.write(is_listed(tensor.data_type) ? type_name(tensor.data_type) : "float");
    if (!tensor.dims.empty()) {
        out.put('[');
        out.numbers(tensor.dims, ",");
        out.put(']');
    }
    if (is_initializer || is_identifier(tensor.name)) {
        out.put(' ');
        out.name(tensor.name);
    }
    if (shows_external_data(tensor)) {
        out.write(" = ");
        return write_entries(out, tensor.external_data);
    }
    out.write(is_initializer ? " = {" : " {");
    write_payload(out, tensor, shown);
    out.put('}');
}

}  // namespace onnxio::detail::onnxtxt
