#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/graph/visit.hpp"
#include "onnxio/schema/model.hpp"

// Functions and loop bodies are inferred more than once, so a small file could ask for endless work.
// Costs are in rough units of one name looked up, and leave out nested graphs.
namespace onnxio::detail::inference {

inline std::uint64_t cost(const String& name) {
    return 1 + name.size() / 64;
}

inline std::uint64_t cost(const TensorProto& tensor) {
    return cost(tensor.name) + 4;
}

inline std::uint64_t cost(const SparseTensorProto& tensor) {
    return cost(*tensor.values);
}

inline std::uint64_t cost(const ValueInfoProto& info) {
    return cost(info.name) + 2;
}

inline std::uint64_t cost(const AttributeProto& attribute) {
    return cost(attribute.name) + cost(attribute.ref_attr_name) +
           (attribute.ints.size() + attribute.floats.size() + attribute.s.size() + attribute.graphs.size()) /
               8;
}

inline std::uint64_t cost(const NodeProto& node);
inline std::uint64_t cost(const FunctionProto& function);

template <class T>
std::uint64_t cost(const std::vector<T>& list) {
    std::uint64_t sum = 0;
    for (const T& entry : list) {
        sum += cost(entry);
    }
    return sum;
}

inline std::uint64_t cost(const NodeProto& node) {
    return cost(node.op_type) + (node.domain.size() + node.overload.size()) / 64 + cost(node.input) +
           cost(node.output) + cost(node.attribute);
}

inline std::uint64_t cost(const GraphProto& graph) {
    return 1 + cost(graph.node) + cost(graph.initializer) + cost(graph.sparse_initializer) +
           cost(graph.input) + cost(graph.output) + cost(graph.value_info);
}

inline std::uint64_t cost(const FunctionProto& function) {
    return 1 + cost(function.node) + cost(function.input) + cost(function.output) +
           cost(function.value_info) + cost(function.attribute_proto) + function.opset_import.size();
}

/// The work left for subgraphs and functions: a fixed amount, and a multiple of the model's own cost.
class Allowance {
public:
    explicit Allowance(const ModelProto& model) noexcept : model_(model) {}

    bool is_spent() const noexcept { return proportional_ && spent_ > fixed + *proportional_; }

    void charge(std::uint64_t amount) {
        spent_ += amount;
        if (spent_ > fixed && !proportional_) {
            std::uint64_t total = cost(model_.functions);
            for_each_graph(model_, [&](const GraphProto& graph) { total += cost(graph); });
            proportional_ = total * repeats;
        }
    }

private:
    static constexpr std::uint64_t fixed = 250'000;
    static constexpr std::uint64_t repeats = 32;

    const ModelProto& model_;
    std::uint64_t spent_ = 0;
    std::optional<std::uint64_t> proportional_;  ///< Counted only for the few models that need it.
};

}  // namespace onnxio::detail::inference
