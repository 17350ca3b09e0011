// Small valid models for the graph tests to edit and break.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph.hpp"

namespace models {

using namespace onnxio;
using Names = std::vector<String>;

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

template <class T>
std::string failure(const Result<T>& result) {
    return result ? "no failure" : result.error().what();
}

inline ValueInfoProto value(String name) {
    return make_tensor_value_info(std::move(name), TensorProto::FLOAT, {2});
}

/// An integer attribute that stands for the function's attribute `target`.
inline AttributeProto reference(String name, String target) {
    return {.name = std::move(name), .type = AttributeProto::INT, .ref_attr_name = std::move(target)};
}

/// A 2 by 2 tensor with ones at two positions.
inline SparseTensorProto sparse(String name, const std::vector<std::int64_t>& positions) {
    return {.values = make_tensor(std::move(name), {2}, {1.0F, 1.0F}),
            .indices = make_tensor("", {2}, positions),
            .dims = {2, 2}};
}

inline ModelProto model_of(GraphProto graph) {
    return {.ir_version = 10, .graph = std::move(graph), .opset_import = {{"", 21}}};
}

/// v0 -> Relu -> v1 -> Relu -> v2 ...
inline GraphProto chain(int length) {
    const auto name = [](int i) { return "v" + std::to_string(i); };
    GraphProto graph{.name = "chain", .input = {value(name(0))}, .output = {value(name(length))}};
    for (int i = 0; i < length; ++i) {
        graph.node.push_back(make_node("Relu", {name(i)}, {name(i + 1)}));
    }
    return graph;
}

/// r = Relu(x); y = c ? r + w : -r
inline ModelProto branching() {
    const GraphProto then{
        .node = {make_node("Add", {"r", "w"}, {"sum"})}, .name = "then", .output = {value("sum")}};
    const GraphProto otherwise{
        .node = {make_node("Neg", {"r"}, {"neg"})}, .name = "else", .output = {value("neg")}};
    return model_of(
        {.node = {make_node("Relu", {"x"}, {"r"}),
                  make_node("If", {"c"}, {"y"},
                            {make_attribute("then_branch", then), make_attribute("else_branch", otherwise)})},
         .name = "main",
         .initializer = {make_tensor("w", {2}, {1.0F, 2.0F})},
         .input = {value("x"), make_tensor_value_info("c", TensorProto::BOOL, {})},
         .output = {value("y")}});
}

inline NodeProto call(String function, Names inputs, Names outputs,
                      std::vector<AttributeProto> attributes = {}) {
    return make_node(std::move(function), std::move(inputs), std::move(outputs), std::move(attributes), {},
                     "local");
}

/// y = F(F(x, k = 0)), where F(a) = Softmax(-a, axis = k)
inline ModelProto calling() {
    ModelProto model =
        model_of({.node = {call("F", {"x"}, {"t"}, {make_attribute("k", 0)}), call("F", {"t"}, {"y"})},
                  .name = "main",
                  .input = {value("x")},
                  .output = {value("y")}});
    model.opset_import.push_back({"local", 1});
    model.functions.push_back({.name = "F",
                               .input = {"a"},
                               .output = {"b"},
                               .attribute = {"k"},
                               .node = {make_node("Neg", {"a"}, {"t"}, {}, "neg"),
                                        make_node("Softmax", {"t"}, {"b"}, {reference("axis", "k")})},
                               .opset_import = {{"", 21}},
                               .domain = "local"});
    return model;
}

}  // namespace models
