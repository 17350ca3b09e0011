#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/algebra/division.hpp"
#include "onnxio/shapes/detail/report.hpp"
#include "onnxio/shapes/detail/step.hpp"

namespace onnxio::detail::inference {

/// Enters declarations and values into scopes, and reports where they contradict each other.
class Binder {
public:
    /// Nothing is inferred for the `ambiguous` names. With `keeps_expressions`, a size that is inferred
    /// outranks a name that is declared for it.
    Binder(const ModelProto& model, Report& report, NameTable ambiguous, bool keeps_expressions)
        : has_defaults_(model.ir_version >= 4),
          keeps_expressions_(keeps_expressions),
          report_(report),
          ambiguous_(std::move(ambiguous)) {}

    /// The names that a node defined a second time. Runtimes differ on which definition counts.
    const NameTable& ambiguous() const noexcept { return ambiguous_; }

    Serials& serials() noexcept { return serials_; }

    void declare(const Place& at, const std::vector<ValueInfoProto>& infos) {
        for (std::size_t i = 0; i < infos.size(); ++i) {
            if (i + NameTable::lookahead < infos.size()) {
                at.scope.entries.prefetch(infos[i + NameTable::lookahead].name);
            }
            // A function's symbols mean other sizes at each call.
            Type type = declared_type(*infos[i].type, at.frame.function == nullptr);
            Type& known = at.scope.entries[infos[i].name].value.type;
            if (std::optional<Type> both = meet(known, type)) {
                known = std::move(*both);
            } else {
                report_.error(at, concat(quote(infos[i].name), " is declared as both ", known.str(), " and ",
                                         type.str()));
            }
        }
    }

    /// Merges a value with its declaration, and names its unknown sizes so that they can be recognised.
    void define(const Place& at, const String& name, Value value, bool is_node_output = false) {
        const auto [slot, is_new] = at.scope.entries.insert(name, {});
        if (is_node_output && slot->state == Slot::State::defined) {
            ambiguous_.insert(name);
        }
        if (ambiguous_.size() != 0 && ambiguous_.contains(name)) {
            report_.warn_once(at.path, concat(quote(name), " is defined twice, so it is not inferred"));
            value = {};
        }
        if (is_new) {
            slot->unlisted = is_node_output ? &name : nullptr;
        } else if (slot->state == Slot::State::declared) {
            if (std::optional<Type> both = meet(value.type, slot->value.type)) {
                restore_expressions(value.type.shape, both->shape);
                value.type = std::move(*both);
            } else {
                report_.error(at, concat(quote(name), " is declared as ", slot->value.type.str(), ", but is ",
                                         value.type.str()));
            }
        }
        name_sizes(value.type.shape);
        slot->value = std::move(value);
        slot->state = Slot::State::defined;
    }

    void name_sizes(Shape& shape) {
        std::int64_t axis = 0;
        for (const Dim& dim : shape) {
            if (!dim.is_known() || dim.is_negative()) {
                shape.set(axis, serials_.next());
            } else if (!dim.is_number() && !dim.is_symbol()) {
                shape.set(axis, algebra::given_at_least(algebra::with_halves_merged(dim), 0));
            }
            ++axis;
        }
    }

    void define_inputs(const Place& at, const GraphProto& graph, std::vector<Value> given) {
        given.resize(graph.input.size());
        for (std::size_t i = 0; i < given.size(); ++i) {
            settle_elements(given[i]);
            define({at.scope, at.frame, at.path.child("input", i)}, graph.input[i].name, std::move(given[i]));
        }
        const auto initialize = [&](const FieldPath& path, const String& name, Value value) {
            // From IR version 4 on, an initializer that is also an input is only a default.
            Slot* input = at.scope.entries.find(name);
            if (input != nullptr && input->state == Slot::State::defined) {
                if (has_defaults_) {
                    value = {Type::tensor(value.type.element)};
                }
                input->state = Slot::State::declared;
            }
            define({at.scope, at.frame, path}, name, std::move(value));
        };
        for (std::size_t i = 0; i < graph.initializer.size(); ++i) {
            const TensorProto& tensor = graph.initializer[i];
            initialize(at.path.child("initializer", i), tensor.name, value_of(tensor));
        }
        for (std::size_t i = 0; i < graph.sparse_initializer.size(); ++i) {
            const SparseTensorProto& tensor = graph.sparse_initializer[i];
            Value value = value_of(tensor);
            const Slot* declared = at.scope.entries.find(tensor.values->name);
            if (declared != nullptr && declared->value.type.kind == Type::Kind::sparse_tensor) {
                value.type.kind = Type::Kind::sparse_tensor;
            }
            initialize(at.path.child("sparse_initializer", i), tensor.values->name, std::move(value));
        }
    }

private:
    void restore_expressions(const Shape& inferred, Shape& merged) const {
        for (std::int64_t axis = 0; keeps_expressions_ && axis < inferred.size(); ++axis) {
            const Dim dim = inferred[axis];
            if (dim.is_known() && !algebra::holds_nameless(dim) && !merged[axis].is_number()) {
                merged.set(axis, dim);
            }
        }
    }

    bool has_defaults_;
    bool keeps_expressions_;
    Report& report_;
    NameTable ambiguous_;
    Serials serials_;
};

}  // namespace onnxio::detail::inference
