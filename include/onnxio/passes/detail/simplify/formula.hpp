#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/pattern.hpp"
#include "onnxio/passes/detail/simplify/layers.hpp"

// Exporters group and order the factors of a formula in every way. Reading each product as a number times
// a list of values makes those ways one.
namespace onnxio::detail::simplifying {

/// The types for which ONNX Runtime has all the operators that formulas become.
inline bool has_fused_kernels(const Value& value) {
    return value.element_type() == TensorProto::FLOAT || value.element_type() == TensorProto::FLOAT16;
}

struct Product {
    double coefficient = 1;
    std::vector<Value*> factors{};

    /// Whether the factors are `value`, that many times.
    bool is_power(Value* value, std::size_t exponent) const {
        return factors == std::vector<Value*>(exponent, value);
    }

    /// The factor that stands beside `value`, if there are just these two.
    Value* beside(const Value* value) const noexcept {
        const bool has_it = factors.size() == 2 && (factors[0] == value || factors[1] == value);
        return !has_it ? nullptr : factors[0] == value ? factors[1] : factors[0];
    }
};

/// Reads a formula from its last node back, and keeps the nodes that it has read.
class Formula {
public:
    Formula(Session& session, Node& root) noexcept : session_(&session), root_(&root) {}

    /// The number in a constant of one element that cannot add an axis to the formula's input.
    std::optional<double> number(const Value* value) {
        const TensorProto* tensor = value != nullptr ? value->constant() : nullptr;
        const bool is_single = tensor != nullptr && eval::count_of(tensor->dims) == 1U;
        const std::optional<Array> array = is_single ? session_->array_of(value) : std::nullopt;
        if (!array) {
            return std::nullopt;
        }
        least_rank_ = (std::max)(least_rank_, array->rank());
        return (*array)[0].real;
    }

    /// Exporters write constants with five to seven digits, and a product of two is rounded twice.
    bool equals(std::optional<double> number, double wanted) const {
        const double precision = root_->output()->element_type() == TensorProto::FLOAT16 ? 0x1p-10 : 1e-5;
        return number && std::fabs(*number - wanted) <= precision * std::fabs(wanted);
    }

    /// The node that makes `value` for the formula alone, if it is this operator.
    Node* take(const Value* value, std::string_view op_type) {
        Node* node = value != nullptr ? value->producer() : nullptr;
        if (node == nullptr || !node->is(op_type) || !is_plain(*node) || !is_simple(*node, 3) ||
            &node->block() != &root_->block() || (node != root_ && !value->has_one_reader())) {
            return nullptr;
        }
        return nodes_.emplace_back(node);
    }

    /// The input of such a node, or null.
    Value* argument(const Value* value, std::string_view op_type) {
        const Node* node = take(value, op_type);
        return node != nullptr ? node->input(0) : nullptr;
    }

    /// What a commutative operator combines with a number, which it puts in `operand`.
    Value* combined(const Value* value, std::string_view op_type, double& operand) {
        Formula trial = *this;
        const Node* node = trial.take(value, op_type);
        for (std::size_t side = 0; node != nullptr && node->inputs().size() == 2 && side < 2; ++side) {
            if (const std::optional<double> found = trial.number(node->input(side))) {
                *this = trial;
                operand = *found;
                return node->input(1 - side);
            }
        }
        return nullptr;
    }

    /// The `u` of `1 + u`, or null.
    Value* one_plus(const Value* value) {
        double addend = 0;
        Value* other = combined(value, "Add", addend);
        return addend == 1 ? other : nullptr;
    }

    /// Null is a product without factors.
    Product product(Value* value) {
        constexpr std::size_t most_steps = 16;
        Product result;
        std::vector<Value*> pending{value};
        for (std::size_t step = 0; !pending.empty(); ++step) {
            Value* next = pending.back();
            pending.pop_back();
            if (next == nullptr || step == most_steps) {
                return {};
            }
            if (!split(*next, result.coefficient, pending)) {
                result.factors.push_back(next);
            }
        }
        return result;
    }

    /// Finds a pattern at `value`, whose nodes join the formula.
    std::optional<ir::Match> match(const ir::Pattern& pattern, const Value* value) {
        Node* node = take(value, pattern.op_type);
        std::optional<ir::Match> found = node != nullptr ? ir::match(pattern, *node) : std::nullopt;
        for (Node* inner : found ? found->nodes : std::vector<Node*>()) {
            nodes_.push_back(inner);
            for (const Value* input : inner->inputs()) {
                static_cast<void>(number(input));
            }
        }
        return found;
    }

    /// A patch that removes the formula's nodes, if one operator can compute it from `input`.
    Rewritten start_patch(const Value* input, Node& anchor) const {
        if (input == nullptr || !has_fused_kernels(*input) || root_->opset() < 7 ||
            std::cmp_less(input->shape().size(), least_rank_)) {
            return std::nullopt;
        }
        Patch patch(anchor);
        for (Node* node : nodes_) {
            patch.remove(*node);
        }
        return patch;
    }

    /// Puts one operator in the formula's place.
    Rewritten become(String op_type, Value* input, std::vector<AttributeProto> attributes = {}) const {
        Rewritten patch = start_patch(input, *root_);
        if (patch) {
            put_in_place(*patch, std::move(op_type), {input}, std::move(attributes));
        }
        return patch;
    }

private:
    /// Takes a number, or one step of multiplying; false for a value that is neither.
    bool split(const Value& value, double& coefficient, std::vector<Value*>& parts) {
        const Node* node = value.producer();
        const bool has_operand = node != nullptr && (node->is("Div") || node->is("Pow"));
        const double operand = has_operand ? number(node->input(1)).value_or(0) : 0;
        if (const std::optional<double> constant = number(&value)) {
            coefficient *= *constant;
        } else if (take(&value, "Mul") != nullptr) {
            parts.insert(parts.end(), {node->input(0), node->input(1)});
        } else if (take(&value, "Neg") != nullptr) {
            coefficient = -coefficient;
            parts.push_back(node->input(0));
        } else if (operand != 0 && take(&value, "Div") != nullptr) {
            coefficient /= operand;
            parts.push_back(node->input(0));
        } else if ((operand == 2 || operand == 3) && take(&value, "Pow") != nullptr) {
            parts.insert(parts.end(), static_cast<std::size_t>(operand), node->input(0));
        } else {
            return false;
        }
        return true;
    }

    Session* session_;
    Node* root_;
    std::vector<Node*> nodes_;
    std::size_t least_rank_ = 0;
};

}  // namespace onnxio::detail::simplifying
