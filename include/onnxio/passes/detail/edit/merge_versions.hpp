#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/passes/convert_opset.hpp"

// Brings two models to the same versions, and keeps their functions apart.
namespace onnxio::detail::merging {

/// There is no conversion outside the default domain, so each operator must be the same at both versions.
inline Result<void> raise_domain(ModelProto& model, std::string_view domain, std::int64_t version) {
    const std::int64_t old = find_opset(model, domain).value_or(version);
    const FunctionTable functions(model.functions);
    const ops::Catalogue catalogue;
    Result<void> result;
    for_each_node(std::as_const(model), [&](const NodeProto& node) {
        if (!result || node.domain != domain || functions.find(node)) {
            return;
        }
        const ops::Signature* signature = catalogue.find(domain, node.op_type, old);
        if (signature == nullptr || signature != catalogue.find(domain, node.op_type, version)) {
            result =
                Error(ErrorKind::unsupported, concat("the ", node_text(node), " cannot go from version ", old,
                                                     " to ", version, " of the domain ", quote(domain)));
        }
    });
    const auto set_version = [&](std::vector<OperatorSetIdProto>& imports) {
        for (OperatorSetIdProto& opset : imports) {
            opset.version = opset.domain == domain ? version : opset.version.value();
        }
    };
    set_version(model.opset_import);
    for (FunctionProto& function : model.functions) {
        set_version(function.opset_import);
    }
    return result;
}

/// Raises each domain of `model` that `other` imports at a higher version.
inline Result<void> raise_opsets(ModelProto& model, const ModelProto& other, const Log& log) {
    for (const OperatorSetIdProto& opset : other.opset_import) {
        const std::int64_t version = find_opset(other, opset.domain).value_or(0);
        if (find_opset(model, opset.domain).value_or(version) >= version) {
            continue;
        }
        Result<void> result = is_default_domain(opset.domain)
                                  ? try_convert_opset(model, version, {.log = log})
                                  : raise_domain(model, opset.domain, version);
        if (!result) {
            return result;
        }
    }
    return {};
}

inline Result<void> raise_ir_version(ModelProto& model, const ModelProto& other, const Log& log) {
    const std::int64_t version = other.ir_version;
    return model.ir_version.value() < version ? try_convert_ir_version(model, version, {.log = log})
                                              : Result<void>();
}

/// Leaves `second` only functions that `first` lacks. If any two of one name differ, then equal ones may call
/// those, so all that clash are renamed.
inline void separate_functions(const ModelProto& first, ModelProto& second) {
    const FunctionTable firsts(first.functions);
    const auto namesake = [&](const FunctionProto& function) {
        return firsts.find(function.domain, function.name, function.overload);
    };
    if (std::all_of(second.functions.begin(), second.functions.end(), [&](const FunctionProto& function) {
            return !namesake(function) || first.functions[*namesake(function)] == function;
        })) {
        std::erase_if(second.functions,
                      [&](const FunctionProto& function) { return namesake(function).has_value(); });
        return;
    }
    UniqueNames names;
    for (const ModelProto* model : {&first, &std::as_const(second)}) {
        for_each_node(*model, [&](const NodeProto& node) { names.take(node.op_type); });
        for (const FunctionProto& function : model->functions) {
            names.take(function.name);
        }
    }
    const std::vector<FunctionProto> old = second.functions;
    const FunctionTable seconds(old);
    for (FunctionProto& function : second.functions) {
        function.name = namesake(function) ? names.make(function.name) : function.name;
    }
    for_each_node(second, [&](NodeProto& node) {
        if (const std::optional<std::size_t> callee = seconds.find(node)) {
            node.op_type = second.functions[*callee].name;
        }
    });
}

}  // namespace onnxio::detail::merging
