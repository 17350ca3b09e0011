#include "graph/models.hpp"

using namespace onnxio;
using namespace models;

TEST_CASE("a name table numbers names in order, and keeps them as it grows") {
    std::vector<String> names;
    detail::NameTable table;
    for (std::uint32_t i = 0; i < 2000; ++i) {
        names.emplace_back(std::string(i % 20, 'x') + std::to_string(i));
        CHECK(table.insert(names.back()) == std::pair(i, true));
    }
    for (std::uint32_t i = 0; i < 2000; ++i) {
        CHECK(table.insert(names[i].view()) == std::pair(i, false));
    }
    CHECK(table.find("x") == detail::NameTable::none);
    CHECK(!table.contains(""));
}

TEST_CASE("attributes go to and from plain values") {
    NodeProto node =
        make_node("Conv", {"x", "w"}, {"y"},
                  {make_attribute("group", 2), make_attribute("alpha", 0.5), make_attribute("pads", {1, 2}),
                   make_attribute("mode", "edge"), make_attribute("names", {"a", "b"}),
                   make_attribute("to", TensorProto::INT8), make_attribute("none", std::vector<float>()),
                   make_attribute("body", GraphProto{.name = "inner"})});
    CHECK(node.attribute[2] == AttributeProto{.name = "pads", .ints = {1, 2}, .type = AttributeProto::INTS});
    CHECK(get_attribute<std::int64_t>(node, "group") == 2);
    CHECK(get_attribute(node, "alpha", 1.0F) == 0.5F);
    CHECK(get_attribute<std::vector<int>>(node, "pads", {0}) == std::vector{1, 2});
    CHECK(get_attribute(node, "mode", "constant") == "edge");
    CHECK(get_attribute<std::vector<std::string>>(node, "names") == std::vector<std::string>{"a", "b"});
    CHECK(get_attribute<TensorProto::DataType>(node, "to") == TensorProto::INT8);
    CHECK(get_attribute<std::vector<float>>(node, "none").empty());
    CHECK(get_attribute<GraphProto>(node, "body").name == "inner");
    CHECK(get_attribute(node, "axis", -1) == -1);
    CHECK(get_attribute(node, "auto_pad", "NOTSET") == "NOTSET");

    set_attribute(node, make_attribute("group", 4));
    set_attribute(node, make_attribute("flag", true));
    CHECK(node.attribute.size() == 9);
    CHECK(get_attribute<int>(node, "group") == 4);
    CHECK(get_attribute<bool>(node, "flag"));
}

TEST_CASE("an attribute that cannot be read says why") {
    const NodeProto node = make_node("Conv", {}, {"y"},
                                     {make_attribute("pads", {1, -2}),
                                      make_attribute("big", 300),
                                      reference("axis", "outer"),
                                      {.name = "old", .i = 7}},
                                     "conv1");
    CHECK(failure(try_get_attribute(node, "pads", 0)) ==
          "attribute 'pads' of the Conv node 'conv1' has type INTS, not INT");
    CHECK(has(failure(try_get_attribute<int>(node, "group")), "is missing"));
    CHECK(has(failure(try_get_attribute<std::int8_t>(node, "big")), "cannot hold"));
    CHECK(has(failure(try_get_attribute<std::vector<std::size_t>>(node, "pads")), "cannot hold"));
    CHECK(has(failure(try_get_attribute(node, "axis", 0)), "'outer'"));
    CHECK(get_attribute<int>(node, "old") == 7);
}

TEST_CASE("a shape takes sizes, symbols and unknowns") {
    const ValueInfoProto info = make_tensor_value_info("x", TensorProto::FLOAT, {"N", 0, -1, {}});
    const auto& dims = info.type->tensor_type().shape->dim;
    REQUIRE(dims.size() == 4);
    CHECK(dims[0].dim_param() == "N");
    CHECK(dims[1].has_dim_value());
    CHECK(dims[2] == TensorShapeProto::Dimension());
    CHECK(dims[3] == TensorShapeProto::Dimension());
    CHECK(make_tensor_type(TensorProto::FLOAT, {}).tensor_type().shape == Box(TensorShapeProto()));
    CHECK(!make_tensor_type(TensorProto::FLOAT).tensor_type().shape.has_value());
    CHECK(make_tensor_type(TensorProto::FLOAT, std::vector<std::int64_t>{2, 3}) ==
          make_tensor_type(TensorProto::FLOAT, {2, 3}));
    CHECK(make_tensor_type(TensorProto::FLOAT, {"a", "b"}).tensor_type().shape->dim.size() == 2);
}

TEST_CASE("opsets are found under either spelling of the default domain") {
    const ModelProto model{.opset_import = {{"ai.onnx", 13}, {"ai.onnx.ml", 3}}};
    CHECK(find_opset(model) == 13);
    CHECK(find_opset(model, "ai.onnx.ml") == 3);
    CHECK(!find_opset(model, "com.example"));
    CHECK(find_opset(ModelProto{.ir_version = 2}) == 1);
    CHECK(!find_opset(ModelProto{.ir_version = 3}));
}

TEST_CASE("constants are found in every form") {
    const auto constant = [](const char* name, const AttributeProto& value) {
        return make_node("Constant", {}, {name}, {value});
    };
    const GraphProto graph{
        .node = {constant("t", make_attribute("value", make_tensor("other", {1}, {4.0F}))),
                 constant("i", make_attribute("value_int", 5)),
                 constant("fs", make_attribute("value_floats", {6.0, 7.0})),
                 constant("ref", reference("value_int", "n")), make_node("Relu", {"x"}, {"y"})},
        .initializer = {make_tensor("w", {1}, {3.0F})},
        .input = {value("x"), value("w"), value("s")},
        .sparse_initializer = {sparse("s", {1, 2})}};
    const GraphIndex index(graph);
    const std::pair<const char*, std::vector<float>> expected[] = {
        {"w", {3}}, {"t", {4}}, {"i", {5}}, {"fs", {6, 7}}, {"s", {0, 1, 1, 0}}};
    for (const auto& entry : expected) {
        const std::optional<TensorProto> tensor = find_constant(graph, entry.first);
        REQUIRE(tensor);
        CHECK(tensor->name == entry.first);
        CHECK(to_vector<float>(*tensor) == entry.second);
        CHECK(index.constant(entry.first) == tensor);
    }
    CHECK(find_constant(graph, "i")->dims.empty());
    for (const char* name : {"x", "y", "ref", "absent", ""}) {
        CHECK(!find_constant(graph, name));
        CHECK(!index.constant(name));
    }
    CHECK(real_inputs(graph) == std::vector{value("x")});
}

TEST_CASE("visitors reach subgraphs and functions, and can edit") {
    ModelProto model = branching();
    model.functions.push_back(
        {.node = {make_node("Constant", {}, {"k"}, {make_attribute("value", TensorProto())})}});
    Names graphs;
    for_each_graph(std::as_const(model), [&](const GraphProto& graph) { graphs.push_back(graph.name); });
    CHECK(graphs == Names{"main", "then", "else"});
    Names ops;
    for_each_node(model, [&](NodeProto& node) { ops.push_back(node.op_type); });
    CHECK(ops == Names{"Relu", "If", "Add", "Neg", "Constant"});
    for_each_tensor(model, [](TensorProto& tensor) { tensor.doc_string = "seen"; });
    CHECK(model.graph->initializer[0].doc_string == "seen");
    CHECK(model.functions[0].node[0].attribute[0].t->doc_string == "seen");
}

TEST_CASE("the index counts a subgraph's outer values as read by its node") {
    const ModelProto model = branching();
    const GraphIndex index(*model.graph);
    const auto consumers = [&](const char* name) {
        return std::vector<std::size_t>(index.consumers(name).begin(), index.consumers(name).end());
    };
    CHECK(index.producer("r") == 0U);
    CHECK(!index.producer("x"));
    CHECK(consumers("x") == std::vector<std::size_t>{0});
    CHECK(consumers("r") == std::vector<std::size_t>{1});
    CHECK(consumers("w") == std::vector<std::size_t>{1});
    CHECK(consumers("sum").empty());
    CHECK((index.is_input("x") && index.is_output("y") && !index.is_output("r")));
    CHECK((index.defines("w") && !index.defines("sum")));
    CHECK(index.value_info("y") == model.graph->output.data());
    CHECK(outer_values(*model.graph->node[1].attribute[0].g) == Names{"r", "w"});
    CHECK(outer_values(*model.graph).empty());
}

TEST_CASE("a name is an outer value wherever no graph around its reader defines it") {
    const GraphProto defining{.node = {make_node("Add", {"own", "b"}, {"a"}), make_node("Neg", {"a"}, {"b"})},
                              .output = {{.name = "far"}}};
    const GraphProto reading{.node = {make_node("Clip", {"far", "", "a"}, {"c"})}};
    const GraphProto graph{
        .node = {make_node("If", {"condition"}, {"own"},
                           {make_attribute("then_branch", defining), make_attribute("else_branch", reading)}),
                 make_node("Add", {"c", "a"}, {"y"})}};
    CHECK(outer_values(graph) == Names{"condition", "far", "a", "c"});
}

TEST_CASE("sorting follows outer values and leaves a sorted graph alone") {
    ModelProto model = branching();
    topological_sort(model);
    CHECK(model == branching());
    std::swap(model.graph.edit().node[0], model.graph.edit().node[1]);
    topological_sort(model);
    CHECK(model == branching());
}

TEST_CASE("sorting does not recurse along a chain") {
    GraphProto graph = chain(50000);
    std::reverse(graph.node.begin(), graph.node.end());
    topological_sort(graph);
    CHECK(graph == chain(50000));
}

TEST_CASE("sorting refuses a cycle and loses nothing") {
    ModelProto model = model_of(chain(3));
    model.graph.edit().node[0].input = {"v3"};
    const ModelProto before = model;
    CHECK(failure(try_topological_sort(model)) ==
          "graph.node[0]: the Relu node of output 'v1' depends on its own output, through node[2], node[1]");
    CHECK(model == before);
}
