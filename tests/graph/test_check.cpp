#include "graph/models.hpp"
#include "onnxio/graph.hpp"

using namespace onnxio;
using namespace models;

namespace {

std::string report(const ModelProto& model) {
    std::string text;
    for (const Finding& finding : check(model)) {
        text += (text.empty() ? "" : "\n") + to_string(finding);
    }
    return text;
}

/// Expects exactly one finding, whose line starts with `start` and has `part`.
void expect(const ModelProto& model, const std::string& start, const std::string& part) {
    const std::string text = report(model);
    INFO("expected ", start, ": ... ", part, "\nfound ", text);
    CHECK((text.starts_with(start + ": ") && has(text, part) && !has(text, "\n")));
}

ModelProto with(const TensorProto& tensor) {
    ModelProto model = model_of(chain(1));
    model.graph.edit().initializer.emplace_back(tensor).name = "t";
    return model;
}

ModelProto with(const SparseTensorProto& tensor) {
    ModelProto model = model_of(chain(1));
    model.graph.edit().sparse_initializer = {tensor};
    return model;
}

ModelProto with(const AttributeProto& attribute) {
    ModelProto model = model_of(chain(1));
    model.opset_import.push_back({"custom", 1});
    model.graph.edit().node[0] = make_node("Any", {"v0"}, {"v1"}, {attribute}, {}, "custom");
    return model;
}

ModelProto under(ModelProto model, int ir_version) {
    model.ir_version = ir_version;
    return model;
}

}  // namespace

TEST_CASE("check finds nothing in valid models") {
    CHECK(report(branching()) == "");
    CHECK(report(calling()) == "");
    CHECK(report(with(sparse("s", {0, 3}))) == "");
    CHECK(report(with(AttributeProto{.name = "zero", .type = AttributeProto::INT})) == "");
    CHECK(report({.ir_version = 2, .graph = chain(2)}) == "");
}

TEST_CASE("check follows names") {
    ModelProto model = branching();
    GraphProto& graph = model.graph.edit();
    GraphProto& then = graph.node[1].attribute[0].g.edit();
    const std::string in_then = "error: graph.node[1].attribute[0].g.";
    SUBCASE("undefined input") {
        graph.node[0].input = {"nothing"};
        expect(model, "error: graph.node[0]", "input 'nothing' is not defined");
    }
    SUBCASE("a subgraph's value is not seen outside") {
        graph.output[0].name = "sum";
        expect(model, "error: graph.output[0]", "output 'sum' is not defined");
    }
    SUBCASE("output twice") {
        graph.node[0] = make_node("Split", {"x"}, {"r", "x"});
        expect(model, "error: graph.node[0]", "'x' is already defined by graph.input[0]");
    }
    SUBCASE("input twice") {
        graph.input.push_back(value("x"));
        expect(model, "error: graph.input[2]", "already defined");
    }
    SUBCASE("an input takes one initializer") {
        graph.input.push_back(value("w"));
        CHECK(report(model) == "");
        graph.initializer.push_back(TensorProto(graph.initializer[0]));
        expect(model, "error: graph.initializer[1]", "by graph.initializer[0]");
    }
    SUBCASE("a subgraph's input that hides an outer name") {
        then.input = {value("x")};
        expect(model, "warning: graph.node[1].attribute[0].g.input[0]",
               "'x' hides the value of graph.input[0]");
    }
    SUBCASE("a node's output that does") {
        then.node.push_back(make_node("Relu", {"x"}, {"c"}));
        expect(model, in_then + "node[1]", "already defined by graph.input[1]");
    }
    SUBCASE("an outer value as output") {
        then.output[0].name = "r";
        expect(model, in_then + "output[0]", "outer graph");
    }
    SUBCASE("a graph output listed twice") {
        graph.output.push_back(value("y"));
        expect(model, "warning: graph.output[1]", "twice");
    }
    SUBCASE("no name") {
        graph.input.push_back(value(""));
        expect(model, "error: graph.input[2]", "the input has no name");
        graph.input.pop_back();
        graph.initializer.push_back(make_tensor("", {}, {1}));
        expect(model, "error: graph.initializer[1]", "the initializer has no name");
        graph.initializer.pop_back();
        graph.output[0].name = "";
        expect(model, "error: graph.output[0]", "the output has no name");
    }
    SUBCASE("wrong order") {
        graph.node[0].input = {"late"};
        graph.node.push_back(make_node("Relu", {"x"}, {"late"}));
        expect(model, "error: graph.node[0]", "'late' is read before graph.node[2] makes it");
    }
    SUBCASE("a cycle through a subgraph") {
        then.node[0].input[1] = "y";
        CHECK(
            has(report(model), "error: graph.node[1]: cycle: the If node of output 'y' depends on its own"));
    }
}

TEST_CASE("check reports all findings") {
    ModelProto model = model_of(chain(3));
    for (NodeProto& node : model.graph.edit().node) {
        node.input = {"a\nb"};
    }
    CHECK(check(model).size() == 3);
    CHECK(has(report(model), "'a\\x0ab'"));
    CHECK(report({}) ==
          "error: ir_version: the model declares no IR version\n"
          "error: opset_import: the model imports no opset\n"
          "error: graph: the model has no graph");
}

TEST_CASE("check reads the model's header and interface") {
    ModelProto model = model_of(chain(2));
    GraphProto& graph = model.graph.edit();
    SUBCASE("a missing opset, once") {
        graph.node[0].domain = graph.node[1].domain = "com.example";
        expect(model, "error: graph.node[0]", "no opset for domain 'com.example'");
    }
    SUBCASE("two versions") {
        model.opset_import.push_back({"ai.onnx", 13});
        expect(model, "warning: opset_import[1]", "at 21 before");
    }
    SUBCASE("version zero") {
        model.opset_import.push_back({"com.example", 0});
        expect(model, "warning: opset_import[1]", "start at 1");
    }
    SUBCASE("a future IR version") {
        model.ir_version = 99;
        expect(model, "warning: ir_version", "99");
    }
    SUBCASE("a key twice") {
        model.metadata_props = {{"k", "1"}, {"k", "2"}};
        expect(model, "error: metadata_props[1]", "'k'");
    }
    SUBCASE("no graph name") {
        graph.name.reset();
        expect(model, "error: graph", "no name");
    }
    SUBCASE("no type") {
        graph.output[0].type.reset();
        expect(model, "error: graph.output[0]", "has no type");
    }
    SUBCASE("no shape") {
        graph.input[0].type = make_tensor_type(TensorProto::FLOAT);
        expect(model, "error: graph.input[0]", "has no shape");
    }
    SUBCASE("a type that lacks a part") {
        graph.node[0] = make_node("Constant", {}, {"v1"}, {make_attribute("value_float", 1.0F)});
        const std::pair<TypeProto, const char*> types[] = {
            {{.value = TypeProto::Tensor()}, "has no element type"},
            {{.value = TypeProto::Sequence()}, "has no element type"},
            {{.value = TypeProto::Optional()}, "has no element type"},
            {{.value = TypeProto::Map()}, "has no key or value type"},
            {{.value = TypeProto::SparseTensor{.elem_type = TensorProto::FLOAT}}, "has no shape"}};
        for (const auto& type : types) {
            graph.input[0].type = type.first;
            expect(model, "error: graph.input[0]", type.second);
        }
    }
    SUBCASE("an unknown element type") {
        graph.input[0].type.edit().edit_tensor_type().elem_type = 99;
        expect(model, "warning: graph.input[0]", "element type 99 is unknown");
    }
    SUBCASE("a negative dimension") {
        graph.input[0].type.edit().edit_tensor_type().shape.edit().dim[0].value = -1;
        expect(model, "warning: graph.input[0]", "negative");
    }
    SUBCASE("no operator") {
        graph.node[1].op_type.reset();
        expect(model, "error: graph.node[1]", "op_type");
    }
    SUBCASE("an unconnected node") {
        graph.node.push_back({.op_type = "Relu"});
        expect(model, "error: graph.node[2]", "neither");
    }
}

TEST_CASE("check compares attributes with their types") {
    using A = AttributeProto;
    const std::string at = ": graph.node[0].attribute[0]";
    expect(with(A{.name = "a", .f = 1.0F, .type = A::INT}), "error" + at, "has type INT, but holds FLOAT");
    expect(with(A{.name = "a", .i = 1, .ints = {1}, .type = A::INT}), "error" + at, "holds INTS");
    expect(with(A{.name = "a", .i = 1}), "error" + at, "declares no type");
    expect(with(A{.i = 1, .type = A::INT}), "error" + at, "no name");
    expect(with(A{.name = "a", .type = A::TENSOR}), "warning" + at, "no value");
    expect(with(reference("a", "b")), "warning" + at, "enclosing function");
    expect(with(make_attribute("a", TensorProto())), "error" + at + ".t", "data_type");
    for (const int others : {0, 20}) {
        ModelProto model = with(make_attribute("a", 1));
        std::vector<A>& attributes = model.graph.edit().node[0].attribute;
        for (int i = 0; i < others; ++i) {
            attributes.push_back(make_attribute(std::to_string(i), i));
        }
        attributes.push_back(make_attribute("a", 2));
        expect(model, "error: graph.node[0].attribute[" + std::to_string(others + 1) + "]", "twice");
    }
}

TEST_CASE("check compares payloads with their dims") {
    using T = TensorProto;
    const std::string error = "error: graph.initializer[0]";
    const std::string warning = "warning: graph.initializer[0]";
    const Bytes four = Bytes::copy(std::string(4, '\0'));
    expect(with(T{.dims = {2}, .data_type = T::FLOAT, .raw_data = four}), error, "needs 8 bytes");
    expect(with(T{.dims = {2}, .data_type = T::FLOAT}), error, "needs 2 values");
    expect(with(T{.dims = {2}, .data_type = T::INT8, .raw_data = four}), warning, "needs 2 bytes");
    expect(with(T{.dims = {-1}, .data_type = T::FLOAT}), error, "negative");
    expect(with(T{.dims = {1LL << 40, 1LL << 40}, .data_type = T::FLOAT}), error, "too many");
    expect(with(T{.data_type = T::FLOAT, .float_data = {1}, .raw_data = four}), error,
           "float_data and raw_data");
    expect(with(T{.data_type = T::FLOAT, .int64_data = {1}}), error, "are in int64_data");
    expect(with(T{.data_type = T::STRING, .raw_data = four}), error, "are in raw_data");
    expect(with(T{.raw_data = four}), error, "data_type 0");
    expect(with(T{.data_type = 99, .raw_data = four}), warning, "data_type 99");
    expect(with(T{.data_type = T::FLOAT, .data_location = T::EXTERNAL}), error, "no location");
    expect(with(T{.dims = {2}, .data_type = T::FLOAT, .segment = T::Segment{0, 1}, .raw_data = four}),
           warning, "only a segment");

    T external{.data_type = T::FLOAT, .external_data = {{"location", "w"}}, .data_location = T::EXTERNAL};
    expect(with(external), warning, "cannot be checked");
    external.external_data.push_back({"offset", "-1"});
    expect(with(external), warning, "offset '-1' is not a count");
    external.float_data = {1};
    expect(with(external), error, "yet has values");
}

TEST_CASE("check reads sparse indices") {
    const std::string at = "error: graph.sparse_initializer[0]";
    expect(with(sparse("s", {0, 4})), at + ".indices", "outside");
    expect(with(sparse("s", {2, 1})), at + ".indices", "position 1 follows 2");
    expect(with(sparse("s", {1, 1})), at + ".indices", "must rise");
    SparseTensorProto tensor = sparse("s", {0, 1});
    tensor.dims = {1 << 30, 1 << 30};
    expect(with(tensor), "warning: graph.sparse_initializer[0]", "too many elements");
    tensor.dims = {2, 2};
    tensor.indices = make_tensor("", {2}, {0, 1});
    expect(with(tensor), at + ".indices", "not int32");
    tensor.indices = make_tensor<std::int64_t>("", {1}, {0});
    expect(with(tensor), at + ".indices", "do not place 2 values");
    tensor.indices.reset();
    expect(with(tensor), at, "no indices");
    tensor.dims = {0};
    expect(with(tensor), at, "cannot have dims [0]");
    tensor.values.edit().dims = {1, 2};
    expect(with(tensor), at, "must be a list");
}

TEST_CASE("check knows when features came") {
    expect(under(with(make_tensor("", TensorProto::INT4, {1}, {1})), 9), "warning: graph.initializer[0]",
           "int4 came with IR version 10, but the model declares 9");
    expect(under(with(sparse("s", {0, 1})), 5), "warning: graph.sparse_initializer[0]", "version 6");
    expect(under(calling(), 7), "warning: functions[0]", "version 8");
    expect(under(branching(), 3), "error: graph.initializer[0]", "not inputs");
    expect(under(model_of(chain(1)), 2), "error: opset_import", "version 3");
}

TEST_CASE("check accepts each feature from the IR version that brought it") {
    ModelProto model = calling();
    GraphProto& graph = model.graph.edit();
    FunctionProto& function = model.functions[0];
    const auto expect_since = [&](int version, const std::string& path, const std::string& feature) {
        CHECK(report(under(model, version)) == "");
        expect(under(model, version - 1), "warning: " + path, feature + " came with");
    };
    SUBCASE("in functions") {
        SUBCASE("defaults") {
            function.attribute_proto = {make_attribute("j", 1)};
            expect_since(9, "functions[0].attribute_proto[0]", "a function's attributes");
        }
        SUBCASE("value_info") {
            function.value_info = {value("t")};
            expect_since(10, "functions[0].value_info", "value_info in functions");
        }
        SUBCASE("overloads") {
            function.overload = "o";
            expect_since(10, "functions[0]", "overloads");
            graph.node[0].overload = "o";
            expect_since(10, "graph.node[0]", "overloads");
        }
    }
    SUBCASE("in graphs") {
        model.functions.clear();
        SUBCASE("annotations") {
            graph.quantization_annotation = {{.tensor_name = "t"}};
            expect_since(5, "graph.quantization_annotation", "annotations");
        }
        SUBCASE("training") {
            model.training_info.emplace_back();
            expect_since(7, "training_info[0]", "training information");
        }
        SUBCASE("optional types") {
            graph.input[0].type = TypeProto{.value = TypeProto::Optional{value("").type}};
            expect_since(8, "graph.input[0]", "optional types");
        }
        SUBCASE("sparse types") {
            graph.input[0].type =
                TypeProto{.value = TypeProto::SparseTensor{TensorProto::FLOAT, TensorShapeProto()}};
            expect_since(8, "graph.input[0]", "sparse tensor types");
        }
        SUBCASE("metadata") {
            graph.node[1].metadata_props = {{"k", "v"}};
            expect_since(10, "graph.node[1].metadata_props", "parts of a model");
        }
        SUBCASE("devices") {
            model.configuration.emplace_back();
            expect_since(11, "configuration", "device configurations");
            model.configuration.clear();
            graph.node[0].device_configurations.emplace_back();
            expect_since(11, "graph.node[0]", "device configurations");
        }
        SUBCASE("element types") {
            const std::pair<TensorProto::DataType, int> types[] = {
                {TensorProto::BFLOAT16, 4},    {TensorProto::FLOAT8E4M3FN, 9}, {TensorProto::UINT4, 10},
                {TensorProto::FLOAT4E2M1, 11}, {TensorProto::FLOAT8E8M0, 12},  {TensorProto::INT2, 13},
                {TensorProto::FLOAT6E3M2, 14}};
            for (const auto& type : types) {
                graph.input[0].type = make_tensor_type(type.first, {2});
                expect_since(type.second, "graph.input[0]", std::string(type_name(type.first)));
            }
        }
    }
}

TEST_CASE("check warns of faults in training graphs") {
    ModelProto model = model_of(chain(1));
    TrainingInfoProto& training = model.training_info.emplace_back();
    training.initialization = training.algorithm = GraphProto();
    CHECK(report(model) == "");
    training.initialization =
        GraphProto{.node = {make_node("RandomNormal", {}, {"v1"}, {make_attribute("shape", {2})})},
                   .name = "start",
                   .output = {value("v1")}};
    training.algorithm = GraphProto{
        .node = {make_node("Neg", {"v1"}, {"loss"})}, .name = "step", .output = {value("loss"), value("v1")}};
    CHECK(report(model) == "");
    SUBCASE("the initialization stands alone") {
        training.initialization.edit().node[0] = make_node("Neg", {"v0"}, {"v1"});
        expect(model, "warning: training_info[0].initialization.node[0]", "'v0' is not defined");
    }
    SUBCASE("the algorithm continues the main graph") {
        training.algorithm.edit().node[0] = make_node("Split", {"v1"}, {"loss", "v0"});
        expect(model, "warning: training_info[0].algorithm.node[0]", "already defined by graph.input[0]");
    }
}

TEST_CASE("check reads functions") {
    ModelProto model = calling();
    FunctionProto& function = model.functions[0];
    SUBCASE("the caller's names are not seen") {
        function.node[0].input = {"x"};
        expect(model, "error: functions[0].node[0]", "'x' is not defined");
    }
    SUBCASE("nor its imports") {
        function.opset_import.clear();
        expect(model, "error: functions[0].node[0]", "the function imports no opset");
    }
    SUBCASE("an undefined output") {
        function.output = {"nothing"};
        expect(model, "warning: functions[0].output[0]", "not defined");
    }
    SUBCASE("an undeclared attribute") {
        function.attribute.clear();
        expect(model, "warning: functions[0].node[1].attribute[0]", "'k'");
    }
    SUBCASE("defined twice") {
        model.functions.push_back(FunctionProto(function));
        expect(model, "error: functions[1]", "functions[0]");
        CHECK(has_errors(check(under(model, 7))));
    }
    SUBCASE("no name") {
        function.name = "";
        expect(model, "error: functions[0]", "the function has no name");
    }
    SUBCASE("an attribute listed twice") {
        function.attribute = {"k", "k"};
        expect(model, "error: functions[0].attribute[1]", "'k' is listed twice");
    }
    SUBCASE("an output listed twice") {
        function.output = {"b", "b"};
        expect(model, "error: functions[0].output[1]", "'b' is listed twice");
    }
    SUBCASE("a faulty body before IR version 8") {
        function.node[0].input = {"x"};
        CHECK(has(report(under(model, 7)), "warning: functions[0].node[0]: input 'x' is not defined"));
    }
    SUBCASE("recursion") {
        function.opset_import.push_back({"local", 1});
        function.node.push_back(make_node("F", {"a"}, {"again"}, {}, {}, "local"));
        expect(model, "error: functions[0]", "'F' calls itself");
        model.graph = chain(1);
        expect(model, "error: functions[0]", "'F' calls itself");
    }
    SUBCASE("recursion through a subgraph is an error once something starts it") {
        const GraphProto branch{.node = {call("F", {"a"}, {"u"})}, .name = "branch", .output = {value("u")}};
        function.opset_import.push_back({"local", 1});
        function.node.push_back(
            make_node("If", {"a"}, {"again"},
                      {make_attribute("then_branch", branch), make_attribute("else_branch", branch)}));
        expect(model, "error: functions[0]", "'F' calls itself");
        model.graph = chain(1);
        expect(model, "warning: functions[0]", "'F' calls itself");
    }
}
