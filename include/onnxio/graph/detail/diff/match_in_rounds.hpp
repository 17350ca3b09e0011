#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/diff/match.hpp"
#include "onnxio/graph/detail/functions.hpp"

// The bodies of `match` for functions and nodes, whose names alone do not pair them.
namespace onnxio::detail {

/// Functions may share a name, which pairs only those whose domain or overload has changed.
ONNXIO_API Matching match(const std::vector<FunctionProto>& first, const std::vector<FunctionProto>& second) {
    const auto keys_of = [](const std::vector<FunctionProto>& functions) {
        std::vector<std::string> keys;
        keys.reserve(functions.size());
        for (const FunctionProto& function : functions) {
            keys.push_back(function_key(function.domain, function.name, function.overload));
        }
        return keys;
    };
    const auto whole = [](const std::string& key) { return std::string_view(key); };
    const auto name_of = [](const FunctionProto& function) { return function.name.view(); };
    const auto any = [](const auto&, const auto&) { return true; };
    Matching matching(first.size(), second.size());
    matching.pair_by(keys_of(first), keys_of(second), whole, any);
    matching.pair_by(first, second, name_of, any);
    return matching;
}

/// From the surest sign to the weakest. Outputs outrank names, which some exporters number anew after
/// every edit.
ONNXIO_API Matching match(const std::vector<NodeProto>& first, const std::vector<NodeProto>& second) {
    using Key = std::string_view (*)(const NodeProto&);
    using Test = bool (*)(const NodeProto&, const NodeProto&);
    const Key by_output = first_output;
    const Key by_name = [](const NodeProto& node) { return node.name.view(); };
    const std::pair<Key, Test> rounds[] = {
        {by_output,
         [](const NodeProto& a, const NodeProto& b) { return a.name == b.name && a.op_type == b.op_type; }},
        {by_name,
         [](const NodeProto& a, const NodeProto& b) {
             return !a.name.empty() && a.op_type == b.op_type && a.input == b.input;
         }},
        {by_output, [](const NodeProto& a, const NodeProto& b) { return a.op_type == b.op_type; }},
        {by_name, [](const NodeProto& a, const NodeProto&) { return !a.name.empty(); }},
        {by_output, [](const NodeProto&, const NodeProto&) { return true; }},
    };
    Matching matching(first.size(), second.size());
    for (const auto& [key_of, accept] : rounds) {
        matching.pair_by(first, second, key_of, accept);
    }
    return matching;
}

}  // namespace onnxio::detail
