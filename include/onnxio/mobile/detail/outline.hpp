#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/scope.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/mobile/detail/operator_name.hpp"
#include "onnxio/mobile/provider.hpp"

// A model reduced to what decides its partitions, so that many providers can be tried quickly.
namespace onnxio::detail::partitioning {

/// As in ONNX Runtime's checker, a tensor of unknown rank passes.
inline bool is_fixed(const TypeProto& type) noexcept {
    const std::vector<TensorShapeProto::Dimension>& dims = type.tensor_type().shape->dim;
    return type.has_tensor_type() &&
           std::all_of(dims.begin(), dims.end(), [](const auto& dim) { return dim.dim_value() > 0; });
}

struct NodeFacts {
    std::size_t number = 0;                ///< In the order of `for_each_node`.
    std::size_t op = 0;                    ///< In `Outline::operators`.
    std::vector<std::size_t> producers{};  ///< Earlier positions in its graph.
    bool has_dynamic_input = false;
    bool has_unranked_input = false;
    std::size_t rank = 0;  ///< The highest among its inputs.
    /// The same without the main graph's declarations, which the checker drops to ignore shapes.
    std::size_t rank_without_main = 0;
};

struct Outline {
    std::vector<std::vector<NodeFacts>> graphs{};  ///< Each before its subgraphs.
    std::vector<std::string> operators{};
    std::size_t nodes = 0;
};

class OutlineMaker {
public:
    /// The graph and its subgraphs must be sorted.
    Outline make(const GraphProto& graph) && {
        add_graph(graph, nullptr);
        return std::move(outline_);
    }

private:
    struct Declaration {
        bool is_fixed;
        bool has_rank;
        std::size_t rank;
    };

    using Scope = detail::Scope<Declaration>;

    /// A type outranks an initializer, and `value_info` outranks the inputs and outputs.
    static NameMap<Declaration> declarations_of(const GraphProto& graph) {
        constexpr Declaration constant{true, true, 0};
        NameMap<Declaration> declarations(graph.initializer.size() + graph.value_info.size());
        for (const TensorProto& tensor : graph.initializer) {
            declarations[tensor.name] = constant;
        }
        for (const SparseTensorProto& sparse : graph.sparse_initializer) {
            declarations[sparse.values->name] = constant;
        }
        for (const auto* infos : {&graph.input, &graph.output, &graph.value_info}) {
            for (const ValueInfoProto& info : *infos) {
                const Box<TensorShapeProto>& shape = info.type->tensor_type().shape;
                declarations[info.name] = {is_fixed(*info.type), shape.has_value(), shape->dim.size()};
            }
        }
        return declarations;
    }

    /// A value without a declaration is dynamic.
    static void note_input(NodeFacts& facts, std::string_view name, const Scope& scope) {
        const auto [home, declared] = scope.locate(name);
        if (declared == nullptr) {
            facts.has_dynamic_input = true;
            return;
        }
        facts.has_dynamic_input = facts.has_dynamic_input || !declared->is_fixed;
        facts.has_unranked_input = facts.has_unranked_input || !declared->has_rank;
        facts.rank = (std::max)(facts.rank, declared->rank);
        if (home->outer != nullptr) {
            facts.rank_without_main = (std::max)(facts.rank_without_main, declared->rank);
        }
    }

    NodeFacts describe(const NodeProto& node, const Scope& scope, const GraphIndex& index) {
        const auto [known, is_new] = ids_.try_emplace(operator_name(node.domain, node.op_type), ids_.size());
        if (is_new) {
            outline_.operators.push_back(known->first);
        }
        NodeFacts facts{.number = outline_.nodes++, .op = known->second};
        if (const AttributeProto* perm = is_op(node, "Transpose") ? find_attribute(node, "perm") : nullptr) {
            facts.rank = facts.rank_without_main = perm->ints.size();
        }
        for (const String& input : node.input) {
            // The checker takes an omitted input as dynamic, which no change of the model's sizes could mend.
            if (!input.empty()) {
                note_input(facts, input, scope);
            }
        }
        for_each_read(node, [&](const String& name) {
            if (const std::optional<std::size_t> producer = index.producer(name)) {
                facts.producers.push_back(*producer);
            }
        });
        return facts;
    }

    void add_graph(const GraphProto& graph, Scope* outer) {
        Scope scope{outer, declarations_of(graph)};
        const GraphIndex index(graph);
        const std::size_t place = outline_.graphs.size();
        outline_.graphs.emplace_back().reserve(graph.node.size());
        for (const NodeProto& node : graph.node) {
            outline_.graphs[place].push_back(describe(node, scope, index));
            for_each_subgraph(node, [&](const GraphProto& subgraph) { add_graph(subgraph, &scope); });
        }
    }

    Outline outline_;
    std::map<std::string, std::size_t> ids_;
};

}  // namespace onnxio::detail::partitioning
