#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/shapes/detail/binder.hpp"
#include "onnxio/shapes/detail/built_in.hpp"
#include "onnxio/shapes/detail/follow.hpp"
#include "onnxio/shapes/detail/rules/signature.hpp"
#include "onnxio/shapes/detail/work_limit.hpp"

namespace onnxio::detail::inference {

/// Walks a model in order, and applies the rules. It only reads; an `Annotator` writes the results.
class Engine {
public:
    Engine(const ModelProto& model, const RuleTable& own_rules, const ops::Catalogue& catalogue,
           bool keeps_expressions, NameTable ambiguous = NameTable())
        : model_(model),
          own_rules_(own_rules),
          catalogue_(catalogue),
          functions_(model.functions),
          allowance_(model),
          binder_(model, report_, std::move(ambiguous), keeps_expressions) {}

    /// `order` lists the nodes of the main graph, or is empty where they stand in order.
    void run(std::span<const std::size_t> order) {
        Frame frame{.opsets = imported_versions(model_.opset_import)};
        if (const std::optional<std::int64_t> version = find_opset(model_)) {
            frame.opsets[""] = *version;
        }
        infer_graph(*model_.graph, {}, nullptr, frame, {nullptr, "graph"}, order);
    }

    /// Infers a node that the caller has prepared.
    void run_step(const Place& at, Step& step) {
        step.serials = &binder_.serials();
        apply_rule(at, step);
        for (Value& value : step.outputs) {
            if (!step.failure.empty()) {
                value = {join(value.type, Type())};
            }
            settle_elements(value);
        }
    }

    void name_sizes(Shape& shape) { binder_.name_sizes(shape); }

    /// Whether a node read a name that nothing before it defined.
    bool met_undefined() const noexcept { return met_undefined_; }
    std::vector<Annotation>& results() noexcept { return results_; }
    /// What is read by the nodes that cannot run, and by the others of their subgraphs.
    const std::vector<String>& suspects() const noexcept { return suspects_; }
    const NameTable& ambiguous() const noexcept { return binder_.ambiguous(); }
    std::vector<Finding> findings() const { return report_.findings(); }

private:
    /// Levels of subgraphs and calls, which keeps the stack small.
    static constexpr std::size_t deepest = 64;

    /// How much had been found when a node turned to one of its subgraphs.
    struct Mark {
        const AttributeProto* attribute = nullptr;
        std::size_t errors = 0;
        std::size_t results = 0;
        std::size_t suspects = 0;
    };

    bool may_descend(const FieldPath& path) {
        if (depth_ >= deepest) {
            report_.warn_once(
                path, concat("graphs and calls more than ", deepest, " levels deep are not inferred"));
        } else if (allowance_.is_spent()) {
            report_.warn_once(
                path, "functions and loops multiply the work too much; the remaining ones are not inferred");
        }
        return depth_ < deepest && !allowance_.is_spent();
    }

    std::vector<Value> infer_graph(const GraphProto& graph, std::vector<Value> inputs, Scope* outer,
                                   const Frame& frame, const FieldPath& path,
                                   std::span<const std::size_t> order = {}) {
        std::size_t names = graph.input.size() + graph.initializer.size() + graph.node.size();
        names = (std::max)(names, graph.value_info.size() + graph.input.size() + graph.output.size());
        Scope scope{outer, NameMap<Slot>(names)};
        const Place at{scope, frame, path};
        binder_.declare(at, graph.input);
        binder_.declare(at, graph.output);
        binder_.declare(at, graph.value_info);
        binder_.define_inputs(at, graph, std::move(inputs));
        infer_nodes(at, graph.node, order);

        std::vector<Value> outputs;
        for (std::size_t i = 0; i < graph.output.size(); ++i) {
            const String& name = graph.output[i].name;
            if (const Slot* source = find_slot(scope, name); source != scope.entries.find(name)) {
                binder_.define({scope, frame, path.child("output", i)}, name, passed_on(source->value));
            }
            outputs.push_back(passed_on(find_slot(scope, name)->value));
        }
        if (frame.function == nullptr) {
            results_.push_back({&graph, std::move(scope.entries)});
        }
        return outputs;
    }

    std::vector<Value> infer_subgraph(const Place& at, const GraphProto& graph, std::vector<Value> inputs) {
        if (!may_descend(at.path)) {
            return {};
        }
        allowance_.charge(cost(graph));
        ++depth_;
        std::vector<Value> outputs = infer_graph(graph, std::move(inputs), &at.scope, at.frame, at.path);
        --depth_;
        for (Value& output : outputs) {
            output = without_givens(std::move(output));
        }
        return outputs;
    }

    /// Serves `Context::infer_graph`.
    std::vector<Value> descend(const Place& at, const NodeProto& node, std::size_t index,
                               std::vector<Value> inputs, bool reachable, Mark& mark) {
        const AttributeProto& attribute = node.attribute[index];
        if (mark.attribute != &attribute) {
            mark = {&attribute, report_.error_count(), results_.size(), suspects_.size()};
        }
        report_.keep_errors(mark.errors);
        suspects_.resize(mark.suspects);
        results_.erase(results_.begin() + static_cast<std::ptrdiff_t>(mark.results), results_.end());
        if (!attribute.g.has_value()) {
            return {};
        }
        const FieldPath holder = at.path.child("attribute", index);
        std::vector<Value> outputs =
            infer_subgraph({at.scope, at.frame, holder.child("g")}, *attribute.g, std::move(inputs));
        if (!reachable) {
            report_.keep_errors(mark.errors);
            for (std::size_t i = mark.results; i < results_.size(); ++i) {
                results_[i].is_reachable = false;
            }
        }
        if (suspects_.size() != mark.suspects && at.frame.function == nullptr) {
            for (const NodeProto& inner : attribute.g->node) {
                suspect(inner);
            }
        }
        return outputs;
    }

    void suspect(const NodeProto& node) {
        suspects_.insert(suspects_.end(), node.input.begin(), node.input.end());
    }

    void call(const Place& at, std::size_t position, Step& step) {
        const FunctionProto& function = model_.functions[position];
        for (const Frame* active = &at.frame; active != nullptr; active = active->caller) {
            if (active->function == &function) {
                return report_.warn_once(at.path, concat("function ", quote(function.name), " calls itself"));
            }
        }
        if (!may_descend(at.path)) {
            return;
        }
        allowance_.charge(cost(function));
        Frame frame{.caller = &at.frame,
                    .function = &function,
                    .origin = at.frame.origin != nullptr ? at.frame.origin : &at.path,
                    .opsets = imported_versions(function.opset_import)};
        for (std::size_t i = 0; i < step.attributes.size(); ++i) {
            if (step.attributes[i] != nullptr) {
                frame.arguments.insert(step.view->proto().attribute[i].name, step.attributes[i]);
            }
        }
        for (const AttributeProto& fallback : function.attribute_proto) {
            frame.arguments.insert(fallback.name, &fallback);
        }
        Scope scope{nullptr, NameMap<Slot>(function.input.size() + function.node.size())};
        const FieldPath path{nullptr, "functions", position};
        const Place inside{scope, frame, path};
        binder_.declare(inside, function.value_info);
        for (std::size_t i = 0; i < function.input.size(); ++i) {
            if (i < step.inputs.size() && step.inputs[i] != nullptr) {
                binder_.define(inside, function.input[i], passed_on(*step.inputs[i]));
            } else {
                scope.entries[function.input[i]].state = Slot::State::omitted;
            }
        }
        const std::size_t suspects = suspects_.size();
        ++depth_;
        infer_nodes(inside, function.node, {});
        --depth_;
        if (suspects_.size() != suspects) {
            suspects_.resize(suspects);
            suspect(step.view->proto());
        }
        for (std::size_t i = 0; i < (std::min)(step.outputs.size(), function.output.size()); ++i) {
            if (const Slot* slot = find_slot(scope, function.output[i])) {
                step.outputs[i] = passed_on(slot->value);
            }
        }
    }

    void prepare(const Place& at, const NodeProto& node, Step& step) {
        const std::int64_t* opset = at.frame.opset(canonical_domain(node.domain));
        step.view.emplace(node, opset != nullptr ? *opset : 0, catalogue_);
        step.failure.clear();
        step.outputs.assign(node.output.size(), {});
        step.inputs.clear();
        for (const String& name : node.input) {
            const Slot* slot = name.empty() ? nullptr : find_slot(at.scope, name);
            if (name.empty() || (slot != nullptr && slot->state == Slot::State::omitted)) {
                step.inputs.push_back(nullptr);
            } else {
                met_undefined_ = met_undefined_ || slot == nullptr || slot->state == Slot::State::declared;
                step.inputs.push_back(slot != nullptr ? &slot->value : &empty_value<Value>());
            }
        }
        step.attributes.clear();
        for (const AttributeProto& attribute : node.attribute) {
            step.attributes.push_back(at.frame.resolve(attribute));
            if (!attribute.ref_attr_name.empty() && step.attributes.back() != nullptr) {
                allowance_.charge(cost(*step.attributes.back()));
            }
        }
    }

    void apply_rule(const Place& at, Step& step) {
        const NodeProto& node = step.view->proto();
        const std::string_view domain = canonical_domain(node.domain);
        const Infer* own = own_rules_.find(domain, node.op_type);
        if (const std::optional<std::size_t> function = functions_.find(node); function && own == nullptr) {
            return call(at, *function, step);
        }
        const Infer* rule = own != nullptr ? own : built_in_rules().find(domain, node.op_type);
        const bool is_imported = at.frame.opset(domain) != nullptr || step.view->opset() != 0;
        Context context(step);
        if (rule != nullptr && (is_imported || own != nullptr)) {
            if (at.frame.function == nullptr || !allowance_.is_spent()) {
                (*rule)(context);
                refuse_negative_sizes(step);
                if (own == nullptr) {
                    follow_elements(step);
                }
            }
            return;
        }
        if (is_imported && infer_from_signature(context)) {
            return;
        }
        report_.warn_once(at.path, rule != nullptr
                                       ? concat("domain ", quote(domain), " is not imported")
                                       : concat("no rule infers ", quote(node.op_type),
                                                domain.empty() ? "" : " of domain " + quote(domain)));
        for (std::size_t i = 0; i < node.attribute.size(); ++i) {
            step.descend(i, {}, true);
        }
    }

    void define_outputs(const Place& at, Step& step) {
        const NodeProto& node = step.view->proto();
        if (!step.failure.empty()) {
            report_.error(at, concat(printable(node.op_type), ": ", step.failure));
            suspect(node);
        }
        for (std::size_t i = 0; i < node.output.size(); ++i) {
            if (!node.output[i].empty()) {
                binder_.define(at, node.output[i], std::move(step.outputs[i]), true);
            }
        }
    }

    void infer_nodes(const Place& at, const std::vector<NodeProto>& nodes,
                     std::span<const std::size_t> order) {
        FieldPath path = at.path.child("node");
        const Place here{at.scope, at.frame, path};
        Mark mark;
        Step step;
        step.descend = [&](std::size_t attribute, std::vector<Value> inputs, bool reachable) {
            return descend(here, step.view->proto(), attribute, std::move(inputs), reachable, mark);
        };
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (i + NameTable::lookahead < nodes.size()) {
                for (const String& name : nodes[i + NameTable::lookahead].output) {
                    at.scope.entries.prefetch(name);
                }
            }
            path.index = order.empty() ? i : order[i];
            prepare(here, nodes[path.index], step);
            run_step(here, step);
            define_outputs(here, step);
        }
    }

    const ModelProto& model_;
    const RuleTable& own_rules_;
    const ops::Catalogue& catalogue_;
    FunctionTable functions_;
    Allowance allowance_;
    Report report_;
    Binder binder_;
    std::size_t depth_ = 0;
    bool met_undefined_ = false;
    std::vector<Annotation> results_;
    std::vector<String> suspects_;
};

}  // namespace onnxio::detail::inference
