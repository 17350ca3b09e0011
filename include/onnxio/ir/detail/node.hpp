#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/types.hpp"
#include "onnxio/shapes/detail/arrays.hpp"

namespace onnxio::detail::editing {

/// A sparse `Constant` does not count: it gives a dense tensor, which may be far larger.
inline bool holds_dense_constant(const Node* node) noexcept {
    return node != nullptr && node->is("Constant") && !node->is_removed() && node->inputs().empty() &&
           node->outputs().size() == 1 && node->proto().attribute.size() == 1 &&
           attribute_type(node->proto().attribute[0]) != AttributeProto::SPARSE_TENSOR;
}

inline std::vector<Value*> remaining(std::vector<Value*> values) {
    std::erase_if(values, [](const Value* value) { return value->is_removed(); });
    return values;
}

}  // namespace onnxio::detail::editing

namespace onnxio::ir {

ONNXIO_API const TensorProto* Value::constant() const {
    if (producer() == nullptr) {
        return parts_.is_constant ? parts_.tensor : nullptr;
    }
    if (parts_.tensor == nullptr && detail::editing::holds_dense_constant(producer())) {
        if (std::optional<TensorProto> tensor = constant_value(producer()->proto())) {
            parts_.tensor = &detail::editing::state_of(block()).new_tensors.emplace_back(std::move(*tensor));
        }
    }
    return parts_.tensor;
}

ONNXIO_API std::optional<TensorProto> Value::known() const {
    if (const TensorProto* tensor = constant()) {
        return *tensor;
    }
    const std::optional<detail::eval::Array> array = detail::inference::array_of(info());
    return array ? std::optional(detail::eval::to_tensor(*array)) : std::nullopt;
}

ONNXIO_API const shapes::Value& Value::info() const {
    return detail::editing::info_on_demand(*parts_.label->value);
}

ONNXIO_API const TypeProto* Value::declared_type() const noexcept {
    const detail::editing::Label& label = *parts_.label;
    if (label.new_type.has_value()) {
        return &*label.new_type;
    }
    const bool is_typed = label.declaration != nullptr && label.declaration->type.has_value();
    return is_typed ? &*label.declaration->type : nullptr;
}

ONNXIO_API ops::NodeView Node::view() const {
    const auto known = [](const Node& node, std::size_t index) {
        return node.input(index) != nullptr ? node.input(index)->known() : std::nullopt;
    };
    return {proto(), opset(), detail::editing::state_of(block()).options.catalogue, {this, known}};
}

ONNXIO_API Block* Node::subgraph(std::string_view attribute) const noexcept {
    const AttributeProto* holder = find_attribute(proto(), attribute);
    for (Block* inner : blocks()) {
        if (holder != nullptr && detail::editing::parts(*inner).graph == &*holder->g) {
            return inner;
        }
    }
    return nullptr;
}

ONNXIO_API std::string_view Node::failure() const {
    // The graph made this node, and not as a constant.
    detail::editing::infer_on_demand(const_cast<Node&>(*this));
    return parts_.failure;
}

ONNXIO_API std::vector<Node*> Block::nodes() const {
    using detail::editing::parts;
    std::vector<Node*> list;
    for (Node* node = parts(exit()).next; !node->is_exit(); node = parts(*node).next) {
        list.push_back(node);
    }
    return list;
}

ONNXIO_API std::vector<Value*> Block::inputs() const {
    std::vector<Value*> list = detail::editing::remaining(parts_.inputs);
    std::erase_if(list, [](const Value* value) { return !value->is_input(); });
    return list;
}

ONNXIO_API std::vector<Value*> Block::initializers() const {
    return detail::editing::remaining(parts_.initializers);
}

ONNXIO_API Value* Block::find(std::string_view name) const noexcept {
    for (const Block* scope = this; scope != nullptr; scope = scope->parent()) {
        for (const auto* table : {&scope->parts_.renamed, &scope->parts_.stored}) {
            const detail::editing::Label* const* label = table->find(name);
            if (label != nullptr && *label != nullptr && (*label)->name == name &&
                !(*label)->value->is_removed()) {
                return (*label)->value;
            }
        }
    }
    return nullptr;
}

}  // namespace onnxio::ir
