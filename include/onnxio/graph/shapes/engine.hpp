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

#include "onnxio/graph/finding.hpp"
#include "onnxio/graph/functions.hpp"
#include "onnxio/graph/shapes/built_in.hpp"
#include "onnxio/graph/shapes/scope.hpp"
#include "onnxio/graph/shapes/work.hpp"

namespace onnxio::detail::inference {

/// What the nodes of the model, or of one call of a function, have in common.
struct Frame {
    const Frame* caller = nullptr;
    const FunctionProto* function = nullptr;
    const FieldPath* origin = nullptr;  ///< The node of the model's graphs whose call led here.
    NameMap<std::int64_t> opsets = NameMap<std::int64_t>();
    NameMap<const AttributeProto*> arguments = NameMap<const AttributeProto*>();

    void add_imports(const std::vector<OperatorSetIdProto>& imports) {
        for (const OperatorSetIdProto& opset : imports) {
            opsets[canonical_domain(opset.domain)] = opset.version;
        }
    }

    const std::int64_t* opset(std::string_view domain) const noexcept {
        const std::int64_t* version = opsets.find(domain);
        return version != nullptr || caller == nullptr ? version : caller->opset(domain);
    }

    /// A graph is not passed on, since its outer values belong to the caller's scope.
    const AttributeProto* resolve(const AttributeProto& attribute) const noexcept {
        if (attribute.ref_attr_name.empty()) {
            return &attribute;
        }
        const AttributeProto* const* argument = arguments.find(attribute.ref_attr_name);
        return argument != nullptr && !(*argument)->g.has_value() ? *argument : nullptr;
    }
};

/// Walks a model in order, and applies the rules. It only reads; `results` are for `annotate`.
class Engine {
public:
    struct Annotation {
        const GraphProto* graph = nullptr;
        NameMap<Slot> slots;
    };

    Engine(const ModelProto& model, const RuleTable& own_rules)
        : model_(model), own_rules_(own_rules), functions_(model.functions), allowance_(model) {}

    /// `order` lists the nodes of the main graph, or is empty where they stand in order.
    void run(std::span<const std::size_t> order) {
        Frame frame;
        frame.add_imports(model_.opset_import);
        if (const std::optional<std::int64_t> version = find_opset(model_)) {
            frame.opsets[""] = *version;
        }
        infer_graph(*model_.graph, {}, nullptr, frame, {nullptr, "graph"}, order);
    }

    /// Whether a node read a name that nothing before it defined.
    bool met_undefined() const noexcept { return met_undefined_; }
    const std::vector<Annotation>& results() const noexcept { return results_; }

    std::vector<Finding> take_findings() {
        findings_.insert(findings_.end(), warnings_.begin(), warnings_.end());
        return std::move(findings_);
    }

private:
    /// Levels of subgraphs and calls, which keeps the stack small.
    static constexpr std::size_t deepest = 64;
    /// A fault in a function is met at every call.
    static constexpr std::size_t most_findings_in_functions = 100;

    struct Place {
        Scope& scope;
        const Frame& frame;
        const FieldPath& path;
    };

    /// How much had been found when a node turned to one of its subgraphs.
    struct Mark {
        const AttributeProto* attribute = nullptr;
        std::size_t findings = 0;
        std::size_t results = 0;
    };

    void report(const Place& at, const std::string& message) {
        if (at.frame.origin == nullptr) {
            findings_.push_back({Severity::error, at.path.str(), message});
        } else if (findings_.size() < most_findings_in_functions) {
            findings_.push_back({Severity::error, at.path.str(),
                                 concat(message, " (in the call at ", at.frame.origin->str(), ')')});
        }
    }

    void warn_once(const FieldPath& path, const std::string& message) {
        if (!warned_.contains(message)) {
            warned_.insert(warning_texts_.emplace_back(message));
            warnings_.push_back({Severity::warning, path.str(), message});
        }
    }

    bool may_descend(const FieldPath& path) {
        if (depth_ >= deepest) {
            warn_once(path, concat("graphs and calls more than ", deepest, " levels deep are not inferred"));
        } else if (allowance_.is_spent()) {
            warn_once(path,
                      "functions and loops multiply the work too much; the remaining ones are not inferred");
        }
        return depth_ < deepest && !allowance_.is_spent();
    }

    void declare(const Place& at, const std::vector<ValueInfoProto>& infos) {
        for (std::size_t i = 0; i < infos.size(); ++i) {
            if (i + NameTable::lookahead < infos.size()) {
                at.scope.slots.prefetch(infos[i + NameTable::lookahead].name);
            }
            // A function's symbols mean other sizes at each call.
            Type type = declared_type(*infos[i].type, at.frame.function == nullptr);
            Type& known = at.scope.slots[infos[i].name].value.type;
            if (std::optional<Type> both = meet(known, type)) {
                known = std::move(*both);
            } else {
                report(at, concat(quote(infos[i].name), " is declared as both ", known.str(), " and ",
                                  type.str()));
            }
        }
    }

    /// Merges a value with its declaration, and names its unknown sizes so that they can be recognised.
    void define(const Place& at, const String& name, Value value, bool is_node_output = false) {
        const auto [slot, is_new] = at.scope.slots.insert(name, {});
        if (is_new) {
            slot->unlisted = is_node_output ? &name : nullptr;
        } else if (slot->state == Slot::State::declared) {
            if (std::optional<Type> both = meet(value.type, slot->value.type)) {
                value.type = std::move(*both);
            } else {
                report(at, concat(quote(name), " is declared as ", slot->value.type.str(), ", but is ",
                                  value.type.str()));
            }
        }
        Shape& shape = value.type.shape;
        for (std::int64_t axis = 0; axis < shape.size(); ++axis) {
            if ((!shape[axis].is_known() || shape[axis].is_negative()) && serial_ != max_of<std::uint32_t>) {
                shape.set(axis, Dim::nameless(++serial_));
            }
        }
        slot->value = std::move(value);
        slot->state = Slot::State::defined;
    }

    void define_inputs(const Place& at, const GraphProto& graph, std::vector<Value> given) {
        given.resize(graph.input.size());
        for (std::size_t i = 0; i < given.size(); ++i) {
            define({at.scope, at.frame, at.path.child("input", i)}, graph.input[i].name, std::move(given[i]));
        }
        const auto initialize = [&](const FieldPath& path, const String& name, Value value) {
            // From IR version 4 on, an initializer that is also an input is only a default.
            Slot* input = at.scope.slots.find(name);
            if (input != nullptr && input->state == Slot::State::defined) {
                if (model_.ir_version >= 4) {
                    value = {Type::tensor(value.type.element)};
                }
                input->state = Slot::State::declared;
            }
            define({at.scope, at.frame, path}, name, std::move(value));
        };
        for (std::size_t i = 0; i < graph.initializer.size(); ++i) {
            const TensorProto& tensor = graph.initializer[i];
            initialize(at.path.child("initializer", i), tensor.name, constant_value(tensor));
        }
        for (std::size_t i = 0; i < graph.sparse_initializer.size(); ++i) {
            const SparseTensorProto& tensor = graph.sparse_initializer[i];
            Value value = constant_value(tensor);
            const Slot* declared = at.scope.slots.find(tensor.values->name);
            if (declared != nullptr && declared->value.type.kind == Type::Kind::sparse_tensor) {
                value.type.kind = Type::Kind::sparse_tensor;
            }
            initialize(at.path.child("sparse_initializer", i), tensor.values->name, std::move(value));
        }
    }

    std::vector<Value> infer_graph(const GraphProto& graph, std::vector<Value> inputs, const Scope* outer,
                                   const Frame& frame, const FieldPath& path,
                                   std::span<const std::size_t> order = {}) {
        std::size_t names = graph.input.size() + graph.initializer.size() + graph.node.size();
        names = (std::max)(names, graph.value_info.size() + graph.input.size() + graph.output.size());
        Scope scope{outer, NameMap<Slot>(names)};
        const Place at{scope, frame, path};
        declare(at, graph.input);
        declare(at, graph.output);
        declare(at, graph.value_info);
        define_inputs(at, graph, std::move(inputs));
        infer_nodes(at, graph.node, order);

        std::vector<Value> outputs;
        for (std::size_t i = 0; i < graph.output.size(); ++i) {
            const String& name = graph.output[i].name;
            if (const Slot* source = scope.find(name); source != scope.slots.find(name)) {
                define({scope, frame, path.child("output", i)}, name, passed_on(source->value));
            }
            outputs.push_back(passed_on(scope.find(name)->value));
        }
        if (frame.function == nullptr) {
            results_.push_back({&graph, std::move(scope.slots)});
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
        return outputs;
    }

    /// Serves `Context::infer_graph`.
    std::vector<Value> descend(const Place& at, const NodeProto& node, std::size_t index,
                               std::vector<Value> inputs, bool reachable, Mark& mark) {
        const AttributeProto& attribute = node.attribute[index];
        if (mark.attribute != &attribute) {
            mark = {&attribute, findings_.size(), results_.size()};
        }
        findings_.resize(mark.findings);
        results_.erase(results_.begin() + static_cast<std::ptrdiff_t>(mark.results), results_.end());
        if (!attribute.g.has_value()) {
            return {};
        }
        const FieldPath holder = at.path.child("attribute", index);
        std::vector<Value> outputs =
            infer_subgraph({at.scope, at.frame, holder.child("g")}, *attribute.g, std::move(inputs));
        if (!reachable) {
            findings_.resize(mark.findings);
        }
        return outputs;
    }

    void call(const Place& at, std::size_t position, Step& step) {
        const FunctionProto& function = model_.functions[position];
        for (const Frame* active = &at.frame; active != nullptr; active = active->caller) {
            if (active->function == &function) {
                return warn_once(at.path, concat("function ", quote(function.name), " calls itself"));
            }
        }
        if (!may_descend(at.path)) {
            return;
        }
        allowance_.charge(cost(function));
        Frame frame{&at.frame, &function, at.frame.origin != nullptr ? at.frame.origin : &at.path};
        frame.add_imports(function.opset_import);
        for (std::size_t i = 0; i < step.attributes.size(); ++i) {
            if (step.attributes[i] != nullptr) {
                frame.arguments.insert(step.node->attribute[i].name, step.attributes[i]);
            }
        }
        for (const AttributeProto& fallback : function.attribute_proto) {
            frame.arguments.insert(fallback.name, &fallback);
        }
        Scope scope{nullptr, NameMap<Slot>(function.input.size() + function.node.size())};
        const FieldPath path{nullptr, "functions", position};
        const Place inside{scope, frame, path};
        declare(inside, function.value_info);
        for (std::size_t i = 0; i < function.input.size(); ++i) {
            if (i < step.inputs.size() && step.inputs[i] != nullptr) {
                define(inside, function.input[i], passed_on(*step.inputs[i]));
            } else {
                scope.slots[function.input[i]].state = Slot::State::omitted;
            }
        }
        ++depth_;
        infer_nodes(inside, function.node, {});
        --depth_;
        for (std::size_t i = 0; i < (std::min)(step.outputs.size(), function.output.size()); ++i) {
            if (const Slot* slot = scope.find(function.output[i])) {
                step.outputs[i] = passed_on(slot->value);
            }
        }
    }

    void prepare(const Place& at, const NodeProto& node, Step& step) {
        step.node = &node;
        step.failure.clear();
        step.outputs.assign(node.output.size(), {});
        step.inputs.clear();
        for (const String& name : node.input) {
            const Slot* slot = name.empty() ? nullptr : at.scope.find(name);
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
        const NodeProto& node = *step.node;
        const std::string_view domain = canonical_domain(node.domain);
        const Infer* own = own_rules_.find(domain, node.op_type);
        if (const std::optional<std::size_t> function = functions_.find(node); function && own == nullptr) {
            return call(at, *function, step);
        }
        const Infer* rule = own != nullptr ? own : built_in_rules().find(domain, node.op_type);
        const std::int64_t* opset = at.frame.opset(domain);
        step.opset = opset != nullptr ? *opset : 0;
        Context context(step);
        if (rule != nullptr && (opset != nullptr || own != nullptr)) {
            if (at.frame.function == nullptr || !allowance_.is_spent()) {
                (*rule)(context);
            }
            return;
        }
        warn_once(at.path, rule != nullptr ? concat("domain ", quote(domain), " is not imported")
                                           : concat("no rule infers ", quote(node.op_type),
                                                    domain.empty() ? "" : " of domain " + quote(domain)));
        for (std::size_t i = 0; i < node.attribute.size(); ++i) {
            step.descend(i, {}, true);
        }
    }

    void define_outputs(const Place& at, Step& step) {
        const NodeProto& node = *step.node;
        for (std::size_t i = 0; i < node.output.size() && step.failure.empty(); ++i) {
            const Shape& shape = step.outputs[i].type.shape;
            if (std::any_of(shape.begin(), shape.end(), [](const Dim& dim) { return dim.is_negative(); })) {
                step.failure = concat("output ", i, " would have the shape ", shape.str());
            }
        }
        if (!step.failure.empty()) {
            report(at, concat(printable(node.op_type), ": ", step.failure));
        }
        for (std::size_t i = 0; i < node.output.size(); ++i) {
            Value& value = step.outputs[i];
            if (!step.failure.empty()) {
                value = {join(value.type, Type())};
            }
            settle_elements(value);
            if (!node.output[i].empty()) {
                define(at, node.output[i], std::move(value), true);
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
            return descend(here, *step.node, attribute, std::move(inputs), reachable, mark);
        };
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (i + NameTable::lookahead < nodes.size()) {
                for (const String& name : nodes[i + NameTable::lookahead].output) {
                    at.scope.slots.prefetch(name);
                }
            }
            path.index = order.empty() ? i : order[i];
            prepare(here, nodes[path.index], step);
            apply_rule(here, step);
            define_outputs(here, step);
        }
    }

    const ModelProto& model_;
    const RuleTable& own_rules_;
    FunctionTable functions_;
    Allowance allowance_;
    std::size_t depth_ = 0;
    std::uint32_t serial_ = 0;
    bool met_undefined_ = false;
    std::vector<Annotation> results_;
    std::vector<Finding> findings_;
    std::vector<Finding> warnings_;
    std::vector<String> warning_texts_;
    NameTable warned_;
};

}  // namespace onnxio::detail::inference
