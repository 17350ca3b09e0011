#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/input.hpp"
#include "onnxio/core/detail/attributes.hpp"

// The parts of the grammar that hold no graph: types, tensors and values.
namespace onnxio::detail::onnxtxt {

ONNXIO_COLD ONNXIO_NOINLINE inline void fail_on_type(Input& in) {
    const std::string_view word = in.peek_identifier();
    if (word.empty() || is_type_word(word)) {
        return in.fail_expecting(word.empty() ? "a type" : "an element type");
    }
    std::vector<std::string_view> known(std::begin(compound_types), std::end(compound_types));
    for (const ElementType& type : element_types) {
        if (type.kind != ElementKind::undefined) {
            known.push_back(type.name);
        }
    }
    in.fail(concat(quote(word), " is not a type", suggestion(word, known)));
}

inline TensorProto::DataType read_element_type(Input& in) {
    const std::optional<TensorProto::DataType> type = find_type(in.peek_identifier());
    if (!type) {
        fail_on_type(in);
    }
    in.identifier("a type");
    return type.value_or(TensorProto::UNDEFINED);
}

/// `float` is a scalar, and `float[]` has an unknown rank.
template <class Form>
void read_tensor_type(Input& in, Form& form) {
    form.elem_type = read_element_type(in);
    if (!in.accept('[')) {
        in.add(form.shape);
    } else if (!in.accept(']')) {
        constexpr std::size_t usual_rank = 4;
        std::vector<TensorShapeProto::Dimension>& dims = in.add(form.shape).dim;
        dims.reserve(usual_rank);
        in.items_until(']', [&] {
            TensorShapeProto::Dimension& dim = in.add(dims);
            if (in.at_name()) {
                dim.value.emplace<String>() = in.keep(in.name());
            } else if (!in.accept('?')) {
                in.number(dim.value.emplace<std::int64_t>());
            }
        });
    }
}

inline std::string read_dotted(Input& in, std::string_view what) {
    std::string dotted(in.name(what));
    while (in.accept('.')) {
        dotted += '.';
        dotted += in.name(what);
    }
    return dotted;
}

inline void read_opaque(Input& in, TypeProto::Opaque& opaque) {
    if (in.at_name()) {
        opaque.name = in.keep(read_dotted(in, "a name"));
    }
    if (in.accept(',')) {
        opaque.domain = std::exchange(opaque.name, in.keep(read_dotted(in, "a name")));
    }
}

/// Returns the depth of the type's deepest message. The caller checks it, because the type of a tensor
/// is not kept.
inline std::size_t read_type(Input& in, TypeProto& type, std::size_t depth) {
    const auto bottom_of = [depth](const Box<TensorShapeProto>& shape) {
        return depth + 1 + (shape.has_value() ? 1U : 0U) + (shape->dim.empty() ? 0U : 1U);
    };
    const std::string_view word = in.peek_identifier();
    if (!is_in(compound_types, word)) {
        read_tensor_type(in, type.edit_tensor_type());
        return bottom_of(type.tensor_type().shape);
    }
    std::size_t bottom = depth + 1;
    in.require_depth(bottom);
    in.identifier("a type");
    in.expect('(');
    if (word == "seq") {
        bottom = read_type(in, in.add(type.edit_sequence_type().elem_type), depth + 2);
    } else if (word == "optional") {
        bottom = read_type(in, in.add(type.edit_optional_type().elem_type), depth + 2);
    } else if (word == "map") {
        type.edit_map_type().key_type = read_element_type(in);
        in.expect(',');
        bottom = read_type(in, in.add(type.edit_map_type().value_type), depth + 2);
    } else if (word == "sparse_tensor") {
        read_tensor_type(in, type.edit_sparse_tensor_type());
        bottom = bottom_of(type.sparse_tensor_type().shape);
    } else {
        read_opaque(in, type.edit_opaque_type());
    }
    in.expect(')');
    return bottom;
}

/// Reads `[type] name` into a value at `depth`, and returns what `read_type` does.
inline std::size_t read_declaration(Input& in, ValueInfoProto& value, std::size_t depth) {
    const Scanner::Position start = in.position();
    bool has_type = in.at_identifier();
    if (has_type) {
        const bool is_type = is_type_word(in.identifier("a type"));
        has_type = in.at_name() || in.at_any("[(") || (is_type && !in.at_any(",)>"));
        in.rewind(start);
    }
    const std::size_t bottom = has_type ? read_type(in, in.add(value.type), depth + 1) : depth;
    value.name = in.keep(in.name(has_type ? "a name after the type" : "a type or a name"));
    return bottom;
}

inline void read_value(Input& in, ValueInfoProto& value, std::size_t depth) {
    const Note note = in.note_for<ValueInfoProto>();
    in.require_depth(read_declaration(in, value, depth));
    in.apply(note, value, depth);
}

/// The entries of the list that suits the type, as they are stored: 1.0 in float16 is 15360.
inline void read_entries(Input& in, TensorProto& tensor) {
    switch (tensor.data_type) {
        case TensorProto::FLOAT:
        case TensorProto::COMPLEX64:
            return in.numbers_until('}', tensor.float_data);
        case TensorProto::DOUBLE:
        case TensorProto::COMPLEX128:
            return in.numbers_until('}', tensor.double_data);
        case TensorProto::INT64:
            return in.numbers_until('}', tensor.int64_data);
        case TensorProto::UINT32:
        case TensorProto::UINT64:
            return in.numbers_until('}', tensor.uint64_data);
        case TensorProto::STRING:
            return in.strings_until('}', tensor.string_data);
        default:
            break;
    }
    if (element_type(tensor.data_type).kind == ElementKind::real && in.peek() != '}' && !in.at_integer()) {
        in.fail(concat("expected an integer: ", type_name(tensor.data_type),
                       " values are written as their bit patterns"));
    }
    in.numbers_until('}', tensor.int32_data);
}

/// Reads the data of a tensor whose type has been read, from `start` on.
inline void read_data(Input& in, const TypeProto& type, Scanner::Position start, TensorProto& tensor,
                      std::size_t depth) {
    in.require_depth(depth);
    const TypeProto::Tensor& form = type.tensor_type();
    const std::vector<TensorShapeProto::Dimension>& dims = form.shape->dim;
    const auto is_number = [](const TensorShapeProto::Dimension& dim) { return dim.has_dim_value(); };
    if (!form.shape.has_value() || !std::all_of(dims.begin(), dims.end(), is_number)) {
        return in.fail_at(start,
                          "data needs an element type and a number for each dimension, as in float[2,3]");
    }
    tensor.data_type = form.elem_type;
    tensor.dims.reserve(dims.size());
    for (const TensorShapeProto::Dimension& dim : dims) {
        tensor.dims.push_back(dim.dim_value());
    }
    if (in.accept('{')) {
        read_entries(in, tensor);
    } else if (in.peek() == '[') {
        tensor.data_location = TensorProto::EXTERNAL;
        in.entries(tensor.external_data, depth + 1);
    } else if (in.rest().starts_with("...")) {
        in.fail(
            "the program that printed this text left the tensor's values out; convert the original model");
    }
}

/// Reads `type [name] [=] data`.
inline void read_tensor(Input& in, TensorProto& tensor, std::size_t depth) {
    const Note note = in.note_for<TensorProto>();
    const Scanner::Position start = in.position();
    TypeProto type;
    read_type(in, type, depth);
    if (in.at_name()) {
        tensor.name = in.keep(in.name());
    }
    in.accept('=');
    read_data(in, type, start, tensor, depth);
    in.apply(note, tensor, depth);
}

/// Reads `value [= data]` for a graph at `depth`. With data it is an initializer, and also a value if
/// `values` are the inputs.
inline void read_value_or_initializer(Input& in, GraphProto& graph, std::vector<ValueInfoProto>& values,
                                      std::size_t depth) {
    const Note value_note = in.note_for<ValueInfoProto>();
    const Note tensor_note = in.note_for<TensorProto>();
    const Scanner::Position start = in.position();
    ValueInfoProto value;
    const std::size_t bottom = read_declaration(in, value, depth + 1);
    const bool has_data = in.accept('=');
    const bool is_value = !has_data || &values == &graph.input;
    if (has_data) {
        TensorProto& tensor = in.add(graph.initializer);
        tensor.name = value.name;
        read_data(in, *value.type, start, tensor, depth + 1);
        in.apply(tensor_note, tensor, depth + 1);
    } else if (tensor_note) {
        in.fail_at(start, "a tensor note stands before this value, which has no data");
    }
    if (is_value) {
        in.require_depth(bottom);
        in.apply(value_note, value, depth + 1);
        in.add(values) = std::move(value);
    } else if (value_note) {
        in.fail_at(start, "a value note stands before this initializer, which takes a tensor note");
    }
}

}  // namespace onnxio::detail::onnxtxt
