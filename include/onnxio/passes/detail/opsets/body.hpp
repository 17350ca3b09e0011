#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/reader.hpp"
#include "onnxio/passes/detail/opsets/step.hpp"

namespace onnxio::detail::opsets {

/// New nodes for a step, written in onnxtxt at opset 18 and converted from there like any others.
///
/// - A name may be assigned again, so pieces of text can be added or left out.
/// - An argument is an attribute of the step's node, or one given to `with`. It is read as `@name` in
///   attributes, and as `name` among inputs.
/// - A quoted input is a constant: "[0, -1]" is a list of int64, and "0.5" is a scalar. A scalar, like an
///   argument, takes the type of the inputs that it must agree with.
/// - The operator `Self` is the step's node, at the newer of the two versions.
/// - What inference can compute becomes a constant, and what is not needed in the end is removed.
class Body {
public:
    /// `names` are for the node's inputs, and separated by spaces.
    Body(Step& step, std::string_view names) : step_(step), patch_(step.node) {
        for (std::size_t i = 0; !names.empty(); ++i) {
            let(take_until(names, " "), step.input(i));
        }
    }

    Body& let(std::string_view name, ir::Value* value) {
        values_.emplace_back(name, value);
        return *this;
    }

    Body& with(std::string_view name, std::int64_t number) { return with(make_attribute(name, number)); }
    Body& with(std::string_view name, Ints list) { return with(make_attribute(name, std::move(list))); }
    Body& with(AttributeProto argument) {
        set_attribute(arguments_, std::move(argument));
        return *this;
    }

    /// Null for an omitted input, and for a name that is not a value's.
    ir::Value* operator[](std::string_view name) const noexcept {
        const auto* entry = find(name);
        return entry != nullptr ? entry->second : nullptr;
    }

    Body& add(std::string_view nodes) {
        onnxtxt::Input in(nodes, Limits());
        while (!in.at_end() && !step_.is_refused()) {
            NodeProto proto;
            onnxtxt::read_node(in, proto, 0);
            in.failed() ? step_.refuse(in.error().cause()) : add_node(std::move(proto));
        }
        return *this;
    }

    Body& add_if(bool applies, std::string_view nodes) { return applies ? add(nodes) : *this; }

    /// Ends the body: the named values take the place of the node's outputs.
    void replace(std::string_view names) {
        for (std::size_t i = 0; i < step_.node.outputs().size() && !step_.is_refused(); ++i) {
            ir::Value* result = (*this)[take_until(names, " ")];
            if (step_.uses_output(i) && step_.require(result != nullptr, "it has too many outputs")) {
                patch_.replace(*step_.node.output(i), *result);
            }
        }
        patch_.remove(step_.node);
        step_.is_replaced = commit();
    }

    /// Ends the body: the node stays, and has the named values as its inputs. `_` omits one.
    void feed(std::string_view names) {
        if (!commit()) {
            return;
        }
        for (std::size_t i = 0; !names.empty(); ++i) {
            step_.set_input(i, (*this)[take_until(names, " ")]);
        }
    }

private:
    static constexpr std::int64_t opset = 18;

    const std::pair<std::string, ir::Value*>* find(std::string_view name) const noexcept {
        for (std::size_t i = values_.size(); i-- > 0;) {
            if (values_[i].first == name) {
                return &values_[i];
            }
        }
        return nullptr;
    }

    bool commit() {
        if (step_.is_refused() || !step_.require(step_.graph.commit(patch_), "it cannot be replaced")) {
            return false;
        }
        step_.added.insert(step_.added.end(), nodes_.begin(), nodes_.end());
        return true;
    }

    const AttributeProto* argument(std::string_view name) {
        for (const NodeProto* holder :
             {&std::as_const(arguments_), &step_.node.proto(), &step_.from.defaults}) {
            if (const AttributeProto* found = find_attribute(*holder, name)) {
                step_.require(found->ref_attr_name.empty(), concat("a caller sets its ", quote(name)));
                return found;
            }
        }
        return nullptr;
    }

    /// The type that the values among the inputs give the one at this position; nothing if they give none.
    std::optional<DataType> bound_type(const NodeProto& proto, std::size_t position) const {
        const ops::Signature* signature = ops::Catalogue().find("", proto.op_type, opset);
        for (std::size_t i = 0; signature != nullptr && i < proto.input.size(); ++i) {
            const ir::Value* other = (*this)[proto.input[i]];
            if (other != nullptr && signature->input(i)->variable == signature->input(position)->variable) {
                return other->element_type();
            }
        }
        return std::nullopt;
    }

    static AttributeProto literal(std::string_view text) {
        onnxtxt::Input in(text, Limits());
        AttributeProto value;
        value.type = in.accept('[') ? AttributeProto::INTS : onnxtxt::guess_kind(in, 0);
        value.type == AttributeProto::INTS ? onnxtxt::read_items(in, value, 0)
                                           : onnxtxt::read_item(in, value, 0);
        return value;
    }

    ir::Value* constant(const NodeProto& proto, std::size_t position) {
        const String& name = proto.input[position];
        const AttributeProto* named = argument(name);
        const AttributeProto value = named != nullptr ? *named : literal(name);
        const std::string_view role = named != nullptr ? name.view() : "constant";
        const std::optional<DataType> type = bound_type(proto, position);
        if (!step_.require(type != TensorProto::UNDEFINED, "the type of its input is not known")) {
            return nullptr;
        }
        if (attribute_type(value) == AttributeProto::INTS) {
            return step_.constant(
                try_make_tensor("", type.value_or(TensorProto::INT64), {std::ssize(value.ints)}, value.ints),
                role);
        }
        if (attribute_type(value) == AttributeProto::INT) {
            return step_.constant(try_make_tensor("", type.value_or(TensorProto::INT64), {}, Ints{value.i}),
                                  role);
        }
        return step_.constant(
            try_make_tensor("", type.value_or(TensorProto::FLOAT), {}, std::vector<float>{value.f}), role);
    }

    /// An attribute goes if its argument is absent.
    void resolve_attributes(NodeProto& proto) {
        for (AttributeProto& attribute : std::exchange(proto.attribute, {})) {
            const bool refers = !attribute.ref_attr_name.empty();
            if (const AttributeProto* value = refers ? argument(attribute.ref_attr_name) : &attribute) {
                proto.attribute.emplace_back(*value).name = attribute.name;
            }
        }
    }

    NodeProto as_self(const NodeProto& written) const {
        NodeProto self = step_.node.proto();
        step_.write_attributes(self);
        self.op_type = step_.newer().name;
        self.output = written.output;
        self.device_configurations.clear();
        for (const AttributeProto& attribute : written.attribute) {
            set_attribute(self, attribute);
        }
        return self;
    }

    /// Whether the node is a cast that would change nothing.
    static bool is_idle(const NodeProto& proto, const std::vector<ir::Value*>& inputs) {
        if (proto.op_type != "Cast" && proto.op_type != "CastLike") {
            return false;
        }
        const DataType type = inputs[0]->element_type();
        const std::int64_t wanted = inputs.size() > 1 ? std::int64_t{inputs[1]->element_type()}
                                                      : find_attribute(proto, "to")->i.value();
        return type != TensorProto::UNDEFINED && type == wanted;
    }

    void add_node(NodeProto proto) {
        const bool is_self = proto.op_type == "Self";
        resolve_attributes(proto);
        std::vector<ir::Value*> inputs;
        for (std::size_t i = 0; i < proto.input.size(); ++i) {
            const String& name = proto.input[i];
            inputs.push_back(name.empty() || find(name) != nullptr ? (*this)[name] : constant(proto, i));
        }
        const std::vector<String> names = proto.output;
        if (step_.is_refused() || is_idle(proto, inputs)) {
            let(names[0], inputs[0]);
            return;
        }
        for (String& name : proto.output) {
            name = step_.name_for(name);
        }
        while (!inputs.empty() && inputs.back() == nullptr) {
            inputs.pop_back();
        }
        patch_.set_opset(is_self ? step_.newer().since : opset);
        ir::Node& node = patch_.add_node(is_self ? as_self(proto) : std::move(proto), std::move(inputs));
        nodes_.push_back(&node);
        for (std::size_t i = 0; i < names.size(); ++i) {
            std::optional<TensorProto> known = node.output(i)->known();
            let(names[i], known ? step_.constant(*std::move(known), names[i]) : node.output(i));
        }
    }

    Step& step_;
    ir::Patch patch_;
    std::vector<std::pair<std::string, ir::Value*>> values_;
    NodeProto arguments_;
    std::vector<ir::Node*> nodes_;
};

}  // namespace onnxio::detail::opsets
