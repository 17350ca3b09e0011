#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/array.hpp"
#include "onnxio/ir/detail/state.hpp"
#include "onnxio/ir/pattern.hpp"

namespace onnxio::detail::editing {

/// Exporters write constants such as the root of 2 with seven digits or so.
inline bool is_scalar(const Value& value, double number) {
    const TensorProto* tensor = value.constant();
    const bool is_single = tensor != nullptr && eval::count_of(tensor->dims) == 1U;
    const std::optional<eval::Array> array = is_single ? eval::to_array(*tensor) : std::nullopt;
    if (!array) {
        return false;
    }
    const bool is_narrow = array->type == TensorProto::FLOAT16 || array->type == TensorProto::BFLOAT16;
    const double precision = !is_narrow ? 1e-6 : array->type == TensorProto::FLOAT16 ? 0x1p-11 : 0x1p-8;
    return std::fabs((*array)[0].real - number) <= precision * std::fabs(number);
}

/// Tries both orders of each commutative node, so its work depends on the pattern alone.
class Matcher {
public:
    explicit Matcher(Node& root) noexcept : root_(root) {}

    /// A value that has yet to be compared with a part of the pattern.
    struct Goal {
        const ir::Pattern* pattern;
        Value* value;
    };

    std::optional<ir::Match> solve(std::vector<Goal> goals, ir::Match found) const {
        while (!goals.empty()) {
            const auto [pattern, value] = goals.back();
            goals.pop_back();
            if (value == nullptr || !bind(*pattern, *value, found) || !fits(*pattern, *value)) {
                return std::nullopt;
            }
            if (pattern->kind != ir::Pattern::Kind::op) {
                continue;
            }
            Node& node = *value->producer();
            if (!contains(found, node)) {
                found.nodes.push_back(&node);
            }
            for (std::size_t i = pattern->inputs.size(); i-- > 0;) {
                goals.push_back({&pattern->inputs[i], node.input(i)});
            }
            if (pattern->inputs.size() == 2 && is_commutative(node)) {
                if (std::optional<ir::Match> in_order = solve(goals, found)) {
                    return in_order;
                }
                std::swap(goals.back().value, goals[goals.size() - 2].value);
            }
        }
        return is_closed(found) ? std::optional(std::move(found)) : std::nullopt;
    }

private:
    static bool is_commutative(const Node& node) { return node.view().is(ops::Trait::commutative); }

    static bool contains(const ir::Match& found, const Node& node) noexcept {
        return std::find(found.nodes.begin(), found.nodes.end(), &node) != found.nodes.end();
    }

    static bool bind(const ir::Pattern& pattern, Value& value, ir::Match& found) {
        if (const Value* bound = found[pattern.name]) {
            return bound == &value;
        }
        if (!pattern.name.empty()) {
            found.values.emplace_back(pattern.name, &value);
        }
        return true;
    }

    bool fits(const ir::Pattern& pattern, const Value& value) const {
        const Node* node = value.producer();
        switch (pattern.kind) {
            case ir::Pattern::Kind::constant:
                return value.constant() != nullptr;
            case ir::Pattern::Kind::scalar:
                return is_scalar(value, pattern.number);
            case ir::Pattern::Kind::op:
                return node != nullptr && node->is(pattern.op_type) && node->output() == &value &&
                       &node->block() == &root_.block() &&
                       (node->inputs().size() == pattern.inputs.size() || !is_commutative(*node));
            default:
                return true;
        }
    }

    bool is_closed(const ir::Match& found) const noexcept {
        const auto is_inside = [&](const Use& use) { return contains(found, *use.node); };
        const auto is_private = [&](const Value* value) {
            return value == nullptr || (!value->is_pinned() &&
                                        std::all_of(value->uses().begin(), value->uses().end(), is_inside));
        };
        return std::all_of(found.nodes.begin(), found.nodes.end(), [&](const Node* node) {
            return node == &root_ || std::all_of(node->outputs().begin(), node->outputs().end(), is_private);
        });
    }

    Node& root_;
};

}  // namespace onnxio::detail::editing

namespace onnxio::ir {

ONNXIO_API Value* Match::operator[](std::string_view name) const noexcept {
    for (const auto& [key, value] : values) {
        if (key == name) {
            return value;
        }
    }
    return nullptr;
}

ONNXIO_API std::optional<Match> match(const Pattern& pattern, Node& root) {
    return detail::editing::Matcher(root).solve({{&pattern, root.output()}}, {});
}

}  // namespace onnxio::ir
