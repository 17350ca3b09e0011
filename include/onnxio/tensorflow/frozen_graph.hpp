#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/core/detail/string_lists.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/tensorflow/attribute.hpp"
#include "onnxio/tensorflow/detail/nodes.hpp"
#include "onnxio/tensorflow/detail/operators.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"

namespace onnxio::tf {

/// A tensor of a graph, with as much of its type as the graph states.
struct TensorInfo {
    std::string name{};                                ///< Such as `Input:0`.
    DataType type = DT_INVALID;                        ///< `DT_INVALID` where it is unknown.
    std::optional<std::vector<std::int64_t>> shape{};  ///< Absent for an unknown rank; an unknown size is -1.

    bool operator==(const TensorInfo&) const = default;
};

/// A graph with its inputs and outputs. Only top-level nodes count, and choosing outputs never changes
/// the graph.
class FrozenGraph {
public:
    /// Finds the inputs and deduces the outputs. `log` is warned of whatever keeps the graph from running.
    explicit FrozenGraph(GraphDef graph, const Log& log = {}) : graph_(std::move(graph)) {
        index_nodes(log);
        const std::unordered_set<std::string_view> used = used_nodes(log);
        for (const NodeDef& node : graph_.node) {
            if (detail::contains_any(node.op, {"Placeholder", "FIFOQueue"})) {
                inputs_.push_back(describe(node));
            }
            if (used.contains(node.name) || !detail::looks_like_result(node)) {
                continue;
            }
            if (produces_tensor(node)) {
                outputs_.push_back(describe(node));
            } else {
                log.warning(no_tensor(node));
            }
        }
        warn_of_variables(log);
        if (outputs_.empty()) {
            log.warning("the graph has no node that looks like an output");
        }
        log.info(detail::concat("the graph has ", detail::counted(graph_.node.size(), "node"), ", ",
                                detail::counted(inputs_.size(), "input"), " and ",
                                detail::counted(outputs_.size(), "output")));
    }

    const GraphDef& graph() const& noexcept { return graph_; }
    const std::vector<TensorInfo>& inputs() const& noexcept { return inputs_; }
    const std::vector<TensorInfo>& outputs() const& noexcept { return outputs_; }

    // A temporary gives its parts away, so that a loop over them does not dangle.
    GraphDef graph() && {
        positions_.clear();
        return std::move(graph_);
    }
    std::vector<TensorInfo> inputs() && { return std::move(inputs_); }
    std::vector<TensorInfo> outputs() && { return std::move(outputs_); }

    /// The node that `name`, `name:1` or `^name` refers to, or null.
    const NodeDef* find(std::string_view name) const {
        const auto found = positions_.find(detail::parse_tensor_reference(name).node);
        return found != positions_.end() ? &graph_.node[found->second] : nullptr;
    }

    /// Replaces the outputs with tensors named `node` or `node:1`, or on failure leaves them.
    Result<void> try_set_outputs(const std::vector<std::string>& names) {
        std::vector<TensorInfo> outputs;
        for (const std::string& name : names) {
            const NodeDef* const node = find(name);
            if (node == nullptr || !produces_tensor(*node)) {
                return Error(ErrorKind::invalid_argument, node == nullptr ? no_node(name) : no_tensor(*node));
            }
            outputs.push_back(describe(*node, detail::parse_tensor_reference(name).port));
        }
        outputs_ = std::move(outputs);
        return {};
    }

    void set_outputs(const std::vector<std::string>& names) { try_set_outputs(names).value(); }

    /// The same two with any range of strings.
    template <StringRange Names>
        requires onnxio::detail::NeedCopying<std::string, Names>
    Result<void> try_set_outputs(Names&& names) {
        return try_set_outputs(onnxio::detail::copy_strings<std::string>(names));
    }

    template <StringRange Names>
        requires onnxio::detail::NeedCopying<std::string, Names>
    void set_outputs(Names&& names) {
        try_set_outputs(names).value();
    }

    /// Makes the first tensor of every node an output, constants and placeholders included.
    void mark_all_outputs() {
        outputs_.clear();
        for (const NodeDef& node : graph_.node) {
            if (produces_tensor(node)) {
                outputs_.push_back(describe(node));
            }
        }
    }

private:
    void index_nodes(const Log& log) {
        for (std::size_t i = 0; i < graph_.node.size(); ++i) {
            if (!positions_.emplace(graph_.node[i].name, i).second) {
                log.warning(
                    detail::concat("more than one node is named ", detail::quote(graph_.node[i].name)));
            }
        }
        for (const FunctionDef& function : graph_.library->function) {
            if (function.signature->output_arg.empty()) {
                procedures_.insert(function.signature->name);
            }
        }
    }

    std::unordered_set<std::string_view> used_nodes(const Log& log) const {
        std::unordered_set<std::string_view> used;
        for (const NodeDef& node : graph_.node) {
            for (const String& input : node.input) {
                const std::string_view source = detail::parse_tensor_reference(input).node;
                if (used.insert(source).second && !positions_.contains(source)) {
                    log.warning(detail::concat("node ", detail::quote(node.name), " reads ",
                                               detail::quote(input), ", which the graph lacks"));
                }
            }
        }
        return used;
    }

    void warn_of_variables(const Log& log) const {
        std::vector<std::string_view> names;
        for (const NodeDef& node : graph_.node) {
            if (node.op == "Variable" || node.op == "VariableV2" || node.op == "VarHandleOp") {
                names.push_back(node.name);
            }
        }
        if (!names.empty()) {
            log.warning(detail::concat("the graph is not frozen: it lacks the values of ",
                                       detail::counted(names.size(), "variable"), ", such as ",
                                       detail::quote(names.front())));
        }
    }

    bool produces_tensor(const NodeDef& node) const {
        return !detail::declares_no_output(node.op) && !detail::lists_no_output(node) &&
               !procedures_.contains(node.op);
    }

    TensorInfo describe(const NodeDef& node, std::uint32_t port = 0) const {
        TensorInfo info{.name = detail::concat(node.name, ':', port)};
        const bool is_placeholder = node.op.contains("Placeholder");
        if (port == 0 && (is_placeholder || node.op == "Const")) {
            info.type = attribute(node, "dtype").type();
            info.shape = is_placeholder ? placeholder_shape(node)
                                        : detail::sizes_of(*attribute(node, "value").tensor().tensor_shape);
        }
        const std::vector<TensorShapeProto>& recorded = attribute(node, "_output_shapes").list().shape;
        if (!info.shape && port < recorded.size()) {
            info.shape = detail::sizes_of(recorded[port]);
        }
        return info;
    }

    std::optional<std::vector<std::int64_t>> placeholder_shape(const NodeDef& node) const {
        // Up to version 21 of the format, a plain placeholder of unknown rank had an empty shape.
        const std::int32_t version = graph_.versions->producer;
        const bool empty_is_unknown = version >= 1 && version <= 21 && node.op == "Placeholder";
        const AttrValue& shape = attribute(node, "shape");
        if (!shape.has_shape() || (empty_is_unknown && shape.shape().dim.empty())) {
            return std::nullopt;
        }
        return detail::sizes_of(shape.shape());
    }

    std::string no_node(std::string_view name) const {
        std::vector<std::string_view> names;
        for (const NodeDef& node : graph_.node) {
            names.push_back(node.name);
        }
        const std::string_view wanted = detail::parse_tensor_reference(name).node;
        return detail::concat("the graph has no node ", detail::quote(wanted),
                              detail::suggestion(wanted, names));
    }

    static std::string no_tensor(const NodeDef& node) {
        return detail::concat("node ", detail::quote(node.name), " cannot be an output: its operator ",
                              detail::quote(node.op), " produces no tensor");
    }

    GraphDef graph_;
    // These view the graph's strings, which a copy of the graph shares.
    std::unordered_map<std::string_view, std::size_t> positions_;
    std::unordered_set<std::string_view> procedures_;  ///< The library's functions that return nothing.
    std::vector<TensorInfo> inputs_;
    std::vector<TensorInfo> outputs_;
};

}  // namespace onnxio::tf
