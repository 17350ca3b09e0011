#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/passes/detail/check/graphs.hpp"

namespace onnxio::detail {

/// What a type lacks to serve an input or output of the main graph; empty if nothing.
inline std::string_view missing_from_interface(const TypeProto& type) noexcept {
    const auto of_tensor = [](const auto& tensor) -> std::string_view {
        if (!tensor.elem_type.has_value()) {
            return "element type";
        }
        return tensor.shape.has_value() ? "" : "shape";
    };
    if (type.has_tensor_type()) {
        return of_tensor(type.tensor_type());
    }
    if (type.has_sparse_tensor_type()) {
        return of_tensor(type.sparse_tensor_type());
    }
    if (type.has_map_type()) {
        const TypeProto::Map& map = type.map_type();
        return map.key_type.has_value() && map.value_type.has_value() ? "" : "key or value type";
    }
    if (type.has_sequence_type() || type.has_optional_type()) {
        const bool has_element =
            type.sequence_type().elem_type.has_value() || type.optional_type().elem_type.has_value();
        return has_element ? "" : "element type";
    }
    return type.has_opaque_type() ? "" : "type";
}

/// Checks the model's own fields, and leads a `GraphChecker` through its graphs and functions.
class ModelChecker {
public:
    ModelChecker(const ModelProto& model, const ops::Catalogue& catalogue, CheckReport& report)
        : model_(model),
          report_(report),
          values_(report),
          functions_(model.functions),
          operators_{report, catalogue, functions_} {}

    void run() {
        check_header();
        check_imports(model_.opset_import, root_);
        check_graphs();
        check_functions();
    }

private:
    /// Before IR version 3 a model imports nothing, and means opset 1.
    bool predates_imports() const noexcept { return model_.ir_version != 0 && model_.ir_version < 3; }

    void check_header() {
        if (model_.ir_version == 0) {
            report_.error(root_.child("ir_version"), "the model declares no IR version");
        } else if (model_.ir_version < 0 || model_.ir_version.value() > std::int64_t{IR_VERSION_NEWEST}) {
            report_.warning(root_.child("ir_version"),
                            concat("IR version ", model_.ir_version.value(), " is unknown; the newest is ",
                                   IR_VERSION_NEWEST));
        }
        if (!model_.opset_import.empty()) {
            report_.feature(3, "opset imports", root_.child("opset_import"), Severity::error);
        } else if (!predates_imports()) {
            report_.error(root_.child("opset_import"), "the model imports no opset");
        }
        if (!model_.configuration.empty()) {
            report_.feature(11, "device configurations", root_.child("configuration"));
        }
        for_each_repeat(
            model_.metadata_props, [](const StringStringEntryProto& entry) { return entry.key.view(); },
            [&](std::size_t i, std::string_view key) {
                report_.error(root_.child("metadata_props", i),
                              concat("key ", quote(key), " is given twice"));
            });
    }

    /// The model's imports come first, so a function's are compared with them.
    void check_imports(const std::vector<OperatorSetIdProto>& imports, const FieldPath& owner) {
        for (std::size_t i = 0; i < imports.size(); ++i) {
            const std::string_view domain = canonical_domain(imports[i].domain);
            const std::int64_t version = imports[i].version;
            const std::int64_t first = *versions_.insert(domain, version).first;
            const auto warn = [&](const auto&... parts) {
                report_.warning(owner.child("opset_import", i),
                                concat("domain ", quote(domain_text(domain)), " is imported at version ",
                                       version, parts...));
            };
            if (version < 1) {
                warn(", but versions start at 1");
            } else if (version != first) {
                warn(" here, and at ", first, " before");
            }
        }
    }

    void check_graphs() {
        const FieldPath path = root_.child("graph");
        if (!model_.graph.has_value()) {
            return report_.error(path, "the model has no graph");
        }
        const GraphProto& graph = *model_.graph;
        check_interface(graph.input, "input", path);
        check_interface(graph.output, "output", path);

        OperatorChecker operators(operators_);
        for (const OperatorSetIdProto& opset : model_.opset_import) {
            operators.import_opset(opset.domain, opset.version);
        }
        if (model_.opset_import.empty()) {
            operators.import_opset("", find_opset(model_).value_or(0));
        }
        GraphChecker checker(report_, values_, operators);
        NameScope scope(report_, graph.node, path, nullptr);
        checker.check_graph(graph, path, scope);

        report_.set_lenient(true);
        for (std::size_t i = 0; i < model_.training_info.size(); ++i) {
            check_training(model_.training_info[i], root_.child("training_info", i), checker, scope);
        }
    }

    /// The initialization stands alone, and the algorithm continues the main graph. Either may be empty.
    void check_training(const TrainingInfoProto& training, const FieldPath& owner, GraphChecker& checker,
                        NameScope& main_scope) {
        report_.feature(7, "training information", owner);
        const auto check_step = [&](const GraphProto& graph, const FieldPath& path, NameScope* outer) {
            if (!graph.node.empty() || !graph.initializer.empty() || !graph.output.empty()) {
                NameScope scope(report_, graph.node, path, outer);
                checker.check_graph(graph, path, scope, GraphChecker::OuterOutputs::allowed);
            }
        };
        check_step(*training.initialization, owner.child("initialization"), nullptr);
        check_step(*training.algorithm, owner.child("algorithm"), &main_scope);
    }

    void check_interface(const std::vector<ValueInfoProto>& infos, std::string_view field,
                         const FieldPath& owner) {
        for (std::size_t i = 0; i < infos.size(); ++i) {
            if (const std::string_view missing = missing_from_interface(*infos[i].type); !missing.empty()) {
                report_.error(owner.child(field, i),
                              concat(field, ' ', quote(infos[i].name), " has no ", missing));
            }
        }
    }

    void check_functions() {
        if (model_.functions.empty()) {
            return;
        }
        const Dependencies calls = calls_among(model_.functions, functions_);
        const std::vector<bool> is_called = called_from(*model_.graph, functions_, calls);
        for (std::size_t i = 0; i < model_.functions.size(); ++i) {
            const FunctionProto& function = model_.functions[i];
            const FieldPath path = root_.child("functions", i);
            report_.feature(8, "model functions", path);
            if (const auto first = functions_.find(function.domain, function.name, function.overload);
                first != i) {
                report_.add(Severity::error, path,
                            concat("function ", quote(function.name), " is already defined by functions[",
                                   first.value_or(i), ']'));
            }
            report_.set_lenient(model_.ir_version < 8);
            check_function(function, path, is_called[i]);
        }
        check_recursion(calls, is_called);
    }

    /// The reference lets recursion pass where it goes through a subgraph, and nothing starts it.
    void check_recursion(const Dependencies& calls, const std::vector<bool>& is_called) {
        const std::vector<FunctionProto>& functions = model_.functions;
        const Ordering ordering = order_by(calls);
        if (ordering.cycles.empty()) {
            return;
        }
        std::vector<bool> is_reported(functions.size());
        const auto report = [&](Severity severity, const std::vector<std::size_t>& cycle) {
            if (!is_reported[cycle.front()]) {
                report_.add(severity, root_.child("functions", cycle.front()),
                            recursion_text(functions, cycle));
            }
            for (const std::size_t function : cycle) {
                is_reported[function] = true;
            }
        };
        const Ordering direct = order_by(calls_among(functions, functions_, CallDepth::outside_subgraphs));
        for (const std::vector<std::size_t>& cycle : direct.cycles) {
            report(Severity::error, cycle);
        }
        for (const std::vector<std::size_t>& cycle : ordering.cycles) {
            report(is_called[cycle.front()] ? Severity::error : Severity::warning, cycle);
        }
    }

    void check_function(const FunctionProto& function, const FieldPath& path, bool is_called) {
        if (function.name.empty()) {
            report_.error(path, "the function has no name");
        }
        if (!function.overload.empty()) {
            report_.feature(10, "overloads", path);
        }
        if (!function.value_info.empty()) {
            report_.feature(10, "value_info in functions", path.child("value_info"));
        }
        values_.check_metadata(function.metadata_props, path);
        check_imports(function.opset_import, path);
        check_distinct(function.attribute, "attribute", path);
        check_distinct(function.output, "output", path);

        NameTable parameters;
        for (const String& name : function.attribute) {
            parameters.insert(name);
        }
        for (const AttributeProto& attribute : function.attribute_proto) {
            parameters.insert(attribute.name);
        }
        // ONNX Runtime looks at a body only where it inlines it, and then under the model's opsets.
        OperatorChecker operators(operators_);
        for (const OperatorSetIdProto& opset : function.opset_import) {
            const bool is_same = *versions_.find(canonical_domain(opset.domain)) == opset.version;
            operators.import_opset(opset.domain, opset.version, is_called && is_same);
        }
        GraphChecker checker(report_, values_, operators, &parameters);
        NameScope scope(report_, function.node, path, nullptr);
        for (std::size_t i = 0; i < function.input.size(); ++i) {
            scope.define(function.input[i], NameScope::Source::input, i);
        }
        checker.check_nodes(function.node, path, scope);
        checker.check_declarations(function.value_info, "value_info", path);

        report_.set_lenient(true);
        for (std::size_t i = 0; i < function.output.size(); ++i) {
            scope.read(function.output[i], "output", path.child("output", i));
        }
        for (std::size_t i = 0; i < function.attribute_proto.size(); ++i) {
            report_.feature(9, "defaults for a function's attributes", path.child("attribute_proto", i));
            checker.check_attribute(function.attribute_proto[i], path.child("attribute_proto", i), scope);
        }
    }

    void check_distinct(const std::vector<String>& names, std::string_view field, const FieldPath& owner) {
        for_each_repeat(
            names, [](const String& name) { return name.view(); },
            [&](std::size_t i, std::string_view name) {
                report_.error(owner.child(field, i), concat(field, ' ', quote(name), " is listed twice"));
            });
    }

    const ModelProto& model_;
    CheckReport& report_;
    ValueChecker values_;
    FunctionTable functions_;
    OperatorChecker::Shared operators_;
    FieldPath root_;
    NameMap<std::int64_t> versions_;
};

}  // namespace onnxio::detail
