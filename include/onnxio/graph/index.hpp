#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/visit.hpp"

namespace onnxio {

/// Who makes and who reads each value of one graph or function, in constant time. Nodes go by their
/// position. It points into the graph, so make a new one after adding, removing or renaming anything.
class GraphIndex {
public:
    explicit GraphIndex(const GraphProto& graph)
        : nodes_(&graph.node), values_(graph.node.size() + graph.initializer.size() + graph.input.size()) {
        for (const TensorProto& tensor : graph.initializer) {
            values_[tensor.name].initializer = &tensor;
        }
        for (const SparseTensorProto& sparse : graph.sparse_initializer) {
            values_[sparse.values->name].sparse = &sparse;
        }
        link_nodes();
        declare(graph.value_info);
        declare(graph.output);
        declare(graph.input);
        for (const ValueInfoProto& input : graph.input) {
            values_[input.name].is_input = true;
        }
        for (const ValueInfoProto& output : graph.output) {
            values_[output.name].is_output = true;
        }
    }

    explicit GraphIndex(const FunctionProto& function)
        : nodes_(&function.node), values_(function.node.size()) {
        link_nodes();
        declare(function.value_info);
        for (const String& input : function.input) {
            values_[input].is_input = true;
        }
        for (const String& output : function.output) {
            values_[output].is_output = true;
        }
    }

    explicit GraphIndex(const GraphProto&&) = delete;
    explicit GraphIndex(const FunctionProto&&) = delete;

    /// The node that has this output.
    std::optional<std::size_t> producer(std::string_view name) const noexcept {
        const std::size_t node = find(name).producer;
        return node != no_node ? std::optional(node) : std::nullopt;
    }

    /// The nodes that read the value, as an input or anywhere inside a subgraph; each once, in order.
    std::span<const std::size_t> consumers(std::string_view name) const noexcept {
        const Value& value = find(name);
        return {consumers_.data() + value.first_consumer, value.consumer_count};
    }

    bool is_input(std::string_view name) const noexcept { return find(name).is_input; }
    bool is_output(std::string_view name) const noexcept { return find(name).is_output; }

    /// Whether it is an input, an initializer or a node's output here, and so not an outer value.
    bool defines(std::string_view name) const noexcept {
        const Value& value = find(name);
        return value.producer != no_node || value.is_input || value.initializer != nullptr ||
               value.sparse != nullptr;
    }

    /// The dense initializer of this name, or null.
    const TensorProto* initializer(std::string_view name) const noexcept { return find(name).initializer; }

    /// The declaration among the inputs, outputs and `value_info`, or null.
    const ValueInfoProto* value_info(std::string_view name) const noexcept { return find(name).info; }

    /// What `find_constant` gives.
    ONNXIO_API std::optional<TensorProto> constant(std::string_view name, const Limits& limits = {}) const;

private:
    static constexpr std::size_t no_node = detail::max_of<std::size_t>;

    struct Value {
        std::size_t producer = no_node;
        std::size_t last_consumer = no_node;
        std::size_t first_consumer = 0;  ///< In `consumers_`.
        std::size_t consumer_count = 0;
        const TensorProto* initializer = nullptr;
        const SparseTensorProto* sparse = nullptr;
        const ValueInfoProto* info = nullptr;
        bool is_input = false;
        bool is_output = false;
    };

    const Value& find(std::string_view name) const noexcept {
        const Value* value = name.empty() ? nullptr : values_.find(name);
        return value != nullptr ? *value : detail::empty_value<Value>();
    }

    void declare(const std::vector<ValueInfoProto>& infos) {
        for (const ValueInfoProto& info : infos) {
            Value& value = values_[info.name];
            if (value.info == nullptr || info.type.has_value()) {
                value.info = &info;
            }
        }
    }

    /// Counts each value's readers, then lays all their lists out in one vector.
    void link_nodes() {
        std::vector<std::pair<std::size_t, std::size_t>> reads;  // value, node
        for (std::size_t node = 0; node < nodes_->size(); ++node) {
            detail::for_each_read((*nodes_)[node], [&](const String& name) {
                Value& value = values_[name];
                if (std::exchange(value.last_consumer, node) != node) {
                    ++value.consumer_count;
                    reads.emplace_back(static_cast<std::size_t>(&value - values_.values().data()), node);
                }
            });
            for (const String& output : (*nodes_)[node].output) {
                values_[output].producer = node;
            }
        }
        std::size_t total = 0;
        for (Value& value : values_.values()) {
            value.first_consumer = total;
            total += std::exchange(value.consumer_count, 0);
        }
        consumers_.resize(total);
        for (const auto& [id, node] : reads) {
            Value& value = values_.values()[id];
            consumers_[value.first_consumer + value.consumer_count++] = node;
        }
    }

    const std::vector<NodeProto>* nodes_;
    detail::NameMap<Value> values_;
    std::vector<std::size_t> consumers_;
};

}  // namespace onnxio
