#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/ops/detail/history.hpp"
#include "onnxio/ops/node_view.hpp"

namespace onnxio::ops {

ONNXIO_API GraphView::GraphView(const ModelProto& model, Catalogue catalogue)
    : index_(*model.graph),
      catalogue_(std::move(catalogue)),
      opsets_(detail::imported_versions(model.opset_import)) {
    opsets_[""] = find_opset(model).value_or(0);
}

ONNXIO_API GraphView::GraphView(const FunctionProto& function, Catalogue catalogue)
    : index_(function),
      catalogue_(std::move(catalogue)),
      opsets_(detail::imported_versions(function.opset_import)) {}

ONNXIO_API GraphView::GraphView(const GraphProto& subgraph, const GraphView& outer)
    : index_(subgraph), catalogue_(outer.catalogue_), outer_(&outer) {}

ONNXIO_API std::int64_t GraphView::opset(std::string_view domain) const noexcept {
    if (outer_ != nullptr) {
        return outer_->opset(domain);
    }
    const std::int64_t* version = opsets_.find(detail::canonical_domain(domain));
    return version != nullptr ? *version : 0;
}

ONNXIO_API std::optional<TensorProto> GraphView::constant(std::string_view name) const {
    return outer_ == nullptr || index_.defines(name) ? index_.constant(name) : outer_->constant(name);
}

ONNXIO_API NodeView::NodeView(const NodeProto& node, std::int64_t opset, const Catalogue& catalogue)
    : node_(&node),
      opset_(opset),
      signature_(detail::signatures::nearest(catalogue.versions(node.domain, node.op_type), opset)) {}

ONNXIO_API NodeView::NodeView(const NodeProto& node, const GraphView& graph)
    : NodeView(node, graph.opset(node.domain), graph.catalogue()) {
    graph_ = &graph;
}

ONNXIO_API Argument NodeView::locate(std::string_view name) const noexcept {
    Argument argument{name};
    if (signature_ == nullptr) {
        return argument;
    }
    // The newest name first, and from there back to that of this version.
    const std::vector<Move>& moves = signature_->moves;
    for (const Move& move : moves) {
        argument.name = move.from == argument.name ? move.to : argument.name;
    }
    std::string_view earlier = argument.name;
    for (std::size_t i = moves.size(); i-- > 0;) {
        const Move& move = moves[i];
        if (move.to != earlier) {
            continue;
        }
        earlier = move.from;
        if (move.since > signature_->since) {
            argument.name = move.from;
            argument.is_misplaced |=
                move.input && has_input(*move.input) && signature_->input(*move.input) == nullptr;
        } else {
            argument.is_misplaced |= find_attribute(*node_, move.from) != nullptr;
        }
    }
    // The first version of Split takes its sizes in either form.
    const std::optional<std::size_t> position = signature_->input_position(argument.name);
    if (position && (has_input(*position) || signature_->attribute(argument.name) == nullptr)) {
        argument.input = position;
    }
    return argument;
}

ONNXIO_API bool NodeView::has(std::string_view name) const noexcept {
    const Argument argument = locate(name);
    return argument.is_misplaced ||
           (argument.input ? has_input(*argument.input) : find_attribute(*node_, argument.name) != nullptr);
}

ONNXIO_API bool NodeView::has_input(std::size_t position) const noexcept {
    return position < node_->input.size() && !node_->input[position].empty();
}

ONNXIO_API bool NodeView::has_value(std::string_view name) const noexcept {
    const Argument argument = locate(name);
    return has(name) || (argument.input ? signature_->inputs[*argument.input].fallback.has_value()
                                        : fallback(argument.name) != nullptr);
}

ONNXIO_API const NodeProto& NodeView::holder(std::string_view name) const noexcept {
    const bool takes_default = find_attribute(*node_, name) == nullptr && fallback(name) != nullptr;
    return takes_default ? signature_->defaults : *node_;
}

ONNXIO_API Result<TensorProto> NodeView::constant(const Argument& argument) const {
    const std::size_t position = *argument.input;
    if (!has_input(position)) {
        if (const std::optional<double>& scalar = signature_->inputs[position].fallback) {
            return TensorProto{.data_type = TensorProto::DOUBLE, .double_data = {*scalar}};
        }
        return error(argument, "is missing");
    }
    std::optional<TensorProto> tensor;
    if (graph_ != nullptr) {
        tensor = graph_->constant(node_->input[position]);
    } else if (inputs_.node != nullptr) {
        tensor = inputs_.read(*inputs_.node, position);
    }
    if (!tensor) {
        return error(argument, "is not a constant");
    }
    return *std::move(tensor);
}

ONNXIO_API Error NodeView::error(const Argument& argument, std::string_view cause) const {
    return {ErrorKind::invalid_model,
            detail::concat(argument.input ? "input " : "attribute ", detail::quote(argument.name), " of the ",
                           detail::node_text(*node_), ' ', cause)};
}

}  // namespace onnxio::ops
