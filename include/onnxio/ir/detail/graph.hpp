#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/cut.hpp"
#include "onnxio/ir/detail/patch.hpp"
#include "onnxio/ir/detail/writer.hpp"

namespace onnxio::ir {

ONNXIO_API Graph::Graph(ModelProto model, const GraphOptions& options)
    : parts_(std::make_unique<detail::editing::State>()) {
    parts_->model = std::move(model);
    parts_->options = options;
    parts_->listed_initializers = detail::editing::lists_initializers(parts_->model);
    parts_->inference.emplace(parts_->model, options.catalogue);
    detail::editing::read_model(*parts_);
}

ONNXIO_API Graph::Graph(Graph&&) noexcept = default;
ONNXIO_API Graph& Graph::operator=(Graph&&) noexcept = default;
ONNXIO_API Graph::~Graph() = default;

ONNXIO_API ModelProto Graph::finish() {
    const std::unique_ptr<detail::editing::State> state = std::move(parts_);
    detail::editing::write_model(*state);
    return std::move(state->model);
}

ONNXIO_API const std::optional<Error>& Graph::flaw() const noexcept {
    return parts_->flaw;
}

ONNXIO_API ModelProto& Graph::model() noexcept {
    return parts_->model;
}

ONNXIO_API Block& Graph::main_block() const noexcept {
    return *parts_->tops.front();
}

ONNXIO_API std::vector<Block*> Graph::blocks() const {
    std::vector<Block*> all;
    for (Block* top : parts_->tops) {
        detail::editing::collect_blocks(*top, all);
    }
    return all;
}

ONNXIO_API std::vector<Node*> Graph::nodes() const {
    std::vector<Node*> all;
    for (const Block* top : parts_->tops) {
        detail::editing::collect_nodes(*top, all);
    }
    return all;
}

ONNXIO_API bool Graph::commit(Patch patch) {
    const detail::editing::Commit pending(detail::editing::parts(patch));
    const bool is_possible = pending.is_possible();
    if (is_possible) {
        pending.apply();
    }
    return is_possible;
}

ONNXIO_API Node& Graph::insert(Node& before, NodeProto proto, std::vector<Value*> inputs) {
    Node& node = Patch(before).add_node(std::move(proto), std::move(inputs));
    Node* successor = &before;
    while (successor->is_removed() && !successor->is_exit()) {
        successor = detail::editing::parts(*successor).next;
    }
    detail::editing::place(node, *successor);
    return node;
}

ONNXIO_API Value& Graph::add_constant(Block& block, TensorProto tensor) {
    Value& value = detail::editing::make_constant(block, std::move(tensor), "constant");
    detail::editing::place_initializer(value, value.block());
    return value;
}

ONNXIO_API void Graph::import_domain(Block& block, std::string_view domain, std::int64_t version) {
    using detail::editing::parts;
    FunctionProto* function = parts(*parts(block).root).function;
    if (!find_opset(model(), domain)) {
        model().opset_import.push_back({.domain = domain, .version = version});
    }
    if (function != nullptr && !find_opset(*function, domain)) {
        function->opset_import.push_back({.domain = domain, .version = *find_opset(model(), domain)});
    }
}

ONNXIO_API bool Graph::remove(Node& node) {
    return detail::editing::erase_if_unused(node);
}

ONNXIO_API bool Graph::remove(Value& value) {
    const bool is_needless = value.producer() == nullptr && !value.is_used() && !value.is_removed();
    if (is_needless) {
        detail::editing::discard(value);
    }
    return is_needless;
}

ONNXIO_API bool Graph::bypass(Node& node) {
    if (node.input(0) == nullptr || node.output() == nullptr || detail::editing::has_used_output(node, 1)) {
        return false;
    }
    return commit(Patch(node).replace(*node.output(), *node.input(0)));
}

ONNXIO_API void Graph::remove_unused() {
    std::vector<Node*> pending = nodes();
    std::vector<Node*>* outer = std::exchange(parts_->touched, &pending);
    while (!pending.empty()) {
        Node& node = *pending.back();
        pending.pop_back();
        // A node without outputs can only be there for some effect.
        if (!node.outputs().empty()) {
            remove(node);
        }
    }
    parts_->touched = outer;
    for (const Block* block : blocks()) {
        for (Value* value : block->initializers()) {
            if (!value->is_input()) {
                remove(*value);
            }
        }
    }
}

ONNXIO_API bool Graph::replace_uses(Value& from, Value& to) {
    if (from.is_removed() || to.is_removed() || !detail::editing::encloses(to.block(), from.block())) {
        return false;
    }
    detail::editing::replace_uses(from, to, [&](const Node& node) { return &node == to.producer(); });
    return true;
}

ONNXIO_API void Graph::set_inputs(Node& node, std::vector<Value*> inputs) {
    detail::editing::set_inputs(node, std::move(inputs));
}

ONNXIO_API bool Graph::trim_outputs(Node& node, std::size_t count) {
    if (detail::editing::has_used_output(node, count)) {
        return false;
    }
    for (std::vector<Value*>& outputs = detail::editing::parts(node).outputs; outputs.size() > count;) {
        if (outputs.back() != nullptr) {
            detail::editing::discard(*outputs.back());
        }
        outputs.pop_back();
        edit(node).output.pop_back();
    }
    return true;
}

ONNXIO_API NodeProto& Graph::edit(Node& node, std::optional<std::int64_t> opset) {
    using detail::editing::parts;
    detail::editing::forget_types(node);
    detail::editing::touch(node);
    for (Value* output : node.outputs()) {
        if (output != nullptr) {
            parts(*output).tensor = nullptr;
        }
    }
    parts(node).opset = opset.value_or(node.opset());
    return *parts(node).proto;
}

ONNXIO_API void Graph::set_initializer(Value& value, TensorProto tensor) {
    if (value.initializer() != nullptr) {
        *detail::editing::parts(value).tensor = std::move(tensor);
        detail::editing::forget_types({&value});
    }
}

ONNXIO_API Result<void> Graph::try_rename(Value& value, const String& name) {
    using detail::editing::parts;
    const Value* holder = value.block().find(name);
    if (name.empty() || (holder != nullptr && holder != &value)) {
        return Error(
            ErrorKind::invalid_argument,
            detail::concat("cannot rename ", detail::quote(value.name()), " to ", detail::quote(name),
                           name.empty() ? ": a value needs a name" : ": another value has that name"));
    }
    detail::editing::Label& label = *parts(value).label;
    label.name = parts_->other_names.emplace_back(name);
    label.is_provisional = false;
    label.is_contested = true;
    parts(value.block()).renamed[label.name] = &label;
    if (parts_->handed_out) {
        parts_->handed_out->take(name);
    }
    return {};
}

ONNXIO_API String Graph::unique_name(const String& stem) {
    if (!parts_->handed_out) {
        parts_->handed_out = detail::editing::taken_names(*parts_);
    }
    return parts_->handed_out->make(stem);
}

ONNXIO_API Value& Graph::add_input(Block& block, ValueInfoProto declaration) {
    using detail::editing::parts;
    const ValueInfoProto& kept = parts_->new_declarations.emplace_back(std::move(declaration));
    Value& value = detail::editing::new_value(block, kept.name.empty() ? String("input") : kept.name);
    parts(value).label->declaration = &kept;
    detail::editing::add_input(block, value, &kept);
    // Callers feed an input by its name, so that stays a mere suggestion only where it is empty or taken.
    static_cast<void>(try_rename(value, kept.name));
    if (block.owner() != nullptr) {
        detail::editing::forget_types(*block.owner());
    }
    return value;
}

ONNXIO_API void Graph::set_outputs(Block& block, const std::vector<Value*>& outputs) {
    using detail::editing::parts;
    std::vector<const ValueInfoProto*> declarations;
    for (const Value* output : outputs) {
        declarations.push_back(&detail::editing::new_declaration(*output, !output->is_output()));
    }
    parts(block).output_declarations = std::move(declarations);
    detail::editing::set_inputs(block.exit(), outputs);
}

ONNXIO_API void Graph::declare(Value& value, TypeProto type) {
    detail::editing::parts(value).label->new_type = std::move(type);
    if (Node* maker = value.is_input() ? value.block().owner() : value.producer()) {
        detail::editing::forget_types(*maker);
    } else {
        detail::editing::forget_types({&value});
    }
}

}  // namespace onnxio::ir
