#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ops/detail/history.hpp"
#include "onnxio/passes/convert_opset.hpp"
#include "onnxio/passes/detail/check/values.hpp"
#include "onnxio/passes/detail/opsets/signature_rule.hpp"
#include "onnxio/passes/detail/opsets/tables.hpp"

namespace onnxio::detail::opsets {

/// What converting the nodes of a model has come to.
struct Outcome {
    struct Assumption {
        std::string first_node{};
        std::size_t count = 0;
    };

    std::vector<OpsetObstacle> obstacles{};
    /// An opset that the obstacles keep the model from passing. It may not reach that either.
    std::optional<std::int64_t> limit{};
    std::map<std::string_view, Assumption> assumptions{};
    std::size_t misfits = 0;  ///< Nodes whose types the new opset does not allow.
    bool guesses_in_functions =
        false;  ///< Whether a function is right depends on the types that it is given.
};

/// Takes each standard node of a graph to the target, one version of its operator at a time.
class Converter {
public:
    Converter(ir::Graph& graph, const ops::Catalogue& catalogue, std::int64_t target)
        : graph_(graph), catalogue_(catalogue), target_(target) {}

    Outcome run() && {
        for (ir::Node* node : graph_.nodes()) {
            if (node->is_standard() && !node->is_removed() && node->opset() != target_) {
                const String output = node->output() != nullptr ? node->output()->name() : String();
                original_ = {node,
                             {.op_type = node->op_type(), .name = node->proto().name, .output = output}};
                convert(*node);
            }
        }
        const ir::Node* reported = nullptr;
        for (Stuck& stuck : stuck_) {
            // A node that only computed another's argument may have gone since.
            if (!stuck.node->is_removed() &&
                std::exchange(reported, stuck.original.node) != stuck.original.node) {
                outcome_.obstacles.push_back(std::move(stuck.original.description));
                const std::int64_t limit = outcome_.limit.value_or(target_);
                outcome_.limit =
                    stuck.limit > target_ ? (std::max)(limit, stuck.limit) : (std::min)(limit, stuck.limit);
            }
        }
        return std::move(outcome_);
    }

private:
    /// The node of the model that is being converted, and for which new nodes stand.
    struct Original {
        const ir::Node* node = nullptr;
        OpsetObstacle description{};
    };

    struct Stuck {
        const ir::Node* node;
        Original original;
        std::int64_t limit;
    };

    /// Whether a model of the target opset may have this version.
    bool is_available(const ops::Signature& signature, signatures::History versions) const {
        const bool has_standard_form = !versions.back().is(ops::Trait::unofficial);
        return signature.since <= target_ && !signature.is(ops::Trait::deprecated) &&
               !(signature.is(ops::Trait::unofficial) && has_standard_form);
    }

    /// The version after or before `from`, which is another operator's where one took over. Null at the end.
    const ops::Signature* neighbour(const ops::Signature& from, signatures::History versions) const {
        if (from.since > target_) {
            return &from != &versions.front()
                       ? &from - 1
                       : catalogue_.find("", predecessor_of(from.name), from.since - 1);
        }
        if (&from == &versions.back() || (&from + 1)->since > target_) {
            return nullptr;
        }
        const ops::Signature& next = *(&from + 1);
        return next.successor.empty() ? &next : catalogue_.find("", next.successor, next.since);
    }

    void convert(ir::Node& node) {
        const std::vector<ops::ValueType> results = value_types_of(node.outputs());
        const ops::Signature* first = node.view().signature();
        if (first == nullptr) {
            return expand(node, ops::Signature(), "the standard has no such operator");
        }
        while (!node.is_removed()) {
            const signatures::History versions = catalogue_.versions("", node.op_type());
            const ops::Signature* from = signatures::nearest(versions, node.opset());
            from -= from->successor.empty() ? 0 : 1;  // Runtimes read a deprecated version as the one before.
            const ops::Signature* to = neighbour(*from, versions);
            const bool is_missing = !is_available(*signatures::nearest(versions, target_), versions);
            if (is_missing && (to == nullptr || find_expansion(node.op_type()) != nullptr)) {
                return expand(node, *from, concat("the operator needs opset ", first_standard(versions)));
            }
            if (to == nullptr) {
                return fit_types(node, *first, *from, results);
            }
            if (!take_step(node, *from, *to)) {
                return;
            }
        }
    }

    std::int64_t first_standard(signatures::History versions) const {
        const auto is_standard = [](const ops::Signature& version) {
            return !version.is(ops::Trait::unofficial) && !version.is(ops::Trait::deprecated);
        };
        const auto found = std::find_if(versions.begin(), versions.end(), is_standard);
        return found != versions.end() ? found->since : versions.front().since;
    }

    /// Says whether the node is still on its way.
    bool take_step(ir::Node& node, const ops::Signature& from, const ops::Signature& to) {
        Step step(graph_, node, from, to, target_);
        if (const auto adapt = find_adapter(step); adapt != nullptr && !step.is_refused()) {
            adapt(step);
        }
        if (!step.is_refused() && !step.is_replaced) {
            follow_signatures(step);
        }
        conclude(step);
        if (step.is_refused()) {
            expand(node, from, step.refusal, step.is_up() ? to.since - 1 : from.since);
        }
        return !step.is_refused() && !step.is_replaced;
    }

    /// The last resort: the node's result as a constant, or else other operators in its place.
    void expand(ir::Node& node, const ops::Signature& from, const std::string& reason,
                std::optional<std::int64_t> limit = {}) {
        Step step(graph_, node, from, from, target_);
        const auto expansion = find_expansion(node.op_type());
        const bool may_fold = node.outputs().size() == 1 && node.output() != nullptr && !node.is("Constant");
        if (std::optional<TensorProto> known = may_fold ? node.output()->known() : std::nullopt;
            known && precision_of(known->data_type) != 0 && element_type_since(known->data_type) == 1) {
            Body(step, "").let("Value", step.constant(*std::move(known), "value")).replace("Value");
        } else if (expansion != nullptr && step.require(step.input(0) != nullptr, "it lacks its input")) {
            expansion(step);
        }
        step.require(step.is_replaced, reason);
        conclude(step);
        if (step.is_refused()) {
            const bool has_two = step.refusal != reason;
            give_up(node, has_two ? concat(reason, ", and ", step.refusal) : reason,
                    expansion != nullptr ? std::nullopt : limit);
        }
    }

    void fit_types(ir::Node& node, const ops::Signature& first, const ops::Signature& last,
                   const std::vector<ops::ValueType>& results) {
        if (&first == &last && &node == original_.node) {
            return;
        }
        const TypeFit types(node, last, results);
        if (types.is_guessed(first)) {
            outcome_.guesses_in_functions =
                outcome_.guesses_in_functions || node.block().function() != nullptr;
            if (node.block().function() == nullptr) {
                assume("inputs whose types are not known have types that the new opset allows");
            }
        }
        if (!types.fits()) {
            ++outcome_.misfits;
            Step step(graph_, node, last, last, target_);
            types.cast_around(step);
            conclude(step);
            if (step.is_refused()) {
                expand(node, last, step.refusal);
            }
        }
    }

    void conclude(Step& step) {
        step.commit();
        if (!step.is_refused() && !step.assumption.empty()) {
            assume(step.assumption);
        }
        for (ir::Node* node : step.added) {
            if (!node->is_removed()) {
                convert(*node);
            }
        }
    }

    void assume(std::string_view what) {
        Outcome::Assumption& assumption = outcome_.assumptions[what];
        if (assumption.count++ == 0) {
            const OpsetObstacle& node = original_.description;
            assumption.first_node =
                node_text({.output = {node.output}, .name = node.name, .op_type = node.op_type});
        }
    }

    void give_up(const ir::Node& node, const std::string& reason, std::optional<std::int64_t> limit) {
        const bool is_original = &node == original_.node;
        Stuck& stuck =
            stuck_.emplace_back(Stuck{&node, original_, is_original ? limit.value_or(target_) : target_});
        stuck.original.description.reason =
            node.op_type() == original_.description.op_type
                ? reason
                : concat("it would take a ", node.op_type(), " node, but ", reason);
    }

    ir::Graph& graph_;
    const ops::Catalogue& catalogue_;
    std::int64_t target_;
    Original original_;
    std::vector<Stuck> stuck_;
    Outcome outcome_;
};

}  // namespace onnxio::detail::opsets
