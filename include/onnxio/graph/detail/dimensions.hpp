#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/graph/dimensions.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio {

namespace detail {

/// Calls `visit` on every symbolic dimension of the graph and its subgraphs.
template <class Visit>
void for_each_symbol(ModelProto& model, Visit visit) {
    if (!model.graph.has_value()) {
        return;
    }
    walk<TensorShapeProto::Dimension>(model.graph.edit(), [&](auto& dim, const FieldPath& /*path*/) {
        if (dim.has_dim_param()) {
            visit(dim);
        }
    });
}

inline Error unknown_name_error(std::string_view kind, std::string_view name,
                                std::vector<std::string_view> names) {
    constexpr std::size_t most = 8;
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::string hint = names.empty() ? "; it has none" : suggestion(name, names);
    if (hint.empty()) {
        for (std::size_t i = 0; i < names.size() && i <= most; ++i) {
            hint += concat(i == 0 ? "; it has " : ", ", i < most ? quote(names[i]) : "...");
        }
    }
    return {ErrorKind::invalid_argument, concat("the model has no ", kind, ' ', quote(name), hint)};
}

}  // namespace detail

ONNXIO_API Result<void> try_fix_dimension(ModelProto& model, std::string_view name, std::int64_t size) {
    if (size < 0) {
        return Error(ErrorKind::invalid_argument,
                     detail::concat("dimension ", detail::quote(name), " cannot have the size ", size));
    }
    const std::string symbol(name);  // `name` may view a dimension that is about to be replaced
    std::vector<std::string_view> others;
    bool found = false;
    detail::for_each_symbol(model, [&](TensorShapeProto::Dimension& dim) {
        if (dim.dim_param() == symbol) {
            dim.value = size;
            found = true;
        } else {
            others.push_back(dim.dim_param());
        }
    });
    return found ? Result<void>() : detail::unknown_name_error("symbolic dimension", symbol, others);
}

ONNXIO_API Result<void> try_fix_input_shape(ModelProto& model, std::string_view name,
                                            const std::vector<std::int64_t>& dims) {
    std::vector<std::string_view> names;
    for (const ValueInfoProto& input : model.graph->input) {
        names.push_back(input.name);
    }
    const auto index = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
    if (index == names.size()) {
        return detail::unknown_name_error("input", name, names);
    }
    const auto refuse = [&](std::string_view cause) {
        return Error(ErrorKind::invalid_argument,
                     detail::concat("input ", detail::quote(name), " cannot have the shape [",
                                    detail::join(dims, ","), "]: ", cause));
    };
    Box<TypeProto>& type = model.graph.edit().input[index].type;
    if (!type->has_tensor_type()) {
        return refuse("it is not a tensor");
    }
    TensorShapeProto shape = *type->tensor_type().shape;
    if (type->tensor_type().shape.has_value() && shape.dim.size() != dims.size()) {
        return refuse(detail::concat("its rank is ", shape.dim.size()));
    }
    shape.dim.resize(dims.size());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        const TensorShapeProto::Dimension& dim = shape.dim[axis];
        if (dims[axis] < 0) {
            return refuse("a size is negative");
        }
        if (dim.dim_value() > 0 && dim.dim_value() != dims[axis]) {
            return refuse(detail::concat("axis ", axis, " is fixed at ", dim.dim_value()));
        }
        for (std::size_t earlier = 0; earlier < axis && detail::is_symbol(dim); ++earlier) {
            if (shape.dim[earlier].dim_param() == dim.dim_param() && dims[earlier] != dims[axis]) {
                return refuse(detail::concat("two axes share the name ", detail::quote(dim.dim_param())));
            }
        }
    }
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (detail::is_symbol(shape.dim[axis])) {
            // Fails only for a name that an earlier axis has just fixed.
            static_cast<void>(try_fix_dimension(model, shape.dim[axis].dim_param(), dims[axis]));
        }
        shape.dim[axis].value = dims[axis];
    }
    type.edit().edit_tensor_type().shape = shape;
    return {};
}

ONNXIO_API Result<void> try_fix_input_value(ModelProto& model, TensorProto value) {
    const auto is_named = [&](const auto& entry) { return entry.name == value.name; };
    const auto input = std::find_if(model.graph->input.begin(), model.graph->input.end(), is_named);
    if (input != model.graph->input.end() && input->type->tensor_type().elem_type != value.data_type) {
        return Error(ErrorKind::invalid_argument,
                     detail::concat("input ", detail::quote(value.name), " is not a tensor of ",
                                    type_name(value.data_type)));
    }
    if (Result<void> fixed = try_fix_input_shape(model, value.name, value.dims); !fixed) {
        return fixed;
    }
    GraphProto& graph = model.graph.edit();
    // Below IR version 4, an initializer stays among the inputs, and is constant all the same.
    if (model.ir_version >= 4) {
        std::erase_if(graph.input, is_named);
    }
    std::erase_if(graph.initializer, is_named);
    std::erase_if(graph.sparse_initializer,
                  [&](const SparseTensorProto& sparse) { return is_named(*sparse.values); });
    graph.initializer.push_back(std::move(value));
    return {};
}

}  // namespace onnxio
