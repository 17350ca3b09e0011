#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/detail/float16/plan.hpp"
#include "onnxio/tensor/make_tensor.hpp"

namespace onnxio::detail::half {

/// Carries out a plan. A value that is needed in both types gets one twin in the other type. It asks for
/// no inferred type, since those are in flux.
class Rewriter {
public:
    Rewriter(ir::Graph& graph, Plan& plan) : graph_(graph), plan_(plan), twins_(plan.widened) {}

    /// `sources` are the constants and the model's inputs. Returns how many casts it added.
    std::size_t apply(const std::vector<ir::Value*>& sources) {
        std::vector<std::vector<ir::Value*>> inputs;
        for (const ir::Node* node : plan_.nodes) {
            inputs.push_back(node->inputs());
        }
        for (ir::Node* node : plan_.nodes) {
            const ir::Node* owner = node->block().owner();
            if (node->is_exit() && (owner == nullptr || !owner->is_standard())) {
                keep_output_names(*node);
            }
        }
        for (ir::Value* value : sources) {
            narrow_source(*value);
        }
        for (Site& site : plan_.sites) {
            narrow_site(site);
        }
        for (std::size_t i = 0; i < plan_.nodes.size(); ++i) {
            connect(*plan_.nodes[i], std::move(inputs[i]));
        }
        for (std::size_t i = plan_.nodes.size(); i-- > 0;) {  // each while its input is still the planned one
            ir::Node& node = *plan_.nodes[i];
            if (is_cast(node) && !node.is_removed() && node.input(0) != nullptr && node.output() != nullptr) {
                settle_cast(node);
            }
        }
        return casts_;
    }

private:
    static void set_attribute(NodeProto& node, AttributeProto attribute) {
        std::erase_if(node.attribute, [&](const AttributeProto& old) { return old.name == attribute.name; });
        node.attribute.push_back(std::move(attribute));
    }

    static AttributeProto cast_target(bool is_half) {
        return make_attribute("to", std::int64_t{is_half ? TensorProto::FLOAT16 : TensorProto::FLOAT});
    }

    static String name_for(const ir::Value& value, bool is_half) {
        return concat(value.name(), is_half ? "_float16" : "_float");
    }

    /// Gives `value` the declared type of `model` as float16, wherever it is declared.
    void declare_half(ir::Value& value, const ir::Value& model) {
        if (const TypeProto* declared = model.declared_type(); declared && declared->has_tensor_type()) {
            TypeProto type = *declared;
            type.edit_tensor_type().elem_type = TensorProto::FLOAT16;
            graph_.declare(value, std::move(type));
        } else {  // for a subgraph that declares it
            graph_.declare(value, make_tensor_type(TensorProto::FLOAT16));
        }
    }

    /// The cast stands in the block of the value, so that it serves every reader and runs once.
    ir::Value& add_cast(ir::Value& value, ir::Node& reader, String name) {
        ir::Node* before = &reader;
        while (&before->block() != &value.block() && before->block().owner() != nullptr) {
            before = before->block().owner();
        }
        ++casts_;
        NodeProto cast = make_node("Cast", {}, {std::move(name)}, {cast_target(!plan_[value].is_half)});
        return *graph_.insert(*before, std::move(cast), {&value}).output();
    }

    /// Where an output is made in the other type, a cast takes over its name. Callers go by those of the
    /// model, and operators such as `BeamSearch` by those of their subgraphs.
    void keep_output_names(ir::Node& exit) {
        const std::vector<ir::Value*> outputs = exit.inputs();
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            ir::Value& value = *outputs[i];
            const bool is_half = plan_[value].is_half;
            if (is_half != plan_.wants_half({&exit, i}) && value.is_output() &&
                &value.block() == &exit.block()) {
                ir::Value& twin = add_cast(value, exit, name_for(value, is_half));
                graph_.replace_uses(value, twin);
                twins_[&value] = &twin;
                if (!is_half) {
                    declare_half(twin, twin);
                }
            }
        }
    }

    void narrow_source(ir::Value& value) {
        Facts& facts = plan_[value];
        if (!facts.is_half) {
            return;
        }
        declare_half(value, value);
        if (value.producer() != nullptr) {
            graph_.edit(*value.producer()).attribute = {make_attribute("value", facts.narrowed->tensor)};
        } else if (facts.narrowed) {
            graph_.set_initializer(value, facts.narrowed->tensor);
        }
    }

    void narrow_site(const Site& site) {
        if (!site.is_half) {
            return;
        }
        for (ir::Value* output : site.outputs) {
            declare_half(*output, *output);
        }
        if (site.node->is("ConstantOfShape")) {
            const AttributeProto* fill = find_attribute(site.node->proto(), "value");
            const TensorProto zero = make_tensor("", {1}, std::vector<float>{0});
            Result<HalfTensor> half =
                narrow_tensor(fill != nullptr ? *fill->t : zero);  // it has been read once
            set_attribute(graph_.edit(*site.node), make_attribute("value", std::move(half->tensor)));
        }
    }

    /// A small constant is stored twice, which is less than a cast would take.
    ir::Value& twin_of(ir::Value& value, ir::Node& reader) {
        constexpr std::size_t largest_copy = 64;
        ir::Value*& twin = twins_[&value];
        const Facts& facts = plan_[value];
        const bool is_copied = facts.narrowed && facts.narrowed->count <= largest_copy && !value.is_input();
        if (twin == nullptr && !facts.is_half && is_copied) {
            TensorProto copy = facts.narrowed->tensor;
            copy.name = name_for(value, true);
            twin = &graph_.add_constant(value.block(), std::move(copy));
        } else if (twin == nullptr) {
            twin = &add_cast(value, reader, name_for(value, !facts.is_half));
        }
        return *twin;
    }

    /// What a subgraph gives has to be made inside it, and declared.
    ir::Value& twin_for_exit(ir::Value& value, ir::Node& exit) {
        ir::Value* twin = &twin_of(value, exit);
        if (exit.block().owner() == nullptr) {
            return *twin;
        }
        if (&twin->block() != &exit.block() || twin->producer() == nullptr ||
            plan_.widened.contains(&value)) {
            twin = graph_.insert(exit, make_node("Identity", {}, {twin->name()}), {twin}).output();
        }
        if (!plan_[value].is_half) {
            declare_half(*twin, value);
        }
        return *twin;
    }

    void connect(ir::Node& node, std::vector<ir::Value*> inputs) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            ir::Value* value = inputs[i];
            if (value != nullptr && !plan_.takes_either({&node, i}) &&
                plan_[*value].is_half != plan_.wants_half({&node, i})) {
                inputs[i] = node.is_exit() ? &twin_for_exit(*value, node) : &twin_of(*value, node);
            }
        }
        if (inputs != node.inputs()) {
            for (ir::Value* old : node.inputs()) {
                if (old != nullptr && plan_.widened.contains(old)) {
                    bypassed_.insert(old);
                }
            }
            graph_.set_inputs(node, std::move(inputs));
        }
    }

    /// Gives a cast of the model its new target, and removes it if it has become needless.
    void settle_cast(ir::Node& node) {
        ir::Value& output = *node.output();
        const bool gives_half = plan_[output].is_half;
        const bool follows_half = node.input(1) != nullptr && plan_[*node.input(1)].is_half;
        if (gives_half || follows_half) {
            NodeProto& proto = graph_.edit(node);
            proto.op_type = "Cast";
            set_attribute(proto, cast_target(gives_half));
            graph_.set_inputs(node, {node.input(0)});
        }
        const AttributeProto* target = find_attribute(node.proto(), "to");
        const bool reads_half =
            gives_half ? !plan_[output].maker->inputs.empty() : plan_[*node.input(0)].is_half;
        const bool is_idle = reads_half && target != nullptr && target->i == TensorProto::FLOAT16;
        if (is_idle && !output.is_pinned()) {
            graph_.bypass(node);
        } else if (bypassed_.contains(&output)) {
            graph_.remove(node);
        }
    }

    ir::Graph& graph_;
    Plan& plan_;
    std::map<const ir::Value*, ir::Value*> twins_;
    std::set<const ir::Value*> bypassed_;  ///< Widened values that have lost a reader to their source.
    std::size_t casts_ = 0;
};

}  // namespace onnxio::detail::half
